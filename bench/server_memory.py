"""sleetd's memory under load from 1,000 connections, and whether it grows.

SLEET_BENCH_SECONDS sets the length of the run.
"""
import os
import resource
from pathlib import Path

from harness.sleetd import Sleetd
from report import Row, at_most, pinned, ratio_at_most, resident_mb
from server_speed import redis_benchmark, wrk

CONNECTIONS = 1000
ROUND_S = 3


def load(sleetd: Sleetd) -> None:
    """Each round opens its connections anew, so a leak of either kind would show."""
    wrk(sleetd, connections=CONNECTIONS)
    wrk(sleetd, "?count=100", connections=CONNECTIONS)
    redis_benchmark(sleetd, sleetd.resp_port, "GET default", 16, 500000, CONNECTIONS)


def run(build: Path) -> list[Row]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    rounds = max(4, int(os.environ.get("SLEET_BENCH_SECONDS", "24")) // ROUND_S)
    peaks = []
    with pinned(0), Sleetd() as sleetd, pinned(1):
        for _ in range(rounds):
            load(sleetd)
            peaks.append(resident_mb(sleetd.pid, peak=True))
    return [Row("peak memory, 1,000 connections", peaks[-1], "MB", target=at_most(50)),
            Row(f"the same after {rounds} rounds of load", peaks[-1], "MB", "after 2", peaks[1],
                ratio_at_most(1.05))]
