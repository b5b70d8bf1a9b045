"""What a benchmark returns, and the means of measuring it fairly.

A benchmark is bench/AREA_WHAT.py with `def run(build: Path) -> list[Row]`.
"""
import os
import statistics
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Figures = dict[str, float]

# Read before anything is pinned, so that core 1 means the same inside `pinned(0)`.
CORES = sorted(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Target:
    """A bound on a row's value, or on its ratio to the baseline."""

    bound: float
    upper: bool
    on_ratio: bool


def at_most(value: float) -> Target:
    return Target(value, upper=True, on_ratio=False)


def at_least(value: float) -> Target:
    return Target(value, upper=False, on_ratio=False)


def ratio_at_most(ratio: float) -> Target:
    return Target(ratio, upper=True, on_ratio=True)


def ratio_at_least(ratio: float) -> Target:
    return Target(ratio, upper=False, on_ratio=True)


@dataclass(frozen=True)
class Row:
    """One figure. The baseline has the same unit, and comes from the same run."""

    what: str
    value: float
    unit: str
    baseline: str | None = None
    baseline_value: float | None = None
    target: Target | None = None

    @property
    def ratio(self) -> float | None:
        return self.value / self.baseline_value if self.baseline_value else None

    @property
    def met(self) -> bool | None:
        """None where there is no target."""
        if self.target is None:
            return None
        judged = self.ratio if self.target.on_ratio else self.value
        if judged is None:
            return False
        return judged <= self.target.bound if self.target.upper else judged >= self.target.bound


def medians(measure: Callable[[], Mapping[str, float]], rounds: int = 5) -> Figures:
    """The median of each figure over several calls of `measure`."""
    samples = [measure() for _ in range(rounds)]
    return {name: statistics.median(sample[name] for sample in samples) for name in samples[0]}


def interleaved(measures: Mapping[str, Callable[[], float]], rounds: int = 5) -> Figures:
    """The median of each measure. They take turns, so that a slow spell hits them all alike."""
    return medians(lambda: {name: measure() for name, measure in measures.items()}, rounds)


def on_core(core: int, command: Sequence[str | Path]) -> list[str]:
    """`command`, confined to one of the cores that this process may use, counted from 0."""
    return ["taskset", "-c", str(CORES[core % len(CORES)]), *map(str, command)]


@contextmanager
def pinned(core: int) -> Iterator[None]:
    """Confines this thread, and the processes that it starts meanwhile, to one core."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {CORES[core % len(CORES)]})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def program(build: Path, name: str) -> Path:
    """The program built from bench/NAME.c."""
    return build / "bin" / f"bench-{name}"


def figures(command: Sequence[str | Path], env: Mapping[str, str] | None = None) -> Figures:
    """Runs a program that prints `name value` lines. `env` adds to the environment."""
    output = subprocess.run(
        command, env={**os.environ, **(env or {})}, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    pairs = (line.rsplit(maxsplit=1) for line in output.splitlines() if line.strip())
    return {name: float(value) for name, value in pairs}


def cpu_seconds(pid: int) -> float:
    """User and system time that a running process has used, over all its threads."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_mb(pid: int, peak: bool = False) -> float:
    """A running process's resident memory now, or at its highest."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    kib = dict(line.split(":", 1) for line in lines)["VmHWM" if peak else "VmRSS"].split()[0]
    return int(kib) * 1024 / 1e6
