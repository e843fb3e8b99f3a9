"""Every event is read back whole and in order, or counted as lost."""
import os
import shutil
import signal

import pytest

from tests.support import build, trace
from tests.support.emulator import lighter
from tests.support.recorder import (TINY, attempted, audit, numbers, record, subject,
                                    summary)

WITHOUT_RSEQ = lighter(("valgrind", "-q", "--tool=none"), ("env", "LTTNG_UST_WITHOUT_RSEQ=1"))
MODES = pytest.mark.parametrize("options", [("--blocking",), TINY, (*TINY, "--blocking")],
                                ids=["blocking", "tiny", "tiny-blocking"])


def check_balance(path, result, options):
    found = audit(path)
    assert (found.torn, found.disordered) == (0, 0)
    assert found.read + found.lost == attempted(result.stderr)
    assert summary(result.stderr) == (found.read, found.lost)
    if "--blocking" in options:
        assert (found.lost, found.skipped) == (0, 0)
    return found


def test_eight_million_events_come_back_when_blocking():
    count = lighter(1_000_000, 50_000)
    path, result = record(f"threads={count}", "report", options=["--blocking", "-c", "none"])
    assert check_balance(path, result, ["--blocking"]).read == 8 * count
    shutil.rmtree(path)


def test_loss_is_exact_with_tiny_buffers():
    path, result = record("threads=100000", "report", options=TINY)
    assert check_balance(path, result, TINY).lost > 0
    assert "--blocking" in result.stderr and "--subbuf-size (now 4 KiB)" in result.stderr


@MODES
def test_signal_handler_traces_at_20_khz(options):
    count = lighter(30000, 3000)
    path, result = record("alarm=50", f"threads={count}", "alarm=0", "report", options=options)
    check_balance(path, result, options)
    assert attempted(result.stderr) > 8 * count


@MODES
def test_portable_path(options):
    path, result = trace.record(*WITHOUT_RSEQ, subject(), "alarm=2000", "threads=5000", "alarm=0",
                                "report", options=options)
    assert check_balance(path, result, options).read > 0


@MODES
def test_portable_and_rseq_writers_share_one_ring(options):
    cpu = min(os.sched_getaffinity(0))
    script = f"{' '.join(WITHOUT_RSEQ)} $0 threads=5000 report | $0 bursts=50 report"
    path, result = trace.record("taskset", "-c", cpu, "sh", "-c", script, subject(),
                                options=options)
    check_balance(path, result, options)
    assert result.stderr.count("attempted") == 2
    assert [file.name for file in path.glob("channel*")] == [f"channel0_{cpu}"]


def test_events_before_sigkill_are_in_the_trace():
    path, result = record("small=1000", f"raise={signal.SIGKILL:d}", check=False)
    assert result.returncode == 128 + signal.SIGKILL
    assert "ended by signal 9" in result.stderr
    assert numbers(path) == list(range(1000))


def test_event_larger_than_a_subbuffer_is_counted():
    path, result = record("text=10000", "small=3", "text=10000", options=TINY)
    assert trace.balance(path) == summary(result.stderr) == (3, 2)
    assert "larger than a sub-buffer; raise --subbuf-size" in result.stderr


def test_trace_of_nothing_but_loss_has_its_count():
    path, result = record("text=10000", options=TINY)
    assert trace.balance(path) == summary(result.stderr) == (0, 1)


def test_one_integer_takes_eight_bytes():
    path, _ = record("small=100000", options=["-c", "none"])
    assert 8 <= sum(file.stat().st_size for file in path.glob("channel*")) / 100000 < 8.02


def test_both_readers_follow_time_across_every_header():
    path, _ = record("small=1", "sleep=80", "small=1", "declare=200", "sleep=80", "small=1")
    events = trace.read(path)
    assert [event["n"] for event in events] == [0, 1, *range(200), 2]
    assert events[1].time_ns - events[0].time_ns >= 80e6
    old = build.run("babeltrace", "--clock-seconds", path)
    assert not old.stderr
    assert [int(line[1:line.index("]")].replace(".", "")) for line in old.stdout.splitlines()] == [
        event.time_ns for event in events]


def test_events_past_the_last_id_are_refused_and_counted():
    _, result = record("declare=65540", options=["-e", "many", "-c", "none"],
                       env={"LTTNG_UST_REGISTER_TIMEOUT": "-1"})
    assert summary(result.stderr) == (65535 - 7, 12)
    assert result.stderr.count("event IDs end at 65,535") == 1
