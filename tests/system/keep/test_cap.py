"""record --max-size."""
import os
import random
import signal
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import build, recorder, trace
from tests.support.reading import cli, stats, view_json
from tests.system.keep.support import record, recording

MIB = 1 << 20


def disk_size(path):
    total = 0
    for each in [path, *path.rglob("*")]:
        with suppress(FileNotFoundError):
            total += -(-each.stat().st_size // 4096) * 4096
    return total


def test_the_newest_events_are_kept_with_none_missing_between_them():
    path, result = record("cpu=1 begin=1 sleep=600 cpu=0 jobs=200000 cpu=1 jobs=5000 end=1",
                          "--max-size", "1M", "--blocking", "--strict")
    assert MIB / 2 < disk_size(path) <= MIB
    kept = trace.read(path)
    whole = stats(path)["complete"][0]["from_ns"]
    ends = [each["n"] for each in kept if each.name == "app:job_end" and each.time_ns >= whole]
    assert ends == list(range(ends[0], 205000)) and len(ends) > 8000
    assert recorder.summary(result.stderr) == (len(kept), 0)
    assert f"{410002 - len(kept):,} older events removed" in result.stderr
    spans, text = stats(path)["spans"], cli("stats", path).stdout
    assert spans["app:job"]["count"] >= len(ends) - 1 and spans["app:wait"]["count"] == 0
    assert "size cap" in text and "none lost" not in text


def test_a_trace_that_fits_is_whole_and_can_be_replaced():
    for _ in range(2):
        path, _ = record("jobs=50000", "--max-size", "16M", "--force", "--blocking")
        assert "none lost" in cli("stats", path).stdout and trace.balance(path) == (100000, 0)


def test_a_cap_and_a_trigger_together():
    path, _ = record("fill=3000 fail=1 sleep=300 fill=10 sleep=300 fill=10 fail=2", "--blocking",
                     "--max-size", "1M", "--trigger", "app:fail", "--window", "100ms")
    assert disk_size(path) <= MIB and view_json(path)[-1]["fields"] == {"code": 2}


@pytest.mark.campaign
def test_a_kill_at_any_moment_leaves_a_readable_trace_within_the_cap(rounds):
    generator = random.Random(1)
    for number in range(rounds(8, 300)):
        path = Path(f"trace{number}")
        with recording("fill=100000000", "-o", path, "--max-size", "8M", "--blocking") as process:
            build.until(lambda: any(path.glob("channel0_*")))
            time.sleep(generator.uniform(0, 0.1))
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        assert disk_size(path) <= 8 * MIB
        assert not build.run("babeltrace2", path, "-o", "dummy").stderr
        assert "none lost" not in cli("stats", path).stdout
        build.run("rm", "-r", path)
