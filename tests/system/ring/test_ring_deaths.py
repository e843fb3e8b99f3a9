"""Writers that are killed or stopped at a random moment, beside one that survives."""
import random

import pytest

from tests.support.emulator import lighter
from tests.support.ring import PAYLOAD_BYTES, decode, stream_bytes, tracer
from tests.support.sessiond import until

SUBBUF_SIZE = 16384
SURVIVOR_EVENTS = 300  # more than a packet's worth, so that each round must move the stream on
SNAPSHOT_ROUNDS = 10  # fewer than can fill the ring
DELAYS_NS = lighter((5000, 60000), (100_000, 1_200_000))
SETUPS = [("recorder", "discard"), ("recorder", "blocking"), ("recorder", "snapshot"),
          ("sessiond", "discard"), ("sessiond", "blocking"), ("sessiond", "overwrite"),
          ("sessiond", "snapshot"), ("sessiond", "per-pid")]


def play_rounds(daemon, actor, mode, fate, count, paths=(0, 1)):
    """Returns the number of victims that were struck inside their loop."""
    choices = random.Random(f"{mode} {fate}")
    written = struck = 0
    for number in range(1, count + 1):
        actor.do("portable", choices.choice(paths))
        victim_events = actor.do(fate, choices.randrange(*DELAYS_NS))
        actor.do("portable", choices.choice(paths))
        actor.do("emit", SURVIVOR_EVENTS)
        struck += 0 < victim_events < 1999
        written += SURVIVOR_EVENTS + (0 if mode == "per-pid" else victim_events)
        if mode != "snapshot":
            until(lambda: stream_bytes(daemon.output) >= written * PAYLOAD_BYTES - SUBBUF_SIZE,
                  f"the stream to move on in round {number}")
        elif number % SNAPSHOT_ROUNDS == 0:
            daemon.snapshot()
    return struck


@pytest.mark.campaign
@pytest.mark.parametrize("kind, mode", SETUPS)
def test_no_stream_stalls_and_the_survivor_loses_nothing(kind, mode, rounds):
    count = rounds(10, 1000)
    with tracer(kind, mode, SUBBUF_SIZE, 256) as daemon:
        with daemon.actor() as actor:
            struck = [play_rounds(daemon, actor, mode, fate, count) for fate in ("kill", "stop")]
            actor.finish()
        found = set()
        for trace in daemon.finish():
            numbers, warnings = decode(trace)
            assert numbers == sorted(set(numbers))
            assert mode == "snapshot" or not warnings
            found.update(numbers)
    assert found == set(range(2 * count * SURVIVOR_EVENTS))
    assert sum(struck) > count // 10
    print(f"{kind}, {mode}: 0 stalls in {count} kills and {count} stops; {struck[0]} and "
          f"{struck[1]} struck a victim in mid-loop; all {len(found)} surviving events read")


def test_200_writers_killed_on_the_fast_path_stall_nothing():
    with tracer("recorder", "discard", SUBBUF_SIZE, 256) as daemon:
        with daemon.actor() as actor:
            struck = play_rounds(daemon, actor, "discard", "kill", 200, paths=[0])
            actor.finish()
        assert decode(*daemon.finish()) == (list(range(200 * SURVIVOR_EVENTS)), "")
    print(f"{struck} struck a victim in mid-loop")
    assert struck > 20
