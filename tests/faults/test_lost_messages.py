"""Each call to a shared store loses its request or its reply, and arrives again later."""

import contextlib

import pytest

from harness import SleetError, wait_for
from stores import KINDS, SHARED, assert_sound, assert_ticks_apart, on


def retried(call):
    """A lost message may cost the caller an error, but trying again must work."""
    return wait_for(call, "the generator to recover", ignore=SleetError)


def live_one_life(actor, options, kind):
    """Every call that a generator makes: opening, taking, renewing and giving back."""
    retried(lambda: actor.open(**options))
    ids = [retried(actor.next) for _ in range(3)]
    if kind in ("snowflake", "sequence"):
        renewals = actor.stats()["renewals"]
        while actor.stats()["renewals"] == renewals:
            ids += retried(lambda: actor.take(2, pause_us=2000))
    actor.close()
    return ids


def quick_options(store, kind, proxy):
    quick = {"snowflake": dict(worker=1, lease="200ms"), "sequence": dict(block=4)}.get(kind, {})
    options = store.settled(kind, **quick)
    return {**options, "store": proxy.url(store.address), "timeout": "250ms"}


def check(kind, series):
    (assert_ticks_apart if kind == "snowflake" else assert_sound)(*series)


@pytest.mark.parametrize("fault", ["lose_reply", "swallow_request"])
@on(SHARED, ["snowflake", "stamp", "sequence"])
def test_each_call_in_turn_can_fail_and_arrive_late(host, store, proxy, kind, fault):
    options, actor = quick_options(store, kind, proxy), host.actor()
    series = [live_one_life(actor, options, kind)]
    for skip in range(len(proxy.calls)):
        proxy.fail_call(fault, skip)
        series.append(live_one_life(actor, options, kind))
        proxy.faults.clear()
    failed = [call for call in proxy.calls if call.fault]
    assert len(failed) >= 3
    for call in failed:
        proxy.replay(call)
    check(kind, [*series, live_one_life(actor, options, kind)])


@on(SHARED, KINDS)
def test_old_requests_that_arrive_again_do_not_disturb_later_generators(host, store, proxy, kind):
    options = quick_options(store, kind, proxy)
    series = [live_one_life(host.actor(), options, kind)]
    calls = list(proxy.calls)
    direct = {**options, "store": store.address, "timeout": "5s"}
    holder, rival = host.actor(), host.actor()
    flow = retried(lambda: holder.open(**direct)).flow()
    flow.advance()
    for call in reversed(calls):
        proxy.replay(call)
        # If the repeat freed the holder's node or block, the rival gets it.
        with contextlib.suppress(SleetError):
            series.append(rival.open(**direct).take(5, pause_us=1000))
        rival.close()
        flow.advance(2)
    flow.stop()
    check(kind, series + flow.series())
