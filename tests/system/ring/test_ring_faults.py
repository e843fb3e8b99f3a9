"""Shared memory that is overwritten, truncated or scarce, and readers that die."""
import os
import signal
from pathlib import Path

import pytest

from tests.support import build
from tests.support.build import until
from tests.support.ring import DAEMONS, Session, balance, decode, program, tracer


def assert_daemons_still_record(daemons):
    trace = daemons.start_session("ring:*", name="afterwards")
    with open("commands", "w+") as commands:
        print("emit 5", file=commands, flush=True)
        commands.seek(0)
        daemons.run(program(), stdin=commands, env={"LTTNG_UST_REGISTER_TIMEOUT": "-1"})
    daemons.lttng("destroy", "afterwards")
    assert balance(trace) == (5, 0)
    assert len(daemons.sandbox.pids("lttng-consumerd")) == 1


@pytest.mark.campaign
@pytest.mark.parametrize("kind", DAEMONS)
@pytest.mark.parametrize("mode", ["discard", "snapshot"])
def test_scribbling_neither_crashes_nor_hangs_anyone(kind, mode, rounds):
    with tracer(kind, mode) as daemon:
        with daemon.actor() as actor:
            for seed in range(rounds(4, 400)):
                actor.do("portable", seed % 2)
                assert actor.do("scribble", seed) > 0
                if mode == "snapshot" and kind == "sessiond":
                    daemon.sessiond.lttng("snapshot", "record", check=False)
            actor.finish()
        daemon.finish()
        if kind == "sessiond":
            assert_daemons_still_record(daemon.sessiond)


@pytest.mark.parametrize("size", [0, 4096])
def test_truncating_a_ring_file_spares_the_daemons(sessiond, size):
    session = Session(sessiond, "discard", 4096, 4, create=[f"--shm-path={Path.cwd()}/shm"])
    with session.actor() as actor:
        actor.do("emit", 10)
        actor.finish()
    files = list(Path("shm").rglob("channel_*"))
    assert files
    for path in files:
        os.truncate(path, size)
    sessiond.lttng("destroy")
    assert_daemons_still_record(sessiond)


@pytest.mark.parametrize("portable", [0, 1])
@pytest.mark.parametrize("count", [10, 5000])
def test_lttng_crash_recovers_the_newest_events(sessiond, portable, count):
    session = Session(sessiond, "snapshot", 4096, 4, create=[f"--shm-path={Path.cwd()}/shm"])
    with session.actor() as actor:
        actor.do("emit", 1)
        session.snapshot()
        actor.do("portable", portable)
        actor.do("emit", count - 1)
        actor.do("kill", 1)
    build.run("lttng-crash", "--extract", "recovered", "shm")
    numbers, warnings = decode("recovered")
    assert not warnings
    assert numbers == list(range(numbers[0], count))
    assert len(numbers) >= min(count, 90), "less than two packets"


def test_a_full_disk_under_ring_files_is_a_counted_loss(sessiond):
    sessiond.run("sh", "-c", "mkdir /run/small && mount -t tmpfs -o size=8m tmpfs /run/small")
    session = Session(sessiond, "discard", 16 << 20, 2, create=["--shm-path=/run/small"])
    with session.actor() as actor:
        actor.do("emit", 100)
        sessiond.run("mount", "-o", "remount,size=32m", "/run/small")
        actor.do("emit", 7)
        actor.finish()
    sessiond.lttng("stop")
    assert sessiond.listing("session").findtext(".//discarded_events") == "100"
    assert balance(*session.finish()) == (7, 100)


def test_the_recorder_needs_no_room_in_dev_shm(sandbox):
    script = """mount -o remount,size=4k /dev/shm && head -c 4096 /dev/zero >/dev/shm/full &&
                echo emit 1000 | "$0" record -o trace -- "$1" """
    sandbox.run("sh", "-c", script, build.CLI, program())
    assert balance("trace") == (1000, 0)


@pytest.mark.parametrize("kind", DAEMONS)
def test_a_blocked_program_goes_on_once_the_reader_is_dead(kind):
    with tracer(kind, "blocking") as daemon, daemon.actor() as actor:
        pid = actor.do("pid")
        actor.do("emit", 1)
        daemon.signal_reader(signal.SIGSTOP)
        actor.tell("emit", 99999)
        until(lambda: ") S " in daemon.process_file(pid, "stat").read_text(), "the actor to block")
        daemon.signal_reader(signal.SIGKILL)
        assert actor.answer() == 100000
