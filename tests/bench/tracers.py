"""The tracers under measurement, behind one interface."""
import json
import os
import re
import resource
import shutil
import time
from dataclasses import dataclass

from tests.support import build
from tests.support.sessiond import Sandbox, Sessiond

SUBBUFFERS = ("--subbuf-size", "1M", "--num-subbuf", "8")
# On Skylake, a short loop that lies across 32 bytes takes three times as long.
ALIGNED = ("-falign-loops=32", "-falign-jumps=32")


@dataclass(frozen=True)
class Channel:
    """Writers block rather than lose events. CPU time leaves the waiting out."""
    events: str = "bench:*"
    contexts: tuple = ("vpid", "vtid")
    filter: str = ""
    clock: str = ""  # the recorder's default
    has_twin: bool = False  # under a session daemon, a second channel records the same
    options: tuple = ()

    @property
    def clock_option(self):
        return ("--clock", self.clock) if self.clock else ()

    @property
    def rule(self):
        return ("--filter", self.filter) if self.filter else ()


def children_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Tracer:
    include, libraries, flags = build.INCLUDE, build.LIB, ()
    finished = 0.0
    cpu_seconds = 0.0  # of the last trace: see each record()

    def compile(self, *sources, flags=(), libs=None):
        paths = [build.ROOT / "tests/bench/programs" / source for source in sources]
        if libs is None:
            libs = (f"-L{self.libraries}", f"-Wl,-rpath-link,{self.libraries}", "-llttng-ust",
                    "-llttng-ust-common", "-ldl")
        return build.program(*paths, flags=(*ALIGNED, *self.flags, *flags), include=self.include,
                             libs=libs)

    def count(self, path, kind):
        counts = build.run("babeltrace2", path, "-c", "sink.utils.counter", "-p", "step=+0",
                           timeout=900).stdout
        return int(re.search(r"(\d+) Event messages?", counts)[1])

    def trace(self, command, channel, expected):
        """Runs the command, checks that `expected` events are on disk, and returns its output."""
        path, output = self.record(command, channel)
        self.finished = time.monotonic()
        found = self.count(path, (tuple(command), channel)) if any(path.rglob("metadata")) else 0
        assert found == expected, f"{command}: {found} of {expected} events are in the trace"
        shutil.rmtree(path, ignore_errors=True)
        return output


class Recorder(Tracer):
    def __init__(self, folder):
        self.path = folder / "recorded"
        self._counted_kinds = set()

    def count(self, path, kind):
        """babeltrace2 would take most of a run's time, so it reads each kind of trace once."""
        if kind not in self._counted_kinds:
            self._counted_kinds.add(kind)
            return super().count(path, kind)
        return json.loads(build.run(build.CLI, "stats", "--json", path).stdout)["count"]

    def record(self, command, channel):
        """`cpu_seconds` covers the recorder and the command."""
        before = children_cpu_seconds()
        output = build.run(
            build.CLI, "record", "-o", self.path, "-e", channel.events, "--blocking", *SUBBUFFERS,
            "-c", ",".join(channel.contexts), *channel.clock_option,
            *channel.rule, *channel.options, "--", *command, timeout=900).stdout
        self.cpu_seconds = children_cpu_seconds() - before
        return self.path, output


class Daemon(Tracer):
    def __init__(self, folder, stack, peer):
        if peer:
            self.include, self.libraries = build.peer_include(), build.peer_lib()
            self.flags = ("-DPEER", "-D_LGPL_SOURCE")
        folder.mkdir()
        self.sessiond = stack.enter_context(Sessiond(folder, peer=peer))

    def _consumer_cpu_seconds(self):
        sandbox = self.sessiond.sandbox
        fields = [sandbox.path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
                  for pid in sandbox.pids("lttng-consumerd")]
        return sum(int(stat[11]) + int(stat[12]) for stat in fields) / os.sysconf("SC_CLK_TCK")

    def record(self, command, channel):
        """`cpu_seconds` covers lttng-consumerd."""
        buffers = (*SUBBUFFERS, "--blocking-timeout=inf")
        path = self.sessiond.start_session(channel.events, channel=buffers, start=False,
                                           contexts=channel.contexts, rule=channel.rule)
        if channel.has_twin:
            self.sessiond.lttng("enable-channel", "--userspace", *buffers, "twin")
            self.sessiond.lttng("add-context", "--userspace", "--channel=twin",
                                *(f"--type={kind}" for kind in channel.contexts))
            self.sessiond.lttng("enable-event", "--userspace", "--channel=twin", channel.events)
        self.sessiond.lttng("start")
        before = self._consumer_cpu_seconds()
        output = self.sessiond.run(*command, timeout=900, env={
            "LTTNG_UST_ALLOW_BLOCKING": "1", "LTTNG_UST_REGISTER_TIMEOUT": "-1"}).stdout
        self.sessiond.lttng("destroy")
        self.cpu_seconds = self._consumer_cpu_seconds() - before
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
