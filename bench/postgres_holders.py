"""Many generators on one PostgreSQL."""
import contextlib
from functools import partial
from pathlib import Path

from harness import Postgres
from leases import holder_rows
from report import Row, cpu_seconds


def backends_cpu_s(postmaster: int) -> float:
    total = 0.0
    for child in Path(f"/proc/{postmaster}/task/{postmaster}/children").read_text().split():
        with contextlib.suppress(OSError):  # it has just ended
            total += cpu_seconds(int(child))
    return total


def run(build: Path) -> list[Row]:
    with Postgres("fsync = on") as server:
        return holder_rows(build, server.url, partial(backends_cpu_s, server.pid))
