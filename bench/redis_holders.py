"""Many generators on one Redis."""
from pathlib import Path

from harness import Redis
from leases import holder_rows
from report import Row, cpu_seconds


def run(build: Path) -> list[Row]:
    with Redis() as server:
        return holder_rows(build, server.url, lambda: cpu_seconds(server.pid))
