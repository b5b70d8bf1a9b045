"""A shared store that loses what it has confirmed, while IDs flow and new generators start."""

import pytest

from harness import Postgres, Proxy, Redis, SleetError, wait_for
from stores import Store, assert_sound, assert_ticks_apart, on

each_kind = pytest.mark.parametrize("kind", ["snowflake", "stamp"])


class Fleet:
    """Generators that keep flowing. A lease is long, so each is slow to learn of a loss."""

    def __init__(self, store, kind):
        self.host, self.kind, self.flows = store.host, kind, []
        self.options = store.settled(kind)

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


@each_kind
@on(["redis"])
def test_flushing_redis_repeats_nothing(store, kind):
    fleet = Fleet(store, kind)
    for _ in range(2):
        fleet.grow()
        store.server.call("FLUSHALL")
    fleet.grow()
    fleet.check()


@each_kind
def test_redis_killed_and_loading_an_old_snapshot_repeats_nothing(host, kind):
    with Redis() as server:
        fleet = Fleet(Store(host, "redis", server), kind)
        fleet.grow()
        server.snapshot()
        fleet.grow()
        server.kill()
        server.start()
        fleet.grow()
        fleet.check()


def redirect(proxy, server):
    proxy.target = server.port
    proxy.cut()


@each_kind
def test_failing_over_to_a_stale_replica_and_straight_back_repeats_nothing(host, kind):
    with Redis() as first, Redis() as second, Proxy(first.port) as proxy:
        fleet = Fleet(Store(host, "redis", first), kind)
        fleet.options["store"] = proxy.url(first.url)
        fleet.grow()
        second.follow(first)
        second.promote()
        fleet.grow()
        # No client reaches the second server, so the first comes back with its own run_id.
        first.follow(second)
        first.promote()
        fleet.grow()

        second.follow(first)
        second.promote()
        fleet.grow()
        first.follow(second)
        redirect(proxy, second)
        fleet.grow()
        fleet.check()


@pytest.mark.parametrize("kind, loss", [
    ("snowflake", "DROP TABLE sleet.leases"),
    ("snowflake", "TRUNCATE sleet.leases"),
    ("snowflake", "DELETE FROM sleet.spaces"),
    ("snowflake", "DROP SCHEMA sleet CASCADE"),
    ("stamp", "DROP TABLE sleet.stamps"),
    ("stamp", "DELETE FROM sleet.stamps"),
])
@on(["postgres"])
def test_losing_a_postgresql_table_repeats_nothing(store, kind, loss):
    fleet = Fleet(store, kind)
    fleet.grow()
    store.server.sql(loss)
    fleet.grow()
    fleet.check()


@each_kind
@on(["postgres"])
def test_failing_over_to_a_stale_standby_repeats_nothing(store, proxy, kind):
    fleet = Fleet(store, kind)
    fleet.options["store"] = proxy.url(store.address)
    fleet.grow()
    with Postgres(standby_of=store.server) as standby:
        standby.promote()
        fleet.grow()
        redirect(proxy, standby)
        fleet.grow()
        fleet.check()
