"""How the recorder runs its command."""
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.recorder import (HERE, finish, numbers, record, running, subject, summary)


def test_exits_with_the_commands_status():
    path, result = record("small=2", "exit=42", check=False)
    assert result.returncode == 42
    assert numbers(path) == [0, 1]
    assert result.stdout == "" and "in trace" in result.stderr


@pytest.mark.parametrize("command, status", [("no-such-program", 127), ("/dev/null", 126)])
def test_command_that_cannot_run_leaves_no_trace(command, status):
    _, result = trace.record(command, output="new/trace", check=False)
    assert result.returncode == status and command in result.stderr
    assert os.listdir() == []


def test_follows_forks_and_execs():
    path, _ = trace.record("sh", "-c", "$0 small=2; cd /; env $0 small=1 detach small=1", subject())
    events = trace.read(path)
    assert [event["n"] for event in events] == [0, 1, 0, 1]
    assert len({event.context["vpid"] for event in events}) == 3
    assert set(events[0].context) == {"cpu_id", "vpid", "vtid"}


def test_follows_into_new_namespaces():
    if build.run("unshare", "-rnpf", "true", check=False).returncode:
        pytest.skip("no namespaces here")
    path, _ = trace.record("unshare", "-rnpf", subject(), "small=2", env={"TMPDIR": "/tmp"})
    assert numbers(path) == [0, 1]


def test_waits_for_descendants():
    with running("detach", "pause", "small=3") as recorder:
        assert "waiting for the processes" in recorder.stderr.readline()
        finish(recorder)
    assert numbers("trace") == [0, 1, 2]


def test_interrupt_ends_the_wait():
    with running("detach", "small=3", "pause") as recorder:
        assert "Ctrl-C" in recorder.stderr.readline()
        recorder.send_signal(signal.SIGINT)
        assert recorder.wait(60) == 0
        os.kill(recorder.subject_pid, 0)
    assert numbers("trace") == [0, 1, 2]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1])
def test_passes_signals_on(number):
    with running("small=3", "pause") as recorder:
        recorder.send_signal(number)
        assert recorder.wait(60) == 128 + number
    assert numbers("trace") == [0, 1, 2]


def test_key_on_the_terminal_signals_the_command_once():
    # SIGTERM comes through the recorder, behind any SIGINT that it would pass on.
    script = ("from signal import *; import os; pthread_sigmask(SIG_BLOCK, [SIGINT, SIGTERM]);"
              "print('ready'); sigwait([SIGINT]); print('interrupted'); sigwait([SIGTERM]);"
              "os._exit(10 + (SIGINT in sigpending()))")
    master, slave = pty.openpty()
    command = ["setsid", "--ctty", build.CLI, "record", "-q", sys.executable, "-uc", script]
    with subprocess.Popen(command, stdin=slave, stdout=subprocess.PIPE) as recorder:
        recorder.stdout.readline()
        recorder.send_signal(signal.SIGSTOP)
        os.write(master, b"\x03")
        recorder.stdout.readline()
        recorder.send_signal(signal.SIGCONT)
        recorder.terminate()
        assert recorder.wait(60) == 10
    os.close(master)
    os.close(slave)


def test_command_inherits_what_it_would_without_the_recorder():
    script = "ulimit -Sn 77; exec $@ sh -c 'ulimit -n; umask; ls /proc/$$/fd' <&-"
    signals = ("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status")
    recorder = (build.CLI, "record", "--")
    assert (build.run("sh", "-c", script, "sh", *recorder).stdout
            == build.run("sh", "-c", script).stdout)
    assert (build.run("env", "--ignore-signal=CHLD", *recorder, *signals).stdout
            == build.run("env", "--ignore-signal=CHLD", *signals).stdout)


def test_closed_standard_error_does_not_spoil_the_trace():
    build.run("sh", "-c", "exec $@ <&- >&- 2>&-", "sh", build.CLI, "record", "-o", "trace",
              subject(), "small=2")
    assert numbers("trace") == [0, 1]


def test_two_recorders_do_not_meet():
    with running("small=1", "pause", "small=1", output="first") as recorder:
        path, _ = record("small=5")
        finish(recorder)
    assert (numbers("first"), numbers(path)) == ([0, 1], [0, 1, 2, 3, 4])


def test_inner_recorder_takes_its_own_command():
    outer, _ = trace.record(build.CLI, "record", "-o", "inner", subject(), "small=2")
    assert (numbers(outer), numbers("inner")) == ([], [0, 1])


def process_status(pid, key):
    return int(re.search(rf"{key}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def test_program_has_no_extra_thread_and_little_more_memory():
    with subprocess.Popen([subject(), "small=1000000", "pause"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as alone:
        untraced_kib = process_status(int(alone.stdout.readline()), "RssAnon")
    with running("small=1000000", "pause", options=["--blocking"]) as recorder:
        assert process_status(recorder.subject_pid, "Threads") == 1
        assert process_status(recorder.subject_pid, "RssAnon") - untraced_kib < 2048
        assert sorted(os.listdir(f"/proc/{recorder.subject_pid}/fd")) == ["0", "1", "2"]
        assert summary(finish(recorder)) == (1000000, 0)


@pytest.mark.parametrize("tags", ["--enable-new-dtags", "--disable-new-dtags"])
def test_command_loads_our_libraries_despite_its_rpath(tags):
    peer = build.peer_lib()
    program = build.program(HERE + "subject.c", libs=[
        f"-L{build.LIB}", f"-Wl,-rpath-link,{build.LIB}", f"-Wl,{tags},-rpath,{peer}",
        "-llttng-ust", "-llttng-ust-common"])
    assert str(peer) in build.run("ldd", program).stdout
    path, result = trace.record(program, "small=2", env={"LD_DEBUG": "files"})
    assert numbers(path) == [0, 1]
    assert f"calling init: {peer}" not in result.stderr


@pytest.mark.parametrize("command", ["{nobody} {record}", "{record} {nobody}"])
def test_recorder_or_only_its_command_runs_without_root(tmp_path, command):
    if os.geteuid() or build.run("unshare", "-m", "true", check=False).returncode:
        pytest.skip("needs root to change user")
    for file in (build.CLI, subject(), *build.LIB.glob("liblttng-ust*.so.?")):
        shutil.copy(file, tmp_path)
    tmp_path.chmod(0o777)
    command = command.format(nobody="setpriv --reuid=65534 --regid=65534 --clear-groups",
                             record="./lttng-ust record -o trace")
    # The folder's parents are private, so the user gets it as a mount.
    build.run("unshare", "-m", "sh", "-c", f"mount --bind . /mnt && cd /mnt && {command} "
              "./subject small=2", env={"TMPDIR": "/mnt"})
    assert numbers("trace") == [0, 1]


def test_demo():
    result = build.run(build.ROOT / "tools/demo")
    assert result.stdout.count("demo:search_end") == 6
    assert "role parent found 13848 primes" in result.stdout
    assert summary(result.stderr) == (result.stdout.count(" demo:"), 0)
