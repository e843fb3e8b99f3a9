"""The tracers under measurement, behind one interface."""
import re
import shutil
import time
from dataclasses import dataclass

from tests.support import build
from tests.support.sessiond import Sandbox, Sessiond

SUBBUFFERS = ("--subbuf-size", "1M", "--num-subbuf", "8")


@dataclass(frozen=True)
class Channel:
    """Writers block rather than lose events. CPU time leaves the waiting out."""
    events: str = "bench:*"
    contexts: tuple = ("vpid", "vtid")
    filter: str = ""
    clock: str = "monotonic"
    options: tuple = ()

    @property
    def rule(self):
        return ("--filter", self.filter) if self.filter else ()


class Tracer:
    include, libraries, flags = build.INCLUDE, build.LIB, ()
    finished = 0.0

    def compile(self, *sources, flags=(), libs=None):
        paths = [build.ROOT / "tests/bench/programs" / source for source in sources]
        if libs is None:
            libs = (f"-L{self.libraries}", f"-Wl,-rpath-link,{self.libraries}", "-llttng-ust",
                    "-llttng-ust-common", "-ldl")
        return build.program(*paths, flags=(*self.flags, *flags), include=self.include, libs=libs)

    def trace(self, command, channel, expected):
        """Runs the command, checks that `expected` events are on disk, and returns its output."""
        path, output = self.record(command, channel)
        self.finished = time.monotonic()
        if any(path.rglob("metadata")):
            counts = build.run("babeltrace2", path, "-c", "sink.utils.counter", "-p", "step=+0",
                               timeout=900).stdout
            found = int(re.search(r"(\d+) Event messages?", counts)[1])
        else:
            found = 0
        assert found == expected, f"{command}: {found} of {expected} events are in the trace"
        shutil.rmtree(path, ignore_errors=True)
        return output


class Recorder(Tracer):
    def __init__(self, folder):
        self.path = folder / "recorded"

    def record(self, command, channel):
        return self.path, build.run(
            build.CLI, "record", "-o", self.path, "-e", channel.events, "--blocking", *SUBBUFFERS,
            "-c", ",".join(channel.contexts), "--clock", channel.clock, *channel.rule,
            *channel.options, "--", *command, timeout=900).stdout


class Daemon(Tracer):
    def __init__(self, folder, stack, peer):
        if peer:
            self.include, self.libraries = build.peer_include(), build.peer_lib()
            self.flags = ("-DPEER", "-D_LGPL_SOURCE")
        folder.mkdir()
        self.sessiond = stack.enter_context(Sessiond(folder, peer=peer))

    def record(self, command, channel):
        path = self.sessiond.start_session(
            channel.events, channel=(*SUBBUFFERS, "--blocking-timeout=inf"),
            contexts=channel.contexts, rule=channel.rule)
        output = self.sessiond.run(*command, timeout=900, env={
            "LTTNG_UST_ALLOW_BLOCKING": "1", "LTTNG_UST_REGISTER_TIMEOUT": "-1"}).stdout
        self.sessiond.lttng("destroy")
        return path, output


class Tracers:
    def __init__(self, folder, stack, rounds):
        self.rounds = rounds
        self.recorder = Recorder(folder)
        self.daemon = Daemon(folder / "ours", stack, peer=False)
        self.peer = Daemon(folder / "peer", stack, peer=True)
        self.has_tsc = build.run(build.CLI, "record", "-o", folder / "tsc", "--clock", "tsc", "--",
                                 "true", check=False).returncode == 0
        self._sandbox = stack.enter_context(Sandbox())

    def alone(self, tracer, *command):
        """Runs a command on a tracer's libraries, with no daemon and no network."""
        return self._sandbox.run(*command, env={"LD_LIBRARY_PATH": tracer.libraries}).stdout
