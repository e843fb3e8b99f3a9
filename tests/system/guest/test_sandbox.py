"""The tracer makes only the system calls that lttng-ust-sandbox(7) lists for each mode."""
import functools
import re
import signal
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.puppet import PATIENT
from tests.support.recorder import summary

HERE = "tests/system/guest/"
WAYS = ["prctl", "seccomp", "all-threads"]
CONTEXTS = ["vpid", "vtid", "procname", "vuid", "net_ns"]
# What box.c needs for itself.
OWN_CALLS = {"clone", "exit_group", "set_robust_list", "wait4"}
# Three kinds, 40 times, in two threads and two children.
EVENT_COUNT = 3 * 40 * 4


def listed(*headings):
    page = (build.ROOT / "doc/man/lttng-ust-sandbox.7").read_text()
    return {call for heading in headings for call in re.search(
        rf"^\.SS {heading}\n.*?^\.RS\n(.*?)^\.RE", page, re.M | re.S)[1].split()}


@functools.cache
def call_numbers():
    macros = build.run("gcc", "-dM", "-E", "-include", "sys/syscall.h", "-xc", "/dev/null").stdout
    return dict(re.findall(r"#define __NR(?:3264)?_(\w+) (\d+)", macros))


def box(way, allowed=()):
    return [build.program(HERE + "box.c"), way, *(call_numbers()[call] for call in allowed)]


def boxed(way):
    return box(way, listed("In a sandbox") | OWN_CALLS)


def test_filter_kills_what_it_does_not_allow():
    result = build.run(*box("prctl", listed("In a sandbox")), check=False)
    assert result.returncode == -signal.SIGSYS


@pytest.mark.parametrize("way", WAYS)
def test_sandbox_with_nothing_recording(sandbox, way):
    sandbox.run(*boxed(way))


@pytest.mark.parametrize("way, options", [
    ("prctl", []),
    ("seccomp", ["--blocking", "--subbuf-size=4k", "--num-subbuf=2", "-c", ",".join(CONTEXTS)]),
    ("all-threads", ["--clock=monotonic", "--filter", '$ctx.procname == "box"', "-c", "ip"])])
def test_sandbox_under_the_recorder(way, options):
    path, result = trace.record(*boxed(way), options=options)
    events = [event for event in trace.read(path) if "statedump" not in event.name
              and "lttng_ust_lib" not in event.name]
    assert len(events) == EVENT_COUNT and summary(result.stderr)[1] == 0


@pytest.mark.parametrize("ownership", ["--buffers-uid", "--buffers-pid"])
def test_sandbox_under_a_session_daemon(sessiond, ownership):
    folder = sessiond.start_session("guest:*", "lttng_ust_tracef:*", contexts=CONTEXTS,
                                    channel=[ownership, "--subbuf-size=32k", "--num-subbuf=64"])
    for way in WAYS[:2]:
        sessiond.run(*boxed(way), env=PATIENT)
    sessiond.lttng("destroy")
    events = trace.read(folder)
    assert len(events) == 2 * EVENT_COUNT
    assert {event.context["procname"] for event in events} == {"box"}
    assert len({event.context["vtid"] for event in events}) == 2 * 4


def test_filter_for_all_threads_under_a_session_daemon(sessiond):
    folder = sessiond.start_session("guest:*", "lttng_ust_tracef:*")
    sessiond.run(*boxed("all-threads"), env=PATIENT)
    sessiond.lttng("destroy")
    assert len(trace.read(folder)) == EVENT_COUNT


STRACE = ("strace", "-f", "-o", "calls")


def calls_made():
    return set(re.findall(r"^\d+ +(\w+)\(", Path("calls").read_text(), re.M))


def assert_only_made(*headings):
    made = calls_made()
    build.run(*STRACE, build.program(HERE + "host.c", libs=[]), "fork")
    assert "membarrier" in made - calls_made()
    assert made - calls_made() - listed("In a sandbox", "In every mode", *headings) == set()


def test_calls_with_no_listener():
    build.run(*STRACE, *box("none"), env={"LTTNG_UST_WITHOUT_LISTENER": "1"})
    assert_only_made()


def test_calls_with_no_daemon(sandbox):
    sandbox.run(*STRACE, *box("none"))
    assert_only_made("Without the recorder")


def test_calls_under_a_session_daemon(sessiond):
    sessiond.start_session("*", contexts=CONTEXTS)
    sessiond.run(*STRACE, *box("none"), env=PATIENT)
    assert_only_made("Without the recorder")


@pytest.mark.parametrize("options, headings", [
    (["-c", ",".join([*CONTEXTS, "ip"])], []),
    (["--probe", "work@both", "--probe", "libc.so.6:memset(str s)"], ["With probes"]),
    (["-c", "perf:thread:task-clock"], ["With perf contexts"])])
def test_calls_under_the_recorder(options, headings):
    _, result = trace.record(*STRACE, *box("none"), options=options, check=False)
    if "perf_event_paranoid" in result.stderr or "no counter" in result.stderr:
        pytest.skip("this machine refuses perf counters")
    assert result.returncode == 0, result.stderr
    assert_only_made("Under the recorder", *headings)
