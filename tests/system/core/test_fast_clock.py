"""The recorder's default clock. tests/unit/record/ticks.c tries other counters, and suspends."""
import re
import time

import pytest

from tests.support import trace
from tests.support.build import CLI, HAS_TSC, program, run, shared_object
from tests.support.emulator import lighter

pytestmark = pytest.mark.skipif(not HAS_TSC, reason="the kernel does not trust the counter")

ACCURACY_NS = 2000
# Around the gaps at which a header must grow: 2^25 ticks and 2^25 ns.
PAUSES_US = (0, 1000, 9000, 15000, 20000, 30000, 35000, 700000)


def record(count, *pauses_us, **options):
    """How far each event is from the readings around it, and how many the summary doubts."""
    path, result = trace.record(program("tests/system/core/stamps.c"), count, *pauses_us, **options)
    text = run("babeltrace2", "--clock-cycles", "--no-delta", path).stdout
    events = [(int(stamp), int(reading))
              for stamp, reading in re.findall(r"^\[(\d+)\].* n = (\d+)", text, re.M)]
    assert len(events) == count * len(pauses_us)
    assert "freq = 1000000000;" in (path / "metadata").read_text()
    readings = [reading for _, reading in events]
    assert readings == sorted(readings), "the thread ran backwards"
    errors = [max(before - stamp, stamp - after, 0)
              for (stamp, before), after in zip(events, readings[1:])]
    doubted = re.search(r"the time of ([\d,]+) events? may be off", result.stderr)
    return errors, int(doubted[1].replace(",", "")) if doubted else 0


def count_wrong(errors):
    return sum(error > ACCURACY_NS for error in errors)


def check_all_right(errors, doubted):
    """An emulated recorder may take too long over a reading to vouch for the times near it."""
    assert count_wrong(errors) == 0 and doubted <= lighter(0, len(errors) / 2)


@pytest.mark.parametrize("options", [
    (), ("--clock", "monotonic-fast", "--snapshot"), ("--subbuf-size", "4k", "--blocking")])
def test_times_are_those_of_the_monotonic_clock(options):
    check_all_right(*record(200, *PAUSES_US, options=options))


@pytest.mark.campaign
def test_times_hold_across_a_pause_longer_than_any_short_header(rounds):
    check_all_right(*record(20, 0, rounds(2_200_000, 4_400_000), rounds(0, 60_000_000)))


@pytest.mark.parametrize("options", [(), ("--snapshot",)])
def test_times_follow_a_clock_whose_rate_changes(options):
    clock = shared_object("tests/system/core/wandering-clock.c", libs=("-ldl",))
    errors, doubted = record(2, *[1000] * 400, options=options, env={"LD_PRELOAD": str(clock)})
    # On a busy machine the recorder may take its readings late. Then it must say so.
    assert count_wrong(errors) <= doubted < len(errors) / 2


def test_the_summary_tells_of_a_clock_that_jumps():
    clock = shared_object("tests/system/core/wandering-clock.c", libs=("-ldl",))
    stamps = program("tests/system/core/stamps.c")
    for lead_s in (0.3, 1, 3):
        jump_at = time.clock_gettime_ns(time.CLOCK_MONOTONIC) + int(lead_s * 1e9)
        pauses_us = [500] * int(lead_s * 2000)
        path, result = trace.record(stamps, 1, *pauses_us, output=f"trace-{lead_s}",
                                    env={"LD_PRELOAD": str(clock), "JUMP_AT": str(jump_at)})
        if trace.read(path)[0]["n"] < jump_at:
            break
    assert "may be off by more than 2 us" in result.stderr
    assert "--clock monotonic is exact" in result.stderr


def test_an_untrusted_counter_is_not_the_default_and_is_refused(sandbox):
    hide = 'mount -t tmpfs none /sys/devices/system/clocksource && exec "$@"'
    stamps = (program("tests/system/core/stamps.c"), 5, 0)

    def hidden(*words):
        return sandbox.run("sh", "-c", hide, "-", *words, check=False)

    assert "5 events recorded" in hidden(CLI, "record", "--", *stamps).stderr
    refused = hidden(CLI, "record", "--clock", "monotonic-fast", "--", *stamps)
    assert refused.returncode == 125 and "whether the kernel trusts the counter" in refused.stderr
    assert "the default clock is therefore monotonic" in hidden(CLI, "doctor").stdout
