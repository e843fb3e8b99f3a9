"""lttng-ust record -p, on a program that checks itself."""
import os
import shutil
import signal
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from tests.support import attach, build, trace
from tests.support.attach import Host, attached, await_footprint, footprint, host_program, line_of
from tests.support.probe import x86_64_only
from tests.support.reading import cli, stats

pytestmark = [x86_64_only, attach.needs_ptrace]
WORK = ("--probe", "work(long n)@both")


def counts(path="trace"):
    return Counter(event.name for event in trace.read(path))


def test_exactly_the_calls_meanwhile_are_recorded_and_nothing_stays():
    with Host() as host:
        before = footprint(host.pid)
        host("work 7")
        with attached(host.pid, *WORK, "--probe", "libc.so.6:getenv") as recorder:
            assert footprint(host.pid)["code"]
            assert footprint(host.pid)["descriptors"] == before["descriptors"]
            host("work 1000")
        host("work 7")
        await_footprint(host.pid, before)
    assert [event["n"] for event in trace.read("trace", "probe:work_entry")] == list(range(1000))
    assert stats("trace")["spans"]["probe:work"]["count"] == 1000
    assert "2,000 events recorded, 0 lost" in recorder.summary


def test_attaching_again_works_and_memory_levels_off():
    sizes = []
    with Host() as host:
        for i in range(12):
            with attached(host.pid, *WORK, output=f"trace{i}") as recorder:
                host(f"work {i + 1}")
            assert f" {2 * i + 2} events recorded" in recorder.summary
            build.until(lambda: len(os.listdir(f"/proc/{host.pid}/task")) == 1)
            sizes.append(int(attach.status(host.pid, "VmSize")))
    assert sizes[-1] == sizes[5]


@pytest.mark.parametrize("call", ["poll", "select", "epoll", "nanosleep", "sigsuspend", "sigwait"])
def test_a_wait_is_not_interrupted(call):
    with Host() as host:
        assert host(f"wait {call}") == "waiting"
        build.until(lambda: attach.status(host.pid, "State") == "S")
        for i in range(2):
            cli("record", "-p", host.pid, "--duration", "1ms", "-o", f"trace{i}", *WORK)
        if call in ("poll", "select", "epoll"):
            assert host("work 1") == "done"
        else:
            host.send_signal(signal.SIGUSR1)
        assert line_of(host.stdout) == "done"


def test_threads_that_compute_and_allocate_keep_their_state():
    with Host() as host:
        assert host("spin") == "waiting"
        for i in range(5):
            cli("record", "-p", host.pid, "--duration", "5ms", "-o", f"trace{i}", "--filter",
                "n == 2", *WORK)
        host.send_signal(signal.SIGUSR1)
        assert line_of(host.stdout) == "done"


@pytest.mark.parametrize("options", [(), ("--blocking", "--subbuf-size=4k", "--num-subbuf=2")])
def test_a_killed_recorders_probes_go(options):
    with Host() as host:
        before = footprint(host.pid)
        with attach.start_recorder(host.pid, *WORK, *options) as recorder:
            assert "attached to" in line_of(recorder.stderr)
            recorder.kill()
        assert host("work 100000") == "done"
        await_footprint(host.pid, before)


def test_a_child_forked_meanwhile_is_followed_and_cleaned():
    with Host() as host:
        before = footprint(host.pid)
        with attached(host.pid, *WORK):
            child = int(host("fork").split()[0])
            host("work 3")
        await_footprint(child, before)
    assert [event.context["vpid"] for event in trace.read("trace")] == [child] * 6


@pytest.mark.parametrize("options,expected", [((), 0), (("--children",), 6)])
def test_children_that_exist_are_taken_on_request(options, expected):
    with Host() as host:
        host("fork")
        with attached(host.pid, *WORK, *options):
            host("work 3")
    assert counts().total() == expected


def test_several_processes_until_they_end():
    with Host() as one, Host() as two:
        with attach.start_recorder(f"{one.pid}, {two.pid}", *WORK) as recorder:
            assert "attached to 2 processes" in line_of(recorder.stderr)
            for host in (one, two):
                host("work 2")
                host.stdin.close()
            assert recorder.wait(60) == 0
    assert Counter(event.context["vpid"] for event in trace.read("trace")) == {
        one.pid: 4, two.pid: 4}


def test_an_exec_is_reported():
    with Host() as host, attached(host.pid, *WORK) as recorder:
        assert host("exec") == "ready"
        recorder.wait(60)
    assert "ran another program" in recorder.summary


def test_markers_are_recorded_beside_a_session_daemon(sessiond):
    folder = sessiond.start_session("host:*")
    with Host(*sessiond.sandbox.command(host_program(marker=True))) as host:
        host("work 1")
        pid, = sessiond.sandbox.pids("host")
        with attach.start_recorder(pid, *WORK, "--duration", "1h",
                                   cli=sessiond.sandbox.command(build.CLI)) as recorder:
            assert "attached to" in line_of(recorder.stderr)
            host("work 10")
            sessiond.sandbox.signal(*sessiond.sandbox.pids("lttng-ust"), signal.SIGTERM)
            assert recorder.wait(60) == 0
        host("work 100")
    sessiond.lttng("destroy")
    assert counts() == {"host:work": 10, "probe:work_entry": 10, "probe:work_return": 10}
    assert counts(folder) == {"host:work": 111}


def assert_refused(pid, cause, command=build.CLI, **options):
    maps = Path(f"/proc/{pid}/maps")
    before = maps.exists() and os.access(maps, os.R_OK) and maps.read_text()
    result = build.run(command, "record", "-p", pid, "-o", "refused", *WORK, check=False, **options)
    assert result.returncode == 125 and cause in result.stderr, result.stderr
    assert not Path(options.get("cwd", "."), "refused").exists()
    result = build.run(command, "doctor", "-p", pid, check=False, **options)
    assert result.returncode == 1 and cause in result.stdout
    assert not before or maps.read_text() == before


def test_what_cannot_be_attached_is_refused_with_its_cause():
    assert_refused(2**31 - 1, "no such process")
    with Host(host_program(libs=["-static"])) as host:
        assert_refused(host.pid, "static program")
    with Host() as host:
        assert "can attach" in cli("doctor", "-p", host.pid).stdout
        with subprocess.Popen(["strace", "-qo/dev/null", "-p", str(host.pid)]) as debugger:
            build.until(lambda: attach.status(host.pid, "TracerPid") != "0")
            assert_refused(host.pid, "debugger")
            debugger.terminate()
        host("sandbox")
        assert_refused(host.pid, "seccomp")
    with Host(env={"LD_PRELOAD": "liblttng-ust.so.1", "LD_LIBRARY_PATH": build.peer_lib(),
                   "LTTNG_UST_REGISTER_TIMEOUT": "0", "LTTNG_HOME": os.getcwd()}) as host:
        assert "LTTng-UST" in cli("doctor", "-p", host.pid, check=False).stdout


def test_a_second_recorder_is_refused():
    with Host() as host, attached(host.pid, *WORK):
        result = cli("record", "-p", host.pid, "-o", "second", check=False)
        host("work 1")
    assert result.returncode == 125 and "another recorder" in result.stderr
    assert counts().total() == 2


def test_a_container_that_lacks_our_libraries_is_refused(sandbox):
    hide = f"mount -t tmpfs tmpfs {build.LIB} && exec {host_program()}"
    with Host("unshare", *([] if sandbox.has_users else ["-r"]), "-m", "sh", "-c", hide) as host:
        assert_refused(host.pid, "cannot see")


@pytest.mark.skipif(os.geteuid() != 0 or attach.SCOPE > 0, reason="needs root, and no Yama")
def test_users_attach_to_their_own_processes_alone():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        command, user = attach.unprivileged(Path(folder))
        program = shutil.copy(host_program(), folder)
        with Host() as roots:
            assert_refused(roots.pid, "another user", command, **user)
        with Host(program, **user) as host:
            for output, who in (("own", user), ("roots", {"cwd": folder})):
                with attached(host.pid, *WORK, cli=[command], output=output, **who):
                    host("work 2")
                assert counts(Path(folder, output)).total() == 4
            host("undumpable")
            assert_refused(host.pid, "undumpable", command, **user)


@pytest.mark.parametrize("words,cause", [
    (["-p", "12x"], "not a list of process IDs"), (["-p", ""], "not a list of process IDs"),
    (["-p", "1", "true"], "takes no command"),
    (["-p", "1", "--duration", "soon"], "length of time"), (["--duration", "1s", "true"], "-p")])
def test_bad_usage(words, cause):
    result = cli("record", *words, check=False)
    assert result.returncode == 2 and cause in result.stderr


def test_a_program_whose_file_was_replaced():
    shutil.copy(host_program(), "server")
    with Host("./server") as host:
        os.unlink("server")
        shutil.copy("/bin/true", "server")
        with attached(host.pid, "--probe", "server:work"):
            host("work 3")
    assert counts().total() == 3


def test_markers_of_the_copied_header_are_recorded_and_go_idle():
    program = build.program("tests/system/attach/host.c", libs=(),
                            flags=["-DWITH_COPY", f"-I{build.BUILD}"])
    with Host(program) as host:
        before = footprint(host.pid)
        for output in ("first", "second"):
            with attached(host.pid, output=output):
                host("work 3")
            host("work 5")
            assert counts(output) == {"host:work": 3}
        await_footprint(host.pid, before)


def test_helpers_become_probes():
    with Host() as host:
        with attached(host.pid, "--with", "libc,pthread,dl,functions", "--strict=loss"):
            host("work 3")
            host("copy " + "x" * 99)
    assert counts()["probe:work_return"] == 3
    assert 100 in [event["size"] for event in trace.read("trace", "probe:malloc_entry")]
