"""System calls made for stamps and sequences on the local store, as strace counts them."""
import subprocess
import tempfile
from pathlib import Path

from report import Row, at_most, program

MILLIONS = 20
KINDS = {
    "stamps": ["--kind", "stamp", "--digits", "9"],  # so that no second fills up
    "daily stamps": ["--kind", "stamp", "--date-format", "%Y%m%d", "--digits", "9"],
    "a sequence": ["--kind", "sequence"],
}


def system_calls(build: Path, definition: list[str], count: int) -> int:
    with tempfile.TemporaryDirectory() as store:
        subprocess.run([build / "bin/sleet", "create", "n", "--store", store, *definition],
                       capture_output=True, check=True)
        trace = subprocess.run(["strace", "-f", "-qq", program(build, "counters_syscalls"),
                                str(count), "name=n", f"store={store}"],
                               capture_output=True, check=True)
    return len(trace.stderr.splitlines())


def run(build: Path) -> list[Row]:
    """What remains is the syncing of each new ceiling. A run of one ID is taken off."""
    return [Row(f"{kind} on the local store: system calls",
                (system_calls(build, definition, MILLIONS * 10 ** 6)
                 - system_calls(build, definition, 1)) / MILLIONS,
                "in a million IDs", target=at_most(100))
            for kind, definition in KINDS.items()]
