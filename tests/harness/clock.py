"""A wall clock that tests can step under a running process, by way of libfaketime."""

import contextlib
import sysconfig
import time
from pathlib import Path

_LIBRARY = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), "faketime/libfaketimeMT.so.1")


def clear_after(pid: int) -> None:
    """Removes the two files that libfaketime leaves behind in a process that is killed."""
    for name in f"faketime_shm_{pid}", f"sem.faketime_sem_{pid}":
        with contextlib.suppress(FileNotFoundError, PermissionError):
            Path("/dev/shm", name).unlink()


class Clock:
    """Processes started with `env` see the real time plus an offset; monotonic time is true.

    It works under the sanitizers and on PostgreSQL. Redis does not start under it.
    """

    def __init__(self, file: Path, offset_s: float = 0) -> None:
        if not _LIBRARY.exists():
            raise FileNotFoundError(f"{_LIBRARY} is missing: install libfaketime")
        self._file = file
        self.env = {"LD_PRELOAD": str(_LIBRARY), "FAKETIME_TIMESTAMP_FILE": str(file),
                    "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1",
                    "FAKETIME_FORCE_MONOTONIC_FIX": "0",
                    "NO_FAKE_STAT": "1"}
        self.set(offset_s)

    def set(self, offset_s: float) -> None:
        self.offset_s = offset_s
        # By rename, or a reader could find the file empty and see the real time.
        draft = self._file.with_suffix(".new")
        draft.write_text(f"{offset_s:+.6f}\n")
        draft.replace(self._file)

    def step(self, seconds: float) -> None:
        self.set(self.offset_s + seconds)

    def now_ms(self) -> int:
        return int((time.time() + self.offset_s) * 1000)
