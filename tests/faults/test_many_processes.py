"""Many processes with the same options, started together, reopened and killed."""

import random
import socket
import time

from harness import SleetError
from stores import ALL, KINDS, LOCAL, SHARED, assert_sound, on


def open_together(host, count, options):
    actors = [host.actor() for _ in range(count)]
    for actor in actors:
        actor.close()  # a round trip, so that none is still starting when the race begins
    for actor in actors:
        actor.begin_open(**options)
    return actors


def take_together(actors, count):
    flows = [actor.begin_take(count, batch=1 + index % 2 * 6) for index, actor in enumerate(actors)]
    return [flow.wait()[0] for flow in flows]


@on(ALL, KINDS)
def test_processes_that_race_to_use_an_empty_store_repeat_nothing(host, store, kind):
    actors = open_together(host, 8, store.options(kind))
    for actor in actors:
        actor.result()
    round_trips = store.shared and kind in ("stamp", "daily")
    assert_sound(*take_together(actors, 100 if round_trips else 10_000))


@on(LOCAL)
def test_processes_share_one_worker_on_the_local_store(host, store):
    actors = open_together(host, 8, store.options(worker=7))
    for actor in actors:
        actor.result()
    series = take_together(actors, 20_000)
    assert_sound(*series)
    assert {snowflake >> 12 & 1023 for ids in series for snowflake in ids} == {7}


@on(LOCAL)
def test_processes_that_race_to_pick_a_node_agree_on_it(host, store):
    for attempt in range(6):
        actors = open_together(host, 4, dict(store=host.dir / f"race{attempt}" / "nested"))
        for actor in actors:
            actor.result()
        assert len({actor.next() >> 12 & 1023 for actor in actors}) == 1


@on(SHARED)
def test_one_process_gets_a_fixed_worker_and_the_rest_learn_which(host, store):
    holders, refusals = [], []
    for actor in open_together(host, 8, store.options(worker=7)):
        try:
            actor.result()
            holders.append(actor)
        except SleetError as error:
            refusals.append(error)
    assert len(holders) == 1
    assert holders[0].next() >> 12 & 1023 == 7
    for refusal in refusals:
        assert refusal.name == "no_free_node"
        assert socket.gethostname() in refusal.message
        assert f"pid {holders[0].pid}" in refusal.message


@on(LOCAL, KINDS)
def test_a_process_killed_at_any_moment_leaves_the_others_running(host, store, kind):
    # A short lease moves the ceiling often, so that kills land in that code too.
    options = store.options(kind, lease="100ms" if kind == "snowflake" else None)
    survivor = host.open(**options).flow(pause_us=200)
    moments, series = random.Random(kind), []
    for _ in range(12):
        victim = host.open(**options)
        flow = victim.flow(2, moments.choice(["next", "reopen"]), moments.choice([1, 50]), 1)
        time.sleep(moments.random() * 0.004)
        victim.kill()
        series += flow.series()
        survivor.advance(2)
    assert survivor.stop().errors == 0
    assert_sound(*series, *survivor.series())
