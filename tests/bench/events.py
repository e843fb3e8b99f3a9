"""What an event costs the program that emits it."""
import os
import time
from dataclasses import replace
from pathlib import Path

from tests.bench.results import Row, Samples, take_turns
from tests.bench.tracers import Channel
from tests.support.build import program

BATCH = 200_000
TIMED_BATCHES = 2
# Enough to go round the ring once, so that no timed event meets a page for the first time.
WARM_BATCHES = 3
DEFAULT = Channel()
EXACT = Channel(clock="monotonic")
TWINS = Channel(has_twin=True)


def numbers(output):
    return [float(word) for word in output.split()]


def timed(tracer, kind, channel=DEFAULT, mode="1", batch=BATCH, built_on=None, recorded=True,
          wrapper=()):
    binary = (built_on or tracer).compile("events.c", "provider.c")
    batches = WARM_BATCHES + TIMED_BATCHES
    pin = ["taskset", "-c", max(os.sched_getaffinity(0))] if mode in ("1", "latency") else []
    expected = batch * batches * (1 + channel.has_twin) if recorded else 0
    return lambda: numbers(tracer.trace(
        [*pin, *wrapper, binary, kind, batch, batches, mode], channel, expected))[WARM_BATCHES:]


def untraced(tracers, built_on, kind, batch=BATCH):
    binary = built_on.compile("events.c", "provider.c")
    return lambda: numbers(tracers.alone(built_on, binary, kind, batch, TIMED_BATCHES))


def tracy(tracers):
    """Tracy keeps messages in memory until a viewer connects. It runs with no network."""
    prefix = Path(os.environ.get("TRACY_PREFIX", os.environ.get("CONDA_PREFIX", "/usr")))
    if not (prefix / "lib/libTracyClient.so").exists():
        return {}
    binary = program("tests/bench/programs/tracy.c", libs=(
        f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lTracyClient"))
    return {"tracy": lambda: numbers(tracers.alone(tracers.recorder, binary, BATCH, TIMED_BATCHES))}


def costs(tracers):
    ours, peer = tracers.recorder, tracers.peer
    s = take_turns(
        3 * tracers.rounds, one=timed(ours, "one"), peer_one=timed(peer, "one"),
        five=timed(ours, "five"), peer_five=timed(peer, "five"), marker=timed(ours, "marker"),
        exact=timed(ours, "one", EXACT),
        **({"counter": untraced(tracers, ours, "rdtsc")} if tracers.has_tsc else {}),
        **tracy(tracers))
    s |= take_turns(tracers.rounds,
                    tracef=timed(peer, "tracef", Channel(events="lttng_ust_tracef:*")))
    yield Row("One integer", "ns", s["one"], s["peer_one"], target=8, charted=True)
    yield Row("Five fields with a string", "ns", s["five"], s["peer_five"], target=8, charted=True)
    yield Row("Three values, as a marker and as `tracef`", "ns", s["marker"], s["tracef"],
              target=8, charted=True)
    yield Row("One integer, with `--clock monotonic`", "ns", s["exact"], s["peer_one"])
    yield Row("A marker, beside a tracepoint", "ns", s["marker"], s["five"], "ours, five fields",
              1 / 1.2)
    if "counter" in s:
        yield Row("One integer, beside its clock", "ns", s["one"], s["counter"], "`rdtsc` alone")
    if "tracy" in s:
        yield Row("Five fields, beside Tracy", "ns", s["five"], s["tracy"], "Tracy's message", 1)


def choices(tracers):
    """Ordinary choices, each beside the same event without it."""
    ours = tracers.recorder
    named = Channel(contexts=("vpid", "vtid", "procname"))
    s = take_turns(
        3 * tracers.rounds, one=timed(ours, "one"), named=timed(ours, "one", named),
        reordered=timed(ours, "one", Channel(contexts=("vtid", "vpid"))),
        five=timed(ours, "five"), five_named=timed(ours, "five", named),
        nested=timed(ours, "nested"), late=timed(ours, "late"),
        filtered=timed(ours, "late", Channel(filter="id >= 0")))
    yield Row("One integer, with `procname`", "ns", s["named"], s["one"], "ours, without", 1 / 1.15)
    yield Row("Five fields, with `procname`", "ns", s["five_named"], s["five"], "ours, without",
              1 / 1.15)
    yield Row("One integer, `vtid` before `vpid`", "ns", s["reordered"], s["one"], "ours, in order")
    yield Row("Five fields in a struct", "ns", s["nested"], s["five"], "ours, flat", 1 / 1.1)
    yield Row("Passing a filter on a field after a string", "ns", s["filtered"], s["late"],
              "ours, no filter")


def under_the_daemon(tracers):
    ours, peer = tracers.daemon, tracers.peer
    no_rseq = [program("tests/system/inspect/without-rseq.c", libs=())]
    s = take_turns(
        2 * tracers.rounds, clock=untraced(tracers, ours, "gettime"), one=timed(ours, "one"),
        peer_one=timed(peer, "one"), prebuilt=timed(ours, "one", built_on=peer))
    s |= take_turns(
        tracers.rounds, portable=timed(ours, "one", wrapper=no_rseq),
        peer_portable=timed(peer, "one", wrapper=no_rseq),
        twice=timed(ours, "one", TWINS), peer_twice=timed(peer, "one", TWINS),
        five=timed(ours, "five"), peer_five=timed(peer, "five"),
        prebuilt_five=timed(ours, "five", built_on=peer))
    clock = "`clock_gettime` alone"
    yield Row("One integer, `lttng-sessiond`", "ns", s["one"], s["peer_one"], target=4.2,
              charted=True)
    yield Row("Five fields, `lttng-sessiond`", "ns", s["five"], s["peer_five"], charted=True)
    yield Row("One integer, prebuilt provider", "ns", s["prebuilt"], s["peer_one"], target=3.5,
              charted=True)
    yield Row("Five fields, prebuilt provider", "ns", s["prebuilt_five"], s["peer_five"])
    yield Row("One integer, rseq forbidden", "ns", s["portable"], s["peer_portable"], target=2)
    yield Row("One integer, in two channels", "ns", s["twice"], s["peer_twice"])
    yield Row("One integer, beside the daemon's clock", "ns", s["one"], s["clock"], clock)
    yield Row("Prebuilt, beside the daemon's clock", "ns", s["prebuilt"], s["clock"], clock)


def unrecorded(tracers):
    ours, peer = tracers.recorder, tracers.peer
    never = Channel(filter="id < 0")
    s = take_turns(
        3 * tracers.rounds, ours=timed(ours, "one", never, recorded=False),
        peer=timed(peer, "one", never, recorded=False),
        five=timed(ours, "five", never, recorded=False),
        peer_five=timed(peer, "five", never, recorded=False))
    s |= take_turns(30 * tracers.rounds, off=untraced(tracers, ours, "one", 5_000_000),
                    peer_off=untraced(tracers, peer, "one", 5_000_000))
    yield Row("One integer, rejected by a filter", "ns", s["ours"], s["peer"], target=3)
    yield Row("Five fields, rejected by a filter", "ns", s["five"], s["peer_five"], target=3)
    yield Row("A disabled tracepoint", "ns", s["off"], s["peer_off"], target=1 / 1.1)


def latency(tracers):
    s = take_turns(tracers.rounds, ours=timed(tracers.recorder, "one", mode="latency"),
                   peer=timed(tracers.peer, "one", mode="latency"))
    yield Row("99.9th percentile of one integer", "ns", s["ours"], s["peer"], target=2)


def threads(tracers):
    counts = (1, 2, 64)
    s = take_turns(tracers.rounds, **{
        f"n{n}": timed(tracers.recorder, "one", mode=str(n), batch=1_000_000) for n in counts})
    for n in counts[1:]:
        yield Row(f"One integer, from {n} threads", "ns", s[f"n{n}"], s["n1"], "ours, one thread",
                  1 / 1.15)


def sustained_rate(tracers):
    """From the program's start until the last byte is in the file, with writers that block."""
    count = 20_000_000
    reader_ns = {tracers.recorder: Samples(), tracers.peer: Samples()}

    def rate(tracer):
        command = [tracer.compile("events.c", "provider.c"), "one", count, 1]

        def measure():
            started = time.monotonic()
            writer_ns = float(tracer.trace(command, DEFAULT, count))
            reader_ns[tracer].values.append(
                tracer.cpu_seconds * 1e9 / count - (writer_ns if tracer is tracers.recorder else 0))
            return [count / (tracer.finished - started) / 1e6]
        return measure

    s = take_turns(min(tracers.rounds, 3), ours=rate(tracers.recorder), peer=rate(tracers.peer))
    yield Row("Events sustained to a file", "M/s", s["ours"], s["peer"], target=7,
              more_is_better=True)
    yield Row("The recorder's CPU time for each event", "ns", reader_ns[tracers.recorder],
              reader_ns[tracers.peer], "`lttng-consumerd`")


def store(tracers):
    requests = 64 * 20_000
    pin = ["taskset", "-c", max(os.sched_getaffinity(0))]

    def served(tracer, channel):
        command = [*pin, tracer.compile("store.c", "provider.c"), requests]
        return lambda: [float(tracer.trace(command, channel, requests) if channel
                              else tracers.alone(tracer, *command)) / 1e6]

    s = take_turns(2 * tracers.rounds, none=served(tracers.recorder, None),
                   ours=served(tracers.recorder, replace(DEFAULT, events="bench:five")),
                   peer=served(tracers.peer, replace(DEFAULT, events="bench:five")))
    yield Row("Key-value server's requests", "M/s", s["ours"], s["peer"], more_is_better=True)
    yield Row("Key-value server, traced and not", "M/s", s["ours"], s["none"], "untraced",
              more_is_better=True)
