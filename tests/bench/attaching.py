"""What an attach takes from the program."""
import signal

from tests.bench.results import Row, take_turns
from tests.support import attach, build


def longest_pause_us(meanwhile):
    """In a new process, so that each attach also loads the libraries."""
    def measure():
        with attach.Host() as host:
            assert host("pauses") == "waiting"
            meanwhile(host.pid)
            host.send_signal(signal.SIGUSR1)
            return [float(attach.line_of(host.stdout).split()[0]) / 1000]

    return measure


def pause(tracers):
    def ours(pid):
        build.run(build.CLI, "record", "-p", pid, "--duration", "1ms", "--force", "-o", "attached",
                  "--probe", "work@both", "--filter", "retval < 0")

    def gdb(pid):
        build.run("gdb", "-nx", "-batch", "-readnever", "-p", pid, "-ex", "detach")

    s = take_turns(4 * tracers.rounds, ours=longest_pause_us(ours), gdb=longest_pause_us(gdb),
                   alone=longest_pause_us(lambda pid: build.run("sleep", 0.1)))
    yield Row("Attach and detach, a busy thread's longest pause", "µs", s["ours"], s["gdb"], "gdb",
              most=5000)
    yield Row("Attach and detach, the same beside no attach", "µs", s["ours"], s["alone"],
              "left alone")
