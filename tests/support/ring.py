"""The actor of actor.c, traced by either daemon behind one interface."""
import os
import re
import select
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support import build, trace
from tests.support.emulator import reads_on_host
from tests.support.sessiond import Sessiond, or_skip

DAEMONS = ["recorder", "sessiond"]
PATIENCE_S = 60
PAYLOAD_BYTES = 64
_EVENT = re.compile(r'\{ victim = ([01]), n = (\d+), text = "a text of 51 bytes, which makes a '
                    r'payload of 64 \.\.\.", again = \2 \}$', re.M)


def program():
    return build.program("tests/system/ring/actor.c")


def stream_bytes(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("chan*_*") if not path.suffix)


@reads_on_host
def decode(folder):
    """(the actor's own numbers, babeltrace2's warnings). Every event must be whole."""
    result = build.run("babeltrace2", folder, timeout=600)
    events = _EVENT.findall(result.stdout)
    assert len(events) == result.stdout.count("\n")
    return [int(number) for victim, number in events if victim == "0"], result.stderr


def balance(folder):
    numbers, warnings = decode(folder)
    return len(numbers), trace.discarded(warnings)


class Actor:
    def __init__(self, process):
        self.process = process

    def tell(self, verb, number=0):
        self.process.stdin.write(f"{verb} {number}\n")
        self.process.stdin.flush()

    def answer(self):
        assert select.select([self.process.stdout], [], [], PATIENCE_S)[0], "the actor hangs"
        return int(self.process.stdout.readline())

    def do(self, verb, number=0):
        self.tell(verb, number)
        return self.answer()

    def finish(self):
        errors = self.process.communicate("", timeout=PATIENCE_S)[1]
        assert self.process.returncode == 0, errors
        return errors


PIPES = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
             start_new_session=True)


@contextmanager
def acting(process):
    with process:
        try:
            yield Actor(process)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


class Recorder:
    """Modes: discard, blocking, snapshot."""

    def __init__(self, mode, subbuf_size, num_subbuf, env):
        self.command = [build.CLI, "record", "-o", "trace", f"--subbuf-size={subbuf_size}",
                        f"--num-subbuf={num_subbuf}", "-c", "none",
                        *([] if mode == "discard" else [f"--{mode}"]), "--", program()]
        self.env = {**os.environ, "TMPDIR": os.getcwd(), **env}
        self.output = Path("trace")

    @contextmanager
    def actor(self):
        self.process = subprocess.Popen(self.command, env=self.env, **PIPES)
        with acting(self.process) as actor:
            yield actor

    def signal_reader(self, number):
        self.process.send_signal(number)

    def process_file(self, pid, name):
        return Path(f"/proc/{pid}/{name}")

    def snapshot(self):
        self.signal_reader(signal.SIGUSR1)
        assert "snapshot" in self.process.stderr.readline()

    def finish(self):
        """The traces to read."""
        return [self.output]


class Session:
    """Modes: discard, blocking, snapshot, overwrite, per-pid."""

    OPTIONS = {"blocking": ["--blocking-timeout=inf"], "overwrite": ["--overwrite"],
               "per-pid": ["--buffers-pid"]}

    def __init__(self, sessiond, mode, subbuf_size, num_subbuf, create=()):
        self.sessiond, self.mode = sessiond, mode
        self.output = sessiond.start_session(
            "ring:*", create=[*create, *(["--snapshot"] if mode == "snapshot" else [])],
            channel=[f"--subbuf-size={subbuf_size}", f"--num-subbuf={num_subbuf}",
                     *self.OPTIONS.get(mode, [])])

    @contextmanager
    def actor(self):
        env = {"LTTNG_UST_ALLOW_BLOCKING": "1", "LTTNG_UST_REGISTER_TIMEOUT": "-1"}
        with acting(self.sessiond.spawn(program(), env=env, **PIPES)) as actor:
            yield actor

    def signal_reader(self, number):
        self.sessiond.sandbox.signal(self.sessiond.sandbox.pids("lttng-consumerd")[0], number)

    def process_file(self, pid, name):
        return self.sessiond.sandbox.path(f"/proc/{pid}/{name}")

    def snapshot(self):
        self.sessiond.lttng("snapshot", "record")

    def finish(self):
        self.sessiond.check_consumer()
        self.sessiond.lttng("destroy")
        return sorted(self.output.iterdir()) if self.mode == "snapshot" else [self.output]


@contextmanager
def tracer(daemon, mode="discard", subbuf_size=4096, num_subbuf=4, env=None):
    """A Recorder or a Session. `env` is the daemon's."""
    if daemon == "recorder":
        yield Recorder(mode, subbuf_size, num_subbuf, env or {})
        return
    with or_skip(Sessiond, Path.cwd(), env=env) as sessiond:
        yield Session(sessiond, mode, subbuf_size, num_subbuf)
