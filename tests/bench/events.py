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
        five=timed(ours, "five"), peer_five=timed(peer, "five"), exact=timed(ours, "one", EXACT),
        **({"counter": untraced(tracers, ours, "rdtsc")} if tracers.has_tsc else {}),
        **tracy(tracers))
    yield Row("One integer", "ns", s["one"], s["peer_one"], target=8, charted=True)
    yield Row("Five fields with a string", "ns", s["five"], s["peer_five"], target=8, charted=True)
    yield Row("One integer, `--clock monotonic`", "ns", s["exact"], s["peer_one"])
    if "counter" in s:
        yield Row("One integer", "ns", s["one"], s["counter"], "`rdtsc`")
    if "tracy" in s:
        yield Row("Five fields with a string", "ns", s["five"], s["tracy"], "Tracy message", 1)


def formats(tracers):
    ours = tracers.recorder
    s = take_turns(3 * tracers.rounds, flat=timed(ours, "five"), nested=timed(ours, "nested"),
                   marker=timed(ours, "marker"),
                   tracef=timed(tracers.peer, "tracef", Channel(events="lttng_ust_tracef:*")))
    yield Row("Five fields in a struct", "ns", s["nested"], s["flat"], "ours, flat", 1 / 1.1)
    yield Row("Marker of three values", "ns", s["marker"], s["flat"], "ours, five fields", 1 / 1.2)
    yield Row("Marker of three values", "ns", s["marker"], s["tracef"], "LTTng-UST `tracef`", 8)


def choices(tracers):
    """Ordinary choices, each beside the same event without it."""
    ours = tracers.recorder
    named = Channel(contexts=("vpid", "vtid", "procname"))
    s = take_turns(
        2 * tracers.rounds, one=timed(ours, "one"), named=timed(ours, "one", named),
        reordered=timed(ours, "one", Channel(contexts=("vtid", "vpid"))),
        five=timed(ours, "five"), five_named=timed(ours, "five", named),
        late=timed(ours, "late"), filtered=timed(ours, "late", Channel(filter="id >= 0")))
    yield Row("One integer, with `procname`", "ns", s["named"], s["one"], "ours, without", 1 / 1.15)
    yield Row("Five fields, with `procname`", "ns", s["five_named"], s["five"], "ours, without",
              1 / 1.15)
    yield Row("One integer, `vtid` before `vpid`", "ns", s["reordered"], s["one"], "ours, in order")
    yield Row("Passing a filter on a field after a string", "ns", s["filtered"], s["late"],
              "ours, no filter")


def under_the_daemon(tracers):
    ours, peer = tracers.daemon, tracers.peer
    no_rseq = [program("tests/system/inspect/without-rseq.c", libs=())]
    s = take_turns(
        2 * tracers.rounds, clock=untraced(tracers, ours, "gettime"), one=timed(ours, "one"),
        peer_one=timed(peer, "one"), prebuilt=timed(ours, "one", built_on=peer),
        portable=timed(ours, "one", wrapper=no_rseq),
        peer_portable=timed(peer, "one", wrapper=no_rseq),
        twice=timed(ours, "one", Channel(has_twin=True)))
    s |= take_turns(tracers.rounds, five=timed(ours, "five"), peer_five=timed(peer, "five"),
                    prebuilt_five=timed(ours, "five", built_on=peer))
    clock = "`clock_gettime`"
    yield Row("One integer, lttng-sessiond", "ns", s["one"], s["peer_one"], target=4.2,
              charted=True)
    yield Row("One integer, lttng-sessiond", "ns", s["one"], s["clock"], clock, 1 / 1.2)
    yield Row("One integer, prebuilt provider", "ns", s["prebuilt"], s["peer_one"], target=3.5,
              charted=True)
    yield Row("One integer, prebuilt provider", "ns", s["prebuilt"], s["clock"], clock, 1 / 1.5)
    yield Row("One integer, rseq forbidden", "ns", s["portable"], s["peer_portable"], target=2)
    yield Row("One integer, in two channels", "ns", s["twice"], s["one"], "ours, in one")
    yield Row("Five fields, lttng-sessiond", "ns", s["five"], s["peer_five"], charted=True)
    yield Row("Five fields, prebuilt provider", "ns", s["prebuilt_five"], s["peer_five"])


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
    yield Row("One integer, rejected by a filter", "ns", s["ours"], s["peer"], target=3,
              charted=True)
    yield Row("Five fields, rejected by a filter", "ns", s["five"], s["peer_five"], target=3)
    yield Row("Disabled", "ns", s["off"], s["peer_off"], target=1)


def latency(tracers):
    s = take_turns(tracers.rounds, ours=timed(tracers.recorder, "one", mode="latency"),
                   peer=timed(tracers.peer, "one", mode="latency"))
    yield Row("99.9th percentile", "ns", s["ours"], s["peer"], target=2)


def threads(tracers):
    counts = (1, 2, 64)
    s = take_turns(tracers.rounds, **{
        f"n{n}": timed(tracers.recorder, "one", mode=str(n), batch=2_000_000) for n in counts})
    for n in counts[1:]:
        yield Row(f"{n} threads", "ns", s[f"n{n}"], s["n1"], "ours, one thread", 1 / 1.15)


def sustained_rate(tracers):
    """From the program's start until the last byte is in the file, with writers that block."""
    count = 30_000_000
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
    yield Row("Sustained to a file", "M/s", s["ours"], s["peer"], target=7, more_is_better=True)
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
    yield Row("Key-value server", "M/s", s["ours"], s["peer"], more_is_better=True)
    yield Row("Key-value server", "M/s", s["ours"], s["none"], "untraced", more_is_better=True)
