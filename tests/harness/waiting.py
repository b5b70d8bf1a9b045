"""Waiting for a condition, never for ever."""

import time
from typing import Callable, TypeVar

T = TypeVar("T")

# Far above what any wait needs on a loaded machine: reaching it means a hang.
CEILING_S = 60.0


def wait_for(condition: Callable[[], T | None], what: str = "a condition",
             timeout: float = CEILING_S,
             ignore: type[Exception] | tuple[type[Exception], ...] = ()) -> T:
    """The first true value of `condition`. An exception in `ignore` counts as false."""
    deadline = time.monotonic() + timeout
    pause = 0.002
    while True:
        cause = None
        try:
            if value := condition():
                return value
        except ignore as error:
            cause = error
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:g} s for {what}") from cause
        time.sleep(pause)
        pause = min(pause * 1.5, 0.05)
