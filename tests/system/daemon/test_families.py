"""Whatever a tree of processes does, its trace opens and no event is missing unexplained."""
import re
import struct
import time
from collections import defaultdict
from pathlib import Path

import pytest

from tests.support import build, trace

HERE = "tests/system/daemon/"
MAX_MEMBERS = 64
MEMBER = struct.Struct("3I112s")
# A program that starts after its process has left its PID namespace, and what that forks.
# Up to Linux 6.1, a time namespace does the same.
THREADLESS = re.compile(rb"[pPt][^f]*[xX][^xX]*$")
PER_PROCESS = ["--buffers-pid", "--subbuf-size=16k"]


def family(seed):
    """The words that run one, and leave its counts in a file."""
    Path("counts").write_bytes(bytes(4 + MEMBER.size * MAX_MEMBERS))
    return "sh", "-c", 'exec "$0" "$1" 3 3<>counts', build.program(HERE + "family.c"), seed


def check(seed, path, said, start_ns):
    end_ns, counts, read = time.time_ns(), Path("counts").read_bytes(), defaultdict(list)
    for event in trace.read(path, "family:"):
        read[event["member"]].append(event["n"])
        assert start_ns - 1e8 < event.time_ns < end_ns + 1e8, seed
    named = {int(pid) for pid in re.findall(r"\d+(?= \(\w+\))|(?<=process )\d+", said)}
    assert read[0], (seed, said)
    for member, (pid, begun, done, past) in enumerate(MEMBER.iter_unpack(counts[4:])):
        is_reported = pid in named or (THREADLESS.search(past) and "cannot start a thread" in said)
        assert is_reported or sorted(read[member]) in (list(range(begun)), list(range(done))), (
            seed, pid, past.rstrip(b"\0"), len(read[member]), begun, said)


@pytest.mark.campaign
@pytest.mark.parametrize("clock", [[], ["--clock=monotonic"]])
def test_under_the_recorder(sandbox, rounds, clock):
    for seed in range(100 * len(clock), 100 * len(clock) + rounds(3, 150)):
        start_ns = time.time_ns()
        result = sandbox.run(build.CLI, "record", "--force", "-o", "trace", *clock, *family(seed),
                             check=False)
        check(seed, "trace", result.stderr, start_ns)


@pytest.mark.campaign
@pytest.mark.parametrize("channel", [[], PER_PROCESS])
def test_under_the_session_daemon(sessiond, rounds, channel):
    for seed in range(500 * len(channel), 500 * len(channel) + rounds(2, 60)):
        start_ns = time.time_ns()
        path = sessiond.start_session("family:*", name=f"seed{seed}", channel=channel)
        known = len(sessiond.log)
        result = sessiond.run(*family(seed), check=False, env={"LTTNG_UST_REGISTER_TIMEOUT": "-1"})
        sessiond.lttng("destroy")
        check(seed, path, sessiond.log[known:] + result.stderr, start_ns)


@pytest.mark.parametrize("channel", [[], PER_PROCESS])
@pytest.mark.parametrize("way, count", [("brief-children", 60), ("orphans", 20)])
def test_children_that_barely_register(sessiond, channel, way, count):
    path = sessiond.start_session("kin:*", channel=channel)
    sessiond.run(build.program(HERE + "kin.c"), way, count)
    sessiond.lttng("destroy")
    assert sorted(event["n"] for event in trace.read(path)) == list(range(count))


def test_process_in_a_pid_namespace_stays_with_its_daemon(sessiond):
    process = sessiond.spawn(build.program(HERE + "kin.c"), "pid", 10, stdin=-1, stdout=-1)
    assert process.stdout.readline() == b"entered\n"
    path = sessiond.start_session("kin:*", channel=PER_PROCESS)
    process.communicate(b"\n", timeout=60)
    sessiond.lttng("destroy")
    assert [event["n"] for event in trace.read(path)] == list(range(10))


@pytest.mark.parametrize("channel", [[], PER_PROCESS])
def test_process_that_can_keep_no_listener_records_in_the_buffers_it_has(sessiond, channel):
    path = sessiond.start_session("kin:*", channel=channel)
    for way in ("pid-then-mount", "pidfd", "user-and-pid"):
        sessiond.run(build.program(HERE + "kin.c"), way, 10)
    sessiond.lttng("destroy")
    assert [event["n"] for event in trace.read(path)] == list(range(10)) * 3
    assert not sessiond.log


def test_process_that_outlives_its_own_buffers_is_named(sessiond):
    sessiond.start_session("kin:*", channel=PER_PROCESS)
    sessiond.spawn(build.program(HERE + "kin.c"), "user-and-pid", 1, stdin=-1, stdout=-1)
    build.until(lambda: "not recorded" in sessiond.log)
    assert f"process {sessiond.sandbox.pids('kin')[0]} " in sessiond.log


TIME_WAYS = 'for way in time-fork time-setns time-exec; do "$@" $way 3 || exit; done'


def check_times(path, start_ns):
    events = trace.read(path, "kin:")
    times = [start_ns - 1e6, *(event.time_ns for event in events), time.time_ns()]
    assert [event["n"] for event in events] == [0, 1, 2, 0, 1, 2, 0, 0, 2]
    assert all(earlier < later for earlier, later in zip(times, times[1:]))


@pytest.fixture
def time_namespaces():
    if build.run("unshare", "-rT", "true", check=False).returncode:
        pytest.skip("no time namespaces here")


@pytest.mark.parametrize("outer", [[], ["unshare", "-T", "--monotonic=200000", "--fork"]])
def test_time_namespaces_shift_no_stamp_of_the_recorder(time_namespaces, sandbox, outer):
    """From within the outer one, the inner ones lie in the past."""
    start_ns = time.time_ns()
    sandbox.run(*outer, build.CLI, "record", "-o", "trace", "--clock=monotonic",
                "sh", "-c", TIME_WAYS, "sh", build.program(HERE + "kin.c"))
    check_times("trace", start_ns)


@pytest.mark.parametrize("channel", [[], PER_PROCESS])
def test_time_namespaces_shift_no_stamp_of_a_session(time_namespaces, sessiond, channel):
    start_ns, path = time.time_ns(), sessiond.start_session("kin:*", channel=channel)
    sessiond.run("sh", "-c", TIME_WAYS, "sh", build.program(HERE + "kin.c"))
    sessiond.lttng("destroy")
    check_times(path, start_ns)
