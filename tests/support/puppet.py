"""Building and driving puppet.c."""
import select
import subprocess

from tests.support import build, trace
from tests.support.sessiond import until

FOLDER = "tests/system/daemon"
PATIENT = {"LTTNG_UST_REGISTER_TIMEOUT": "60000"}


def program(peer=False):
    if not peer:
        return build.program(f"{FOLDER}/puppet.c")
    return build.program(f"{FOLDER}/puppet.c", include=build.peer_include(),
                         libs=(f"-L{build.peer_lib()}", f"-Wl,-rpath-link,{build.peer_lib()}",
                               "-llttng-ust", "-llttng-ust-common", "-ldl"))


def run(sandbox, *steps, env=None, **options):
    return sandbox.run(program(), *steps, env={**PATIENT, **(env or {})}, **options)


def ticks(folder, **options):
    """The numbers of a trace's app:tick events."""
    return [event["n"] for event in trace.read(folder, "app:tick", **options)]


class Puppet:
    """A running puppet, past its start-up. Calling it runs a step and returns the result."""

    def __init__(self, sandbox, *steps, env=None, path=None, prefix=(), **options):
        self.sandbox = sandbox
        self.process = sandbox.spawn(*prefix, path or program(), *steps, "obey",
                                     env={**PATIENT, **(env or {})}, stdin=subprocess.PIPE,
                                     stdout=subprocess.PIPE, bufsize=0, **options)
        self.pid = self.result()

    def begin(self, step):
        self.process.stdin.write(f"{step}\n".encode())

    def result(self):
        assert select.select([self.process.stdout], [], [], 60)[0], "the program hangs"
        return int(self.process.stdout.readline())

    def __call__(self, step):
        self.begin(step)
        return self.result()

    def await_enabled(self, wanted=True):
        until(lambda: self("enabled") == wanted, f"the tracepoint's state to be {wanted}")

    def await_listed(self, daemon):
        until(lambda: self.pid in daemon.listed_pids(), "the program to register")

    def proc(self, name):
        return self.sandbox.path(f"/proc/{self.pid}/{name}")

    def descriptors(self):
        return sorted(int(entry.name) for entry in self.proc("fd").iterdir())

    def threads(self):
        return sorted(int(entry.name) for entry in self.proc("task").iterdir())

    def finish(self):
        self.process.stdin.close()
        assert self.process.wait(60) == 0
