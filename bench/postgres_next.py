"""Snowflakes on a node leased from PostgreSQL, beside the local store."""
from pathlib import Path

from harness import Postgres
from leases import next_rows
from report import Row


def run(build: Path) -> list[Row]:
    with Postgres("fsync = on") as server:
        return next_rows(build, server.url)
