"""`sleet next` into a pipe, against the most that the default layout can hold."""
import subprocess
import tempfile
import time
from pathlib import Path

from report import Figures, Row, at_most, medians, on_core, ratio_at_least

COUNT = 10_000_000
CEILING = 4.096  # million IDs a second: 12 bits of sequence in each millisecond


def pipe_once(build: Path, store: str) -> Figures:
    """From start to exit, with `wc -l` reading on the other core."""
    # A child of this process would start out with Python's resident memory as its peak.
    with tempfile.NamedTemporaryFile("r") as usage:
        command = ["time", "-o", usage.name, "-f", "%M %U %S", str(build / "bin/sleet"), "next",
                   "-n", str(COUNT), "--store", store, "--worker", "1"]
        started = time.perf_counter()
        with subprocess.Popen(on_core(0, command), stdout=subprocess.PIPE) as sleet:
            lines = subprocess.check_output(on_core(1, ["wc", "-l"]), stdin=sleet.stdout)
        seconds = time.perf_counter() - started
        if sleet.returncode or int(lines) != COUNT:
            raise RuntimeError(f"sleet next printed {int(lines)} of {COUNT} IDs")
        peak_kib, user_s, system_s = map(float, usage.read().split())
    return {"rate": COUNT / seconds / 1e6, "resident": peak_kib * 1024 / 1e6,
            "cpu": 100 * (user_s + system_s) / seconds}


def run(build: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as store:
        got = medians(lambda: pipe_once(build, store))
    what = f"`sleet next -n {COUNT}` into a pipe"
    return [
        Row(what, got["rate"], "million IDs/s", "the layout's ceiling", CEILING,
            ratio_at_least(0.99)),
        Row(f"{what}, peak resident memory", got["resident"], "MB", target=at_most(10)),
        Row(f"{what}, processor time", got["cpu"], "% of a core"),
    ]
