"""Probes beside uftrace."""
import re
import shutil

from tests.bench.events import BATCH, TIMED_BATCHES, WARM_BATCHES, numbers
from tests.bench.results import Row, take_turns
from tests.bench.tracers import Channel
from tests.support.build import program, run


def probes(tracers):
    binary = program("tests/bench/programs/probed.c", libs=())
    batches = WARM_BATCHES + TIMED_BATCHES

    def ours(probe, calls=BATCH, **settings):
        channel = Channel(events="probe:*", options=("--probe", probe), **settings)
        events = calls * batches * (2 if probe.endswith("@both") else 1)
        return lambda: numbers(
            tracers.recorder.trace([binary, calls, batches], channel, events))[WARM_BATCHES:]

    def uftrace():
        costs = run("uftrace", "record", "--no-libcall", "-P", "work", binary, BATCH, batches)
        assert re.search(rf"\b{BATCH * batches}\s+work\b", run("uftrace", "report").stdout)
        shutil.rmtree("uftrace.data")
        return numbers(costs.stdout)[WARM_BATCHES:]

    s = take_turns(3 * tracers.rounds, uftrace=uftrace, ours=ours("work@both"))
    s |= take_turns(
        tracers.rounds, exact=ours("work@both", clock="monotonic"), plain=ours("work(long n)"),
        string=ours("work(long n, str text)", BATCH // 2),
        filtered=ours("work(long n)", filter="n >= 0 && n != 5000000000"))
    yield Row("Probe on entry and return", "ns", s["ours"], s["uftrace"], "uftrace", 3)
    yield Row("Probe on both, with `--clock monotonic`", "ns", s["exact"], s["uftrace"], "uftrace")
    yield Row("Probe on entry that passes a filter", "ns", s["filtered"], s["plain"],
              "ours, no filter")
    yield Row("Probe on entry with a string", "ns", s["string"], s["plain"], "ours, without",
              most=round(s["plain"].median) + 700)
