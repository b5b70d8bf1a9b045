"""A clock that steps back while IDs flow."""

import contextlib
import re

import pytest

from harness import assert_rising, scaled, snowflake_ms, wait_for
from stores import ALL, CRAMPED, LOCAL, assert_sound, on

DAY_S = 86_400
UNITS_S = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": DAY_S}


def step_back(actor, clock, seconds):
    """On a busy machine a small step can pass between two readings, so it is tried until seen."""
    seen = actor.stats()["rollbacks"]
    while actor.stats()["rollbacks"] == seen:
        clock.step(-seconds)
        with contextlib.suppress(TimeoutError):
            wait_for(lambda: actor.stats()["rollbacks"] > seen, timeout=0.1 if seconds < 1 else 30)


@pytest.mark.parametrize("seconds", [0.005, 10, DAY_S])
@on(ALL)
def test_continue_keeps_rising_without_a_pause(host, store, seconds):
    clock = host.clock()
    actor = host.open(clock=clock, **store.settled())
    actor.next()
    # A call that may not wait fails wherever it would have paused.
    flow = actor.flow(threads=2, mode="try")
    flow.advance()
    step_back(actor, clock, seconds)
    flow.advance(50)
    assert flow.stop().error is None
    assert_sound(*flow.series())


@on(ALL)
def test_continue_goes_on_through_many_ticks_and_renewals(host, store):
    clock = host.clock()
    actor = host.open(clock=clock, **store.settled(lease="200ms", **CRAMPED))
    before = actor.take(10)
    clock.step(-DAY_S)
    after = actor.take(16 * 400, batch=16)
    assert_rising(before, after)
    # One tick a tick: it has not run ahead of the true time either.
    assert snowflake_ms(after[-1]) <= clock.now_ms() + DAY_S * 1000 + 1


@pytest.mark.parametrize("seconds", [0.005, 0.3])
@on(ALL)
def test_wait_sleeps_until_the_clock_has_caught_up(host, store, seconds):
    clock = host.clock()
    actor = host.open(clock=clock, **store.settled(on_rollback="wait"))
    flow = actor.flow()
    flow.advance()
    step_back(actor, clock, seconds)
    flow.advance(2)
    assert flow.stop().error is None
    assert_rising(*flow.series())
    assert snowflake_ms(flow.series()[0][-1]) <= clock.now_ms()


@pytest.mark.parametrize("seconds", [40, DAY_S])
@on(ALL)
def test_wait_fails_at_once_when_it_would_outlast_the_timeout(host, store, seconds):
    clock = host.clock()
    actor = host.open(clock=clock, **store.settled(on_rollback="wait", timeout="20s"))
    flow = actor.flow()
    flow.advance()
    clock.step(-seconds)
    error = flow.await_error()
    assert error.name in ("clock", "timeout")
    assert error.elapsed_ms < 10_000
    clock.set(0)
    flow.advance()
    flow.stop()
    assert_rising(*flow.series())


@pytest.mark.parametrize("seconds", [0.005, 10, DAY_S])
@on(ALL)
def test_fail_gives_the_size_of_the_step(host, store, seconds):
    clock = host.clock()
    actor = host.open(clock=clock, **store.settled(on_rollback="fail"))
    flow = actor.flow(pause_us=200)
    flow.advance()
    step_back(actor, clock, seconds)
    error = wait_for(lambda: flow.progress().error)
    assert error.name == "clock"
    size_s = sum(float(number) * UNITS_S[unit]
                 for number, unit in re.findall(r"([\d.]+) ?(ms|s|m|h|d)\b", error.message))
    assert seconds - 5 < size_s <= -clock.offset_s + 0.002, error.message
    clock.set(0)
    flow.advance()
    flow.stop()
    assert_rising(*flow.series())


@on(ALL)
def test_threads_that_are_descheduled_see_no_rollback(host, store):
    actor = host.open(**store.settled(on_rollback="fail"))
    # The pause hands the processor over; stopping the process catches threads at any instruction.
    flow = actor.flow(threads=16, pause_us=scaled(1, 200))
    for _ in range(5):
        flow.advance(scaled(2000))
        actor.pause()
        actor.resume()
    assert flow.stop().error is None
    assert actor.stats()["rollbacks"] == 0
    assert_sound(*flow.series())


@on(LOCAL)
def test_a_process_that_is_overtaken_after_reading_the_clock_sees_no_rollback(host, store):
    options = store.options(on_rollback="fail", **CRAMPED)
    sleeper, overtaker = host.open(**options), host.open(**options)
    series = [overtaker.take(1)]
    flow = sleeper.flow(mode="try", pause_us=0)
    for _ in range(scaled(60)):
        flow.advance(1)
        sleeper.pause()
        series.append(overtaker.take(2, pause_us=1500))
        sleeper.resume()
    flow.stop()
    assert sleeper.stats()["rollbacks"] == 0
    assert_sound(*series, *flow.series())


@on(ALL, ["stamp", "daily"])
def test_stamps_keep_rising(host, store, kind):
    clock = host.clock()
    flow = host.open(clock=clock, **store.options(kind)).flow(threads=2)
    for seconds in 0.005, 10, 2 * DAY_S:
        flow.advance()
        clock.step(-seconds)
    flow.advance()
    assert flow.stop().error is None
    assert_sound(*flow.series())
