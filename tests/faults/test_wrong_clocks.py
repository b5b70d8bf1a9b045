"""Restarts under a clock that is behind, a clock that jumps ahead, and idle spells."""

import json
import re
import time

import pytest

from harness import SleetError, assert_rising, snowflake_ms, wait_for
from stores import ALL, KINDS, LOCAL, SHARED, on

YEAR_S = 365 * 86_400


@on(ALL, KINDS)
def test_a_restart_after_a_kill_with_the_clock_behind_keeps_rising(host, store, kind):
    pinned = dict(worker=1, lease="300ms") if kind == "snowflake" else {}
    options = store.settled(kind, **pinned)
    victim = host.open(**options)
    flow = victim.flow(batch=10, pause_us=100)
    flow.advance(500)
    victim.kill()
    successor = host.actor(clock=host.clock(-3600 if kind != "daily" else -2 * 86_400))
    wait_for(lambda: successor.open(**options), "the node to be free", ignore=SleetError)
    assert_rising(*flow.series(), successor.take(500, batch=10))


@on(LOCAL)
def test_after_a_jump_ahead_local_ids_keep_rising_and_status_shows_the_lead(host, store):
    clock = host.clock()
    actor = host.open(clock=clock, **store.options())
    flow = actor.flow()
    for offset_s in YEAR_S, 0:
        flow.advance()
        clock.set(offset_s)
    flow.advance()
    assert flow.stop().error is None
    assert_rising(*flow.series(), host.open(**store.options()).take(10))
    report = json.loads(host.sleet("status", "--json").stdout)
    for lead_ms in actor.stats()["lead_ms"], report["generators"][0]["lead_ms"]:
        assert YEAR_S - 60 < lead_ms / 1000 <= YEAR_S


@on(SHARED)
def test_a_jump_ahead_on_a_shared_store_is_an_error_until_it_is_corrected(host, store):
    clock = host.clock()
    flow = host.open(clock=clock, **store.settled(timeout="2s")).flow()
    flow.advance()
    clock.set(YEAR_S)
    assert_names_both_clocks(flow.await_error())
    clock.set(0)
    flow.advance()
    flow.stop()
    ids, = flow.series()
    assert_rising(ids)
    assert snowflake_ms(ids[-1]) <= time.time() * 1000


@on(SHARED)
def test_a_host_whose_clock_is_far_ahead_cannot_open_and_harms_no_other(host, store):
    options = store.settled(worker=1)
    with pytest.raises(SleetError) as refusal:
        host.open(clock=host.clock(YEAR_S), **options)
    assert_names_both_clocks(refusal.value)
    assert snowflake_ms(host.open(**options).next()) <= time.time() * 1000


def assert_names_both_clocks(error):
    assert error.name == "clock"
    assert len(set(re.findall(r"\d{4}-\d\d-\d\dT", error.message))) == 2, error.message


@on(LOCAL)
def test_an_id_after_a_minute_of_idling_carries_the_present_time(host, store):
    clock = host.clock()
    actor = host.open(clock=clock, **store.options())
    actor.next()
    clock.step(60)
    time.sleep(0.002)  # the library may take a millisecond to see a step
    before_ms = clock.now_ms()
    assert before_ms - 1 <= snowflake_ms(actor.next()) <= clock.now_ms() + 1


@on(ALL)
def test_an_id_after_idling_for_longer_than_the_lease_carries_the_present_time(host, store):
    actor = host.open(**store.settled(lease="300ms"))
    actor.next()
    time.sleep(0.4)
    before_ms = int(time.time() * 1000)
    assert before_ms <= snowflake_ms(actor.next()) <= time.time() * 1000
