"""The listener is a guest in the program: its descriptors, signals, children and exit are safe."""
import collections
import re
import signal
import subprocess

import pytest

from tests.support import build, puppet, trace
from tests.support.puppet import Puppet, ticks
from tests.support.sessiond import until

OWNERSHIPS = ["--buffers-uid", "--buffers-pid"]


def can_unshare(sandbox):
    if sandbox.run("unshare", "--user", "true", check=False).returncode:
        pytest.skip("this machine refuses user namespaces")


def test_our_threads_have_their_own_descriptors_and_block_every_signal(sessiond):
    sessiond.start_session("app:tick")
    app = Puppet(sessiond.sandbox)
    assert app("enabled") and app.descriptors() == [0, 1, 2]
    ours = app.threads()[1:]
    assert len(ours) == 2
    catchable = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}
    for tid in ours:
        blocked = int(re.search(r"SigBlk:\t(\w+)", app.proc(f"task/{tid}/status").read_text())[1],
                      16)
        assert all(blocked >> (number - 1) & 1 for number in catchable)


def test_no_daemon_costs_one_sleeping_thread(sandbox):
    app = Puppet(sandbox)
    _, watcher = app.threads()
    until(lambda: sandbox.state(watcher) == "S", "the listener to sleep")
    assert app.descriptors() == [0, 1, 2]


def test_a_variable_turns_the_listener_off(sessiond):
    sessiond.start_session("app:tick")
    app = Puppet(sessiond.sandbox, "fork", env={"LTTNG_UST_WITHOUT_LISTENER": "1"})
    assert app.threads() == [app.pid] and not app("enabled")


def test_a_pipe_that_the_program_closes_is_closed(sessiond):
    sessiond.start_session("app:tick")
    app = Puppet(sessiond.sandbox, stderr=subprocess.PIPE)
    pipe = app.proc("fd/2").readlink()
    app("close=2")
    until(lambda: not any(entry.readlink() == pipe for entry in app.proc("task").glob("*/fd/*")),
          "every thread to let go")


def test_closefrom_leaves_files_untouched_and_recording_goes_on(sessiond, tmp_path):
    first = sessiond.start_session("app:tick", name="first",
                                   channel=["--subbuf-size=4096", "--num-subbuf=64"])
    app = Puppet(sessiond.sandbox)
    assert app("closefrom") == 3
    second = sessiond.start_session("app:tick", name="second")
    app("tick=6000")
    sessiond.lttng("destroy", "--all")
    assert app.descriptors() == list(range(35))
    app.finish()
    assert ticks(first) == ticks(second) == list(range(6000))
    assert [path.stat().st_size for path in tmp_path.glob("file-*")] == [0] * 32


@pytest.mark.parametrize("ownership", OWNERSHIPS)
@pytest.mark.parametrize("before", [[], ["fork"]])
def test_unshare_works_and_the_daemon_is_served_afterwards(sessiond, ownership, before):
    can_unshare(sessiond)
    first = sessiond.start_session("app:tick", name="first", channel=[ownership])
    app = Puppet(sessiond.sandbox, "tick=1", *before)
    assert app("unshare") == 0
    app("tick=1")
    second = sessiond.start_session("app:tick", name="second", channel=[ownership])
    app("tick=1")
    sessiond.lttng("destroy", "--all")
    assert (ticks(first), ticks(second)) == ([0, 1, 2], [2])


def test_unshare_works_with_no_daemon(sandbox):
    can_unshare(sandbox)
    sandbox.run("sh", "-ec", 'for i in $(seq 50); do "$0" unshare; "$0" fork unshare; done',
                puppet.program())


@pytest.mark.parametrize("ownership", OWNERSHIPS)
@pytest.mark.parametrize("step", ["fork", "daemon"])
def test_a_child_registers_by_itself(sessiond, ownership, step):
    first = sessiond.start_session("app:tick", name="first", channel=[ownership],
                                   contexts=["vpid"])
    app = Puppet(sessiond.sandbox, "tick=1", step)
    app.await_listed(sessiond)
    second = sessiond.start_session("app:tick", name="second", channel=[ownership])
    app("tick=2")
    assert app.descriptors() == [0, 1, 2] and len(app.threads()) == 3
    sessiond.lttng("destroy", "--all")
    events = trace.read(first)
    assert [event["n"] for event in events] == [0, 1, 2] and ticks(second) == [1, 2]
    assert [event.context["vpid"] == app.pid for event in events] == [False, True, True]
    assert len(list(first.rglob("metadata"))) == (1 if ownership == "--buffers-uid" else 2)


def test_the_first_events_after_daemon_reach_per_process_buffers(sessiond):
    folder = sessiond.start_session("app:tick", channel=["--buffers-pid"])
    app = Puppet(sessiond.sandbox, "daemon", "tick=3")
    sessiond.lttng("destroy")
    assert ticks(next(folder.glob(f"ust/pid/puppet-{app.pid}-*"))) == [0, 1, 2]


def test_a_child_loses_and_repeats_nothing_while_it_registers(sessiond):
    folder = sessiond.start_session("app:tick")
    app = Puppet(sessiond.sandbox)
    child = app("fork")
    while child not in sessiond.listed_pids():
        app("tick=100")
    total = app("tick=100")
    sessiond.lttng("destroy")
    assert ticks(folder) == list(range(total))


@pytest.mark.campaign
def test_forks_never_hang_while_sessions_come_and_go(sessiond, rounds):
    count = rounds(150, 10000)
    folder = sessiond.start_session("app:tick", name="steady")
    app = Puppet(sessiond.sandbox)
    app.begin(f"forks={count}")
    for _ in range(rounds(2, 40)):
        sessiond.start_session("app:*", name="brief", create=["--no-output"])
        sessiond.lttng("destroy", "brief")
    assert app.result() == count
    sessiond.lttng("destroy", "steady")
    assert list(collections.Counter(e["pid"] for e in trace.read(folder)).values()) == [1] * count


def test_the_process_ends_with_its_last_thread_after_main_has_left(sessiond):
    folder = sessiond.start_session("app:tick")
    assert puppet.run(sessiond, "pthread_exit").stdout == "flushed by exit"
    sessiond.lttng("destroy")
    assert ticks(folder) == [0]


def test_a_full_dev_shm_harms_no_one(sandbox):
    sandbox.run("sh", "-c", "mount -o remount,size=4k /dev/shm && "
                "head -c 4096 /dev/zero >/dev/shm/ballast")
    for _ in range(2):
        app = Puppet(sandbox)
        until(lambda: sandbox.state(app.threads()[1]) == "S", "the listener to sleep")
        assert app("tick=1") == 1
        app.finish()


@pytest.mark.parametrize("checker", ["address,undefined", "thread", "valgrind"])
def test_a_traced_program_is_clean(sessiond, checker):
    folder = sessiond.start_session("app:*")
    sessiond.lttng("add-trigger", "--condition=event-rule-matches", "--type=user",
                   "--name=app:alarm", "--action=notify")
    if checker == "valgrind":
        how = {"prefix": ["valgrind", "-q", "--error-exitcode=9"]}
    else:
        how = {"path": build.program(f"{puppet.FOLDER}/puppet.c", flags=[f"-fsanitize={checker}"]),
               "prefix": ["setarch", "-R"]}
    app = Puppet(sessiond.sandbox, "flood=5", "others=x", stderr=subprocess.PIPE, **how)
    sessiond.start_session("app:*", name="later")
    assert app("closefrom") == 3 and app("forks=2") == 2
    sessiond.lttng("destroy", "later")
    app.finish()
    # LeakSanitizer says that in a child about each thread that its parent had.
    assert [line for line in app.process.stderr if b"was not suspended" not in line] == []
    sessiond.lttng("destroy", "session")
    assert len(ticks(folder)) == 22
