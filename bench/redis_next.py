"""Snowflakes on a node leased from Redis, beside the local store."""
from pathlib import Path

from harness import Redis
from leases import next_rows
from report import Row


def run(build: Path) -> list[Row]:
    with Redis() as server:
        return next_rows(build, server.url)
