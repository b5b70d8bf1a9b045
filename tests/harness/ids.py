"""Checks on series of IDs. A series is what one thread took, in order."""

import itertools
import operator
from collections import Counter
from typing import Any, Sequence

_SNOWFLAKE_EPOCH_MS = 1288834974657


def assert_unique(*series: Sequence[Any]) -> None:
    ids = list(itertools.chain(*series))
    assert ids, "no IDs to check"
    if repeats := len(ids) - len(set(ids)):
        example = Counter(ids).most_common(1)[0][0]
        raise AssertionError(f"{repeats} of {len(ids)} IDs are repeats, such as {example}")


def assert_rising(*series: Sequence[Any]) -> None:
    """The series, put end to end, rise strictly."""
    ids = list(itertools.chain(*series))
    assert ids, "no IDs to check"
    if not all(map(operator.lt, ids, ids[1:])):
        at = next(i for i in range(1, len(ids)) if ids[i] <= ids[i - 1])
        raise AssertionError(f"ID {at} of {len(ids)} is {ids[at]}, after {ids[at - 1]}")


def snowflake_ms(snowflake: int) -> int:
    """The Unix time of an ID with the default epoch and 22 bits below its time."""
    return (snowflake >> 22) + _SNOWFLAKE_EPOCH_MS
