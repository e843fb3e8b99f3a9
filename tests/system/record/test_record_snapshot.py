"""The flight recorder."""
import os
import signal
from pathlib import Path

from tests.support import trace
from tests.support.recorder import (audit, finish, numbers, resume, running, subject, summary)

OPTIONS = ("--snapshot", "--subbuf-size", "4k", "--num-subbuf", "4")


def test_crash_writes_the_newest_events():
    path, result = trace.record("taskset", "-c", min(os.sched_getaffinity(0)), subject(),
                                "small=100000", f"raise={signal.SIGKILL:d}", options=OPTIONS,
                                check=False)
    kept = numbers(path)
    assert 3 * 200 < len(kept) <= 4 * 256
    assert kept == list(range(100000 - len(kept), 100000))
    assert summary(result.stderr) == (len(kept), 0)
    assert f"{100000 - len(kept):,} older events overwritten" in result.stderr


def test_sigusr1_writes_each_event_once():
    with running("small=10", "pause", "small=5", "pause", "small=1", options=OPTIONS) as recorder:
        assert not list(Path("trace").glob("channel*"))
        for new, total in ((10, 10), (5, 15)):
            recorder.send_signal(signal.SIGUSR1)
            assert f"snapshot: {new} events" in recorder.stderr.readline()
            assert numbers("trace") == list(range(total))
            if total == 10:
                resume(recorder)
        assert summary(finish(recorder)) == (16, 0)
    assert numbers("trace") == list(range(16))


def test_snapshots_of_a_running_writer_are_whole():
    with running("pause", "bursts=20000", options=OPTIONS) as recorder:
        recorder.stdin.write("\n")
        recorder.stdin.flush()
        taken = 0
        while taken < 20:
            recorder.send_signal(signal.SIGUSR1)
            taken += "snapshot: 0 " not in recorder.stderr.readline()
        recorded, _ = summary(finish(recorder))
    found = audit("trace")
    assert (found.read, found.torn, found.disordered) == (recorded, 0, 0)
    assert found.skipped > 0
