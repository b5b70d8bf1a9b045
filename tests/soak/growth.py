"""Whether a long-lived process holds more memory or descriptors late than it did early."""

from pathlib import Path
from statistics import median_low

# A pool of connections and the allocator's arenas fill at their own pace.
_SLACK = {"kB": 1024, "descriptors": 4}


class Gauge:
    def __init__(self, pid: int) -> None:
        self._process = Path(f"/proc/{pid}")
        self._samples: dict[str, list[int]] = {unit: [] for unit in _SLACK}

    def sample(self) -> None:
        status = (self._process / "status").read_text()
        self._samples["kB"].append(int(status.split("RssAnon:")[1].split()[0]))
        self._samples["descriptors"].append(len(list((self._process / "fd").iterdir())))

    def growth(self, unit: str) -> int:
        """From the second quarter of the samples to the last; the first is for warming up."""
        samples = self._samples[unit]
        quarter = max(1, len(samples) // 4)
        return median_low(samples[-quarter:]) - median_low(samples[:2 * quarter][-quarter:])

    def excess(self) -> list[str]:
        return [f"{self.growth(unit)} {unit}" for unit, slack in _SLACK.items()
                if self.growth(unit) > slack]
