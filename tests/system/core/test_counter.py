"""--clock tsc. The emulated machine runs these with counters of 24 MHz and of 1 GHz."""
import os
import re

import pytest

from tests.support import trace
from tests.support.build import HAS_TSC, program, run

pytestmark = pytest.mark.skipif(not HAS_TSC, reason="the kernel does not trust the counter")

# Either side of 2^25 ticks, where a header must grow, at 1 GHz and at 24 MHz.
PAUSES_US = (0, 1000, 30000, 40000, 1_500_000)


def test_ticks_keep_their_order_and_their_stated_frequency():
    path, _ = trace.record(program("tests/system/core/stamps.c"), 100, *PAUSES_US,
                           options=("--clock", "tsc"))
    hz = int(re.search(r"freq = (\d+);", (path / "metadata").read_text())[1])
    assert hz == int(os.environ.get("COUNTER_HZ", hz))
    text = run("babeltrace2", "--clock-cycles", "--no-delta", path).stdout
    events = [(int(ticks) * 10**9 // hz, int(reading))
              for ticks, reading in re.findall(r"^\[(\d+)\].* n = (\d+)", text, re.M)]
    readings = [reading for _, reading in events]
    assert len(events) == 100 * len(PAUSES_US)
    assert readings == sorted(readings), "the thread ran backwards"
    # Each stamp lies between its own reading and the next, but for one offset and NTP's 500 ppm.
    latest_offset = min(stamp - reading for stamp, reading in events)
    earliest_offset = max(stamp - after for (stamp, _), after in zip(events, readings[1:]))
    assert earliest_offset - latest_offset < (readings[-1] - readings[0]) / 2000
