"""What LTTng-tools 2.15 can ask of buffers: one for all CPUs, preallocation and reclaim."""
import os
import re

import pytest

from tests.support import build, puppet, trace
from tests.support.puppet import Puppet, ticks
from tests.support.sessiond import Daemon, formats, needs_tools, until

pytestmark = needs_tools(2, 15)

SHARED = "--buffer-allocation=per-channel"
KIB = 1024
EMPTY_STREAM = 8 * KIB  # a page of control words, and one for an empty packet
BUFFERS = {"per-cpu": [], "per-process": ["--buffers-pid"], "per-channel": [SHARED]}


def usage(sessiond):
    """The bytes that `lttng list` shows each stream to use."""
    sizes = sessiond.listing("session").findall(".//data_stream_info/memory_usage_bytes")
    return [int(size.text) for size in sizes]


def ring_memory(sessiond):
    """Their sum, as the kernel sees it: the rings' files, and what the reader copies into."""
    process = sessiond.sandbox.path(f"/proc/{sessiond.sandbox.pids('lttng-consumerd')[0]}")
    files = [entry.stat() for entry in (process / "fd").iterdir()
             if "lttng-ust-ring" in os.readlink(entry)]
    copies = re.findall(r"/dev/zero \(deleted\)\n.*?^Rss: +(\d+) kB",
                        (process / "smaps").read_text(), re.M | re.S)
    return (sum({file.st_ino: file.st_blocks * 512 for file in files}.values())
            + sum(map(int, copies)) * KIB)


@pytest.mark.parametrize("create", formats())
@pytest.mark.parametrize("snapshot", [False, True], ids=["stream", "snapshot"])
@pytest.mark.parametrize("buffers", BUFFERS)
def test_a_program_built_on_the_distributions_headers_is_recorded_whole(
        sessiond, create, snapshot, buffers):
    folder = sessiond.start_session("app:tick", create=[*create, *["--snapshot"] * snapshot],
                                    channel=BUFFERS[buffers])
    app = Puppet(sessiond.sandbox, path=puppet.program(peer=True))
    app("tick=1000")
    if snapshot:
        sessiond.lttng("snapshot", "record")
    sessiond.lttng("destroy")
    assert ticks(folder) == list(range(1000))


def test_a_shared_buffer_loses_nothing_while_it_has_room(sessiond):
    """Nothing is read until the end, so no packet may be closed early."""
    folder = sessiond.start_session("app:tick", create=["--snapshot"], contexts=["cpu_id"],
                                    channel=[SHARED, "--discard", "--subbuf-size=4M"])
    apps = [Puppet(sessiond.sandbox) for _ in range(3)]
    for app in apps:
        app.begin("flood=15000")
    attempted = sum(app.result() for app in apps)
    sessiond.lttng("snapshot", "record")
    assert trace.balance(folder) == (attempted, 0)


def test_lttng_crash_reads_a_shared_buffer(sessiond, tmp_path):
    sessiond.start_session("app:tick", create=[f"--shm-path={tmp_path}/shm", "--snapshot"],
                           channel=[SHARED, "--subbuf-size=4k"])
    Puppet(sessiond.sandbox)("tick=500")
    sessiond.run("lttng-crash", "--extract=crash", tmp_path / "shm")
    assert ticks("crash") == list(range(500))


def test_a_snapshot_of_an_idle_stream_ends_at_its_own_time_and_overwrites_nothing(sessiond):
    folder = sessiond.start_session("app:tick", create=["--snapshot"],
                                    channel=[SHARED, "--subbuf-size=4k", "--num-subbuf=2"])
    Puppet(sessiond.sandbox)("tick=3")
    for name in "abcd":
        sessiond.lttng("snapshot", "record", f"--name={name}")
    last, = folder.glob("d-*")
    assert ticks(last) == [0, 1, 2]
    counts = build.run("babeltrace2", last, "--component=sink.utils.counter").stdout
    assert re.search(r"\b2 Packet beginning", counts)
    assert next(last.rglob("channel_0")).stat().st_size == 2 * os.sysconf("SC_PAGESIZE")


@pytest.mark.parametrize("buffers", ["per-cpu", "per-channel"])
@pytest.mark.parametrize("policy", ["preallocate", "on-demand"])
def test_list_shows_the_memory_that_a_policy_takes(sessiond, policy, buffers):
    sessiond.start_session("app:tick", channel=[
        *BUFFERS[buffers], f"--buffer-preallocation={policy}", "--subbuf-size=64k",
        "--num-subbuf=4"])
    app = Puppet(sessiond.sandbox)
    assert set(usage(sessiond)) == {EMPTY_STREAM + (policy == "preallocate") * (4 + 1) * 64 * KIB}
    app("tick=1000")
    puppet.run(sessiond, "tick=1000", env={"LTTNG_UST_WITHOUT_RSEQ": "1"})
    sessiond.lttng("stop")
    assert sum(usage(sessiond)) == ring_memory(sessiond)


@pytest.mark.parametrize("buffers", ["per-cpu", "per-channel"])
@pytest.mark.parametrize("policy", ["preallocate", "on-demand"])
def test_reclaim_gives_memory_back_and_recording_goes_on(sessiond, policy, buffers):
    folder = sessiond.start_session("app:tick", channel=[
        *BUFFERS[buffers], f"--buffer-preallocation={policy}", "--subbuf-size=64k"])
    app = Puppet(sessiond.sandbox, path=puppet.program(peer=True))
    app("tick=8000")
    assert ring_memory(sessiond) > 100 * KIB
    sessiond.lttng("reclaim-memory", "--userspace", "--all")
    assert set(usage(sessiond)) == {EMPTY_STREAM} and sum(usage(sessiond)) == ring_memory(sessiond)
    app("tick=8000")
    sessiond.lttng("destroy")
    assert ticks(folder) == list(range(16000))


def test_reclaim_spares_a_new_channel_that_is_younger_than_the_limit(sessiond):
    sessiond.start_session("app:tick", create=["--snapshot"], channel=["--subbuf-size=64k"])
    Puppet(sessiond.sandbox)
    before = usage(sessiond)
    sessiond.lttng("reclaim-memory", "--userspace", "--all", "--older-than=100s")
    assert usage(sessiond) == before


def test_a_snapshot_session_forgets_what_was_reclaimed(sessiond):
    folder = sessiond.start_session("app:tick", create=["--snapshot"], channel=[
        SHARED, "--buffer-preallocation=on-demand", "--auto-reclaim-memory=older-than:100ms"])
    app = Puppet(sessiond.sandbox)
    app("tick=1000")
    until(lambda: usage(sessiond) == [EMPTY_STREAM], "the timer to reclaim")
    sessiond.lttng("snapshot", "record")
    assert ticks(folder) == []


@pytest.mark.parametrize("buffers", ["per-cpu", "per-channel"])
def test_reclaiming_behind_busy_writers_erases_nothing(sessiond, buffers):
    folder = sessiond.start_session("app:tick", channel=[
        *BUFFERS[buffers], "--auto-reclaim-memory=consumed", "--subbuf-size=4k", "--num-subbuf=2",
        "--blocking-timeout=inf"])
    puppet.run(sessiond, "flood=4000", env={"LTTNG_UST_ALLOW_BLOCKING": "1"})
    sessiond.lttng("destroy")
    assert sorted(ticks(folder)) == sorted([*range(4000)] * 4)


def test_a_folder_of_ones_own_selects_the_daemon(sandbox, tmp_path):
    (place := tmp_path / "run").mkdir()
    chosen = Puppet(sandbox, env={"LTTNG_UST_APP_PATH": f"{place}:/elsewhere"})
    other = Puppet(sandbox)
    daemon = Daemon(sandbox, tmp_path, env={"LTTNG_UST_CTL_PATH": place}).start()
    daemon.start_session("app:tick")
    chosen.await_enabled()
    assert not other("enabled")
