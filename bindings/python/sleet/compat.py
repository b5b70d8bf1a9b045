"""Stand-ins for three widely pasted classes, so that changing one import replaces each.

What decides the shape of an ID is fixed here and not read from SLEET_* variables, so that settings
meant for another generator cannot put new IDs below the old ones.
"""

import functools
import operator
import os
import time
from datetime import timedelta, timezone

from ._default import configured
from ._errors import OptionError
from ._options import Option, render
from ._shared import Key, shared

__all__ = ["IdWorker", "SnowFlakeId", "RedisId"]

_MAX_NODE = 31
_DAY_S = 86400


class IdWorker:
    """IDs of layout `compact`. Give `epoch=` if your copy of the snippet had another.

    `sequence` is accepted and, as in the snippet, changes nothing.
    """

    def __init__(self, worker_id: int, sequence: int = 0, **options: Option) -> None:
        self.worker_id = _node_number("worker_id", worker_id)
        self.sequence = sequence
        self._key = _snowflake("compact", 1594977661913, options, worker=self.worker_id)

    def get_id(self) -> int:
        """Return the next ID."""
        id: int = shared(self._key).next()
        return id


class SnowFlakeId:
    """IDs of layout `twitter`. Give `epoch=` if your copy of the snippet had another."""

    def __init__(self, work_id: int, datacenter_id: int, **options: Option) -> None:
        self.work_id = _node_number("work_id", work_id)
        self.datacenter_id = _node_number("datacenter_id", datacenter_id)
        self._key = _snowflake(
            "twitter", 1288834974657, options, worker=self.work_id, datacenter=self.datacenter_id
        )

    def next_id(self) -> int:
        """Return the next ID. It rises also when the clock steps back."""
        id: int = shared(self._key).next()
        return id


class RedisId:
    """The date and time to the second, then a six-digit counter, from SLEET_REDIS_URL."""

    @staticmethod
    def getId() -> int:
        """Return the next ID, which has 20 digits."""
        url, offset = os.environ.get("SLEET_REDIS_URL", ""), os.environ.get("SLEET_UTC_OFFSET", "")
        return int(shared(_stamp(url.strip(), offset.strip())).next())


def _node_number(name: str, value: int) -> int:
    number = operator.index(value)
    if not 0 <= number <= _MAX_NODE:
        raise OptionError(f"{name} must be from 0 to {_MAX_NODE}, not {number}")
    return number


def _snowflake(layout: str, epoch_ms: int, options: dict[str, Option], **node: int) -> Key:
    # One space must have one store, so these classes go where sleet.next_id() goes.
    store = configured("store", "lease", "timeout", "replicas", "environment")
    shape = {"kind": "snowflake", "layout": layout, "epoch": epoch_ms, "tick": "1ms"}
    return (render({**store, **shape, **options, **node}),)


@functools.cache
def _stamp(url: str, offset: str) -> Key:
    if not url:
        raise OptionError("RedisId needs SLEET_REDIS_URL, such as redis://127.0.0.1:6379")
    # Anything else would be taken for a directory, which other hosts do not share.
    if not (url.lower().startswith("redis") and "://" in url):
        raise OptionError("SLEET_REDIS_URL must be a Redis URL, such as redis://127.0.0.1:6379")
    shape = {"kind": "stamp", "prefix": "", "date_format": "%Y%m%d%H%M%S", "digits": 6}
    return (render({**shape, "store": url, "utc_offset": offset or _local_offset()}),)


def _local_offset() -> timezone:
    """The snippet wrote local time. Each day is tried, as some zones shift for one month only."""
    now = time.time()
    offsets = {time.localtime(now + day * _DAY_S).tm_gmtoff for day in range(-1, 367)}
    highest = timezone(timedelta(seconds=max(offsets)))
    if len(offsets) > 1:
        raise OptionError(
            "this machine's time zone has daylight saving, which repeats an hour; set"
            f" SLEET_UTC_OFFSET={str(highest).removeprefix('UTC') or '+00:00'} on every host, so"
            " that new IDs stay above the old"
        )
    return highest
