"""`record -- CMD` behaves as CMD does under a shell, timeout and a service manager."""
import ctypes
import os
import pty
import select
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.recorder import HERE, numbers, subject

RECORD = (str(build.CLI), "record", "-q", "-o", "trace", "--")


@contextmanager
def started(*command, **options):
    """A process whose first line of output is the recorded command's ID."""
    options = options or {"start_new_session": True}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                          **options) as job:
        try:
            job.command_pid = int(job.stdout.readline())
            yield job
        finally:
            with suppress(ProcessLookupError):
                os.killpg(job.pid, signal.SIGKILL)


def listening(*arguments):
    return started(*RECORD, build.program(HERE + "listener.c", libs=[]), *arguments)


def heard(job):
    return tuple(map(int, job.stdout.readline().split()))


def assert_hears_no_more(job):
    """The last signal goes through the recorder, behind any that it still holds."""
    job.send_signal(signal.SIGRTMAX)
    assert job.stdout.read() == "" and job.wait(60) == 0


def children(pid):
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def state(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


@pytest.mark.parametrize("arguments", [(), ("own-group",)])
@pytest.mark.parametrize("sender", [os.kill, os.killpg])
def test_each_signal_arrives_once(sender, arguments):
    with listening(*arguments) as job:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1,
                       signal.SIGWINCH, signal.SIGABRT, signal.SIGPIPE, signal.SIGTSTP,
                       signal.SIGCONT, signal.SIGRTMIN + 1):
            sender(job.pid, number)
            assert heard(job) == (number, 0)
        assert_hears_no_more(job)


def test_signal_to_the_recorder_follows_one_to_the_group():
    with listening() as job:
        for sender in (os.killpg, os.kill, os.killpg, os.killpg, os.kill):
            sender(job.pid, signal.SIGRTMIN)
        assert [heard(job) for _ in range(5)] == [(signal.SIGRTMIN, 0)] * 5
        assert_hears_no_more(job)


@contextmanager
def frozen(pid):
    """Unlike SIGSTOP, this outlasts SIGCONT, and the parent does not learn of it."""
    seize, interrupt, detach, ptrace = 0x4206, 0x4207, 17, ctypes.CDLL(None).ptrace
    assert not ptrace(seize, pid, None, None) and not ptrace(interrupt, pid, None, None)
    os.waitpid(pid, 0)
    try:
        yield
    finally:
        ptrace(detach, pid, None, None)


@pytest.mark.parametrize("pair", [(signal.SIGTSTP, signal.SIGCONT),
                                  (signal.SIGCONT, signal.SIGTTOU)], ids=["stop", "continue"])
def test_stop_and_continue_in_quick_succession_arrive_once(pair):
    """The second erases the first in a witness that has not yet run."""
    with listening() as job:
        build.until(lambda: len(children(job.pid)) == 2)
        witness, = set(children(job.pid)) - {job.command_pid}
        with frozen(witness):
            for number in pair:
                os.killpg(job.pid, number)
                assert heard(job) == (number, 0)
                build.until(lambda: number == pair[1] or f"ShdPnd:\t{0:016}" in Path(
                    f"/proc/{job.pid}/status").read_text())
        assert_hears_no_more(job)


def test_signal_to_every_process_of_a_service_arrives_once():
    with listening() as job:
        # Held still, so that it does not matter how long this process takes between its signals.
        job.send_signal(signal.SIGSTOP)
        build.until(lambda: state(job.pid) == "T")
        for pid in (job.pid, *children(job.pid)):
            os.kill(pid, signal.SIGTERM)
        assert heard(job) == (signal.SIGTERM, 0)
        os.killpg(job.pid, signal.SIGCONT)
        assert heard(job) == (signal.SIGCONT, 0)
        assert_hears_no_more(job)


def test_queued_signal_keeps_its_value():
    with listening() as job:
        ctypes.CDLL(None).sigqueue(job.pid, signal.SIGRTMIN, ctypes.c_void_p(77))
        assert heard(job) == (signal.SIGRTMIN, 77)
        assert_hears_no_more(job)


def test_witness_has_another_name_and_is_not_needed():
    with listening() as job:
        (witness,) = set(children(job.pid)) - {job.command_pid}
        build.until(lambda: Path(f"/proc/{witness}/comm").read_text() == "signal-witness\n")
        assert Path(f"/proc/{witness}/cmdline").read_text().strip("\0") == "signal-witness"
        os.kill(witness, signal.SIGKILL)
        job.terminate()
        assert heard(job) == (signal.SIGTERM, 0)
        assert_hears_no_more(job)


def as_a_job(*steps):
    return started(*RECORD, subject(), *steps, preexec_fn=os.setpgrp)


@pytest.mark.parametrize("number", [signal.SIGTSTP, signal.SIGSTOP, signal.SIGTTIN])
@pytest.mark.parametrize("continued", ["job", "recorder", "command"])
def test_job_stops_and_goes_on_with_its_command(number, continued):
    with as_a_job("small=1", "pause", "small=1") as job:
        for _ in range(2):
            os.kill(job.command_pid, number)
            assert os.WSTOPSIG(os.waitpid(job.pid, os.WUNTRACED)[1]) == number
            os.kill({"job": -job.pid, "recorder": job.pid, "command": job.command_pid}[continued],
                    signal.SIGCONT)
            build.until(lambda: "T" not in state(job.pid) + state(job.command_pid))
        job.communicate("", timeout=60)
        assert job.returncode == 0
    assert numbers("trace") == [0, 1]


def test_job_ends_when_its_stopped_command_is_killed():
    with as_a_job("pause") as job:
        job.send_signal(signal.SIGTSTP)
        os.waitpid(job.pid, os.WUNTRACED)
        assert state(job.command_pid) == "T"
        os.kill(job.command_pid, signal.SIGKILL)
        assert job.wait(60) == 128 + signal.SIGKILL


def test_shell_gets_the_terminal_back():
    master, slave = pty.openpty()
    seen = bytearray()

    def has_shown(text):
        if select.select([master], [], [], 0.05)[0]:
            seen.extend(os.read(master, 4096))
        return text in seen

    with subprocess.Popen(["setsid", "--ctty", "bash", "--norc", "-i"], stdin=slave, stdout=slave,
                          stderr=slave, env={**os.environ, "HISTFILE": "/dev/null"}) as shell:
        try:
            for line, answer in (
                    (" ".join(RECORD) + " sh -c 'kill -TSTP $$; echo back$((1+1))'", b"Stopped"),
                    ("echo is$((6*7))", b"is42"), ("fg", b"back2")):
                assert answer not in seen
                os.write(master, line.encode() + b"\n")
                build.until(lambda: has_shown(answer), answer)
        finally:
            # Bash can miss a SIGHUP that comes as it returns to its prompt.
            shell.kill()
    os.close(master)
    os.close(slave)


def test_interrupt_ends_the_calling_script():
    with started("bash", "-c", '"$@"; echo went on', "bash", *RECORD, subject(), "small=2",
                 "pause") as job:
        os.killpg(job.pid, signal.SIGINT)
        assert job.stdout.read() == "" and job.wait(60) == -signal.SIGINT
    assert numbers("trace") == [0, 1]


def test_timeout_ends_the_command_and_the_trace_is_whole():
    with started("timeout", "600", *RECORD, subject(), "small=2", "pause") as job:
        job.send_signal(signal.SIGALRM)
        assert job.wait(60) == 124
    assert numbers("trace") == [0, 1]


def test_service_manager_sees_the_signal_that_ended_the_command():
    with started("sh", "-c", 'SYSTEMD_EXEC_PID=$$ exec "$@"', "sh", *RECORD, subject(), "small=2",
                 "pause") as job:
        job.terminate()
        assert job.wait(60) == -signal.SIGTERM
    assert numbers("trace") == [0, 1]


def test_sockets_and_watchdog_of_a_service_belong_to_the_command():
    result = build.run("sh", "-c", 'LISTEN_PID=$$ WATCHDOG_PID=1 exec "$@"', "sh", *RECORD,
                       "sh", "-c", "echo $((LISTEN_PID - $$)) $WATCHDOG_PID")
    assert result.stdout == "0 1\n"


def test_pipes_end_when_the_command_closes_them():
    reader, writer = os.pipe()
    with started(*RECORD, "bash", "-c", f"echo $$; exec >&- {writer}>&-; read line",
                 pass_fds=[writer], start_new_session=True) as job:
        os.close(writer)
        for pipe in (reader, job.stdout.fileno()):
            assert select.select([pipe], [], [], 60)[0] and os.read(pipe, 1) == b""
        assert job.poll() is None
    os.close(reader)


@pytest.mark.parametrize("soname", ["libz.so.1", "libelf.so.1"])
@pytest.mark.x86_64
def test_plugin_keeps_the_library_that_it_ships(soname):
    Path("own.c").write_text("int inflate(void) { return 42; }")
    Path("plugin.c").write_text("int inflate(void); int decode(void) { return inflate() + 1; }")
    Path("host.c").write_text("""#include <dlfcn.h>
        int main(void) { return ((int (*)(void))dlsym(dlopen("./plugin.so", 2), "decode"))(); }""")
    build.run("gcc", "-shared", "-fPIC", "own.c", "-o", soname, f"-Wl,-soname,{soname}")
    build.run("gcc", "-shared", "-fPIC", "plugin.c", soname, "-o", "plugin.so",
              "-Wl,-rpath,$ORIGIN")
    build.run("gcc", "host.c", "-o", "host")
    path, result = trace.record("./host", options=["--probe", "decode"], check=False)
    assert result.returncode == 43 and len(trace.read(path)) == 1
