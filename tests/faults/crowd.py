"""Generators that keep flowing while more start, for the tests in which a store forgets."""

import pytest

from harness import SleetError, wait_for
from stores import assert_sound, assert_ticks_apart

each_kind = pytest.mark.parametrize("kind", ["snowflake", "stamp"])


class Crowd:
    """A lease is long, so each generator is slow to learn of a loss."""

    def __init__(self, store, kind):
        self.host, self.kind, self.flows = store.host, kind, []
        self.options = store.settled(kind)
        # So that a copy of the store made now has the record, and none of the grants that follow.
        self.host.open(**self.options).exit()

    def grow(self):
        actor = self.host.actor()
        wait_for(lambda: actor.open(**self.options), ignore=SleetError)
        self.flows.append(actor.flow(pause_us=500 if self.kind == "snowflake" else 5000))
        for flow in reversed(self.flows):
            flow.advance(10)

    def check(self):
        for flow in self.flows:
            flow.stop()
        series = [flow.series()[0] for flow in self.flows]
        (assert_ticks_apart if self.kind == "snowflake" else assert_sound)(*series)
