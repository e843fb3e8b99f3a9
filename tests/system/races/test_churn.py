"""Forks, unloads and exits beside tracing threads, while sessions start and stop."""
import subprocess
from pathlib import Path

import pytest

from tests.support import trace
from tests.support.puppet import PATIENT
from tests.system.core.test_lifecycle import lifecycle, module

CHECKERS = ["address,undefined", "thread", "valgrind"]
# A report made on the listener's thread has no standard error to go to.
ENV = {**PATIENT, "TSAN_OPTIONS": "log_path=report", "ASAN_OPTIONS": "log_path=report"}


def pass_a_session(sessiond, process):
    try:
        sessiond.start_session("core:*", name="brief", create=["--snapshot"],
                               channel=["--subbuf-size=16k"], contexts=["vtid", "vuid"],
                               rule=['--filter=n >= 0 && (text == "mod*e" || text != "x")'])
        for verb in ("stop", "start", "destroy"):
            sessiond.lttng(verb, "brief")
    except AssertionError:
        # It can add a session to a program that another of its threads is unregistering.
        if "lttng_ht_destroy: Assertion" not in sessiond.log:
            raise
        sessiond.pid = None
        assert process.wait(900) == 0
        pytest.xfail("lttng-sessiond 2.13.9 aborted as a program ended during `lttng start`")


def churn(sessiond, *command):
    """Runs a command beside passing sessions. Returns (its core:text numbers, stdout, stderr)."""
    sessiond.start_session("core:*", name="busy", create=["--snapshot"],
                           channel=["--subbuf-size=16k"])
    steady = sessiond.start_session("core:text", name="steady")
    with open("stdout", "w+") as stdout, open("stderr", "w+") as stderr:
        process = sessiond.spawn(*command, env=ENV, stdout=stdout, stderr=stderr)
        while process.poll() is None:
            pass_a_session(sessiond, process)
        stdout.seek(0), stderr.seek(0)
        reports = "".join(path.read_text() for path in Path().glob("report.*"))
        output = stdout.read(), stderr.read() + reports
    if process.returncode:
        raise subprocess.SubprocessError(f"status {process.returncode}: {output[1]}")
    sessiond.lttng("destroy", "--all")
    return [event["n"] for event in trace.read(steady)], *output


@pytest.mark.campaign
def test_forks(sessiond, rounds):
    count = rounds(300, 10000)
    assert churn(sessiond, lifecycle(), "forks", count)[0] == list(range(count))


@pytest.mark.campaign
def test_a_provider_reloads(sessiond, rounds):
    count = rounds(300, 5000)
    numbers, growth, _ = churn(sessiond, lifecycle(), "reloads", module(), count)
    assert numbers == sorted([*range(count)] * 2)
    # The heap may hold a passing session, of about 35 KiB, at either measurement.
    assert int(growth) < 65536


@pytest.mark.campaign
def test_exits(sessiond, rounds):
    assert churn(sessiond, lifecycle(), "exits", module(), rounds(40, 2000))[2] == ""


@pytest.mark.campaign
@pytest.mark.parametrize("checker", CHECKERS)
@pytest.mark.parametrize("scenario", ["ordinary", "reloads"])
def test_a_checker_finds_nothing(sessiond, rounds, checker, scenario):
    count = rounds(20, 500)
    if checker == "valgrind":
        # Threads that are running at exit still own their storage, which it calls possibly lost.
        flags, prefix = (), ["valgrind", "-q", "--error-exitcode=9", "--fair-sched=yes",
                             "--vgdb=no", "--leak-check=full", "--show-leak-kinds=definite",
                             "--errors-for-leak-kinds=definite"]
    else:
        flags, prefix = (f"-fsanitize={checker}", "-fno-sanitize-recover=all"), ["setarch", "-R"]
    command = [*prefix, lifecycle(*flags), scenario, module(*flags), count]
    numbers, _, errors = churn(sessiond, *command)
    assert errors == ""
    assert len(numbers) == (802 if scenario == "ordinary" else 2 * count)
