"""What an event costs the program that emits it."""
import os
import time
from dataclasses import replace
from pathlib import Path

from tests.bench.results import Row, take_turns
from tests.bench.tracers import Channel
from tests.support.build import program

BATCH = 200_000
TIMED_BATCHES = 2
# Enough to go round the ring once, so that no timed event meets a page for the first time.
WARM_BATCHES = 3
DEFAULT = Channel()
TSC = Channel(clock="tsc")


def numbers(output):
    return [float(word) for word in output.split()]


def timed(tracer, kind, channel=DEFAULT, mode="1", batch=BATCH, built_on=None, recorded=True):
    binary = (built_on or tracer).compile("events.c", "provider.c")
    batches = WARM_BATCHES + TIMED_BATCHES
    pin = ["taskset", "-c", max(os.sched_getaffinity(0))] if mode in ("1", "latency") else []
    return lambda: numbers(tracer.trace(
        [*pin, binary, kind, batch, batches, mode], channel, batch * batches if recorded else 0)
    )[WARM_BATCHES:]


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
    three = Channel(contexts=("vpid", "vtid", "pthread_id"))
    s = take_turns(
        3 * tracers.rounds, clock=untraced(tracers, ours, "gettime"),
        one=timed(ours, "one"), peer_one=timed(peer, "one"),
        five=timed(ours, "five"), peer_five=timed(peer, "five"),
        three=timed(ours, "five", three), peer_three=timed(peer, "five", three),
        **({"counter": untraced(tracers, ours, "rdtsc"), "one_tsc": timed(ours, "one", TSC),
            "five_tsc": timed(ours, "five", TSC), **tracy(tracers)} if tracers.has_tsc else {}))
    yield Row("One integer", "ns", s["one"], s["peer_one"], target=3, charted=True)
    yield Row("One integer", "ns", s["one"], s["clock"], "`clock_gettime`", 1 / 1.3)
    yield Row("Five fields with a string", "ns", s["five"], s["peer_five"], target=3.6,
              charted=True)
    yield Row("The same, with `pthread_id` too", "ns", s["three"], s["peer_three"], target=4.2)
    if tracers.has_tsc:
        yield Row("One integer, TSC", "ns", s["one_tsc"], s["peer_one"], target=7, charted=True)
        yield Row("One integer, TSC", "ns", s["one_tsc"], s["counter"], "`rdtsc`", 1 / 1.4)
        yield Row("Five fields, TSC", "ns", s["five_tsc"], s["peer_five"], target=7, charted=True)
    if "tracy" in s:
        yield Row("Five fields, TSC", "ns", s["five_tsc"], s["tracy"], "Tracy message", 1)


def formats(tracers):
    ours = tracers.recorder
    s = take_turns(3 * tracers.rounds, flat=timed(ours, "five"), nested=timed(ours, "nested"),
                   marker=timed(ours, "marker"),
                   tracef=timed(tracers.peer, "tracef", Channel(events="lttng_ust_tracef:*")))
    yield Row("Five fields in a struct", "ns", s["nested"], s["flat"], "ours, flat", 1 / 1.1)
    yield Row("Marker of three values", "ns", s["marker"], s["tracef"], "LTTng-UST `tracef`", 8)


def under_the_daemon(tracers):
    ours, peer = tracers.daemon, tracers.peer
    for kind, title in (("one", "One integer"), ("five", "Five fields")):
        s = take_turns(3 * tracers.rounds, ours=timed(ours, kind), peer=timed(peer, kind),
                       prebuilt=timed(ours, kind, built_on=peer))
        yield Row(f"{title}, lttng-sessiond", "ns", s["ours"], s["peer"], target=2.5, charted=True)
        yield Row(f"{title}, prebuilt provider", "ns", s["prebuilt"], s["peer"], target=2,
                  charted=True)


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
    def rate(tracer, channel, count):
        command = [tracer.compile("events.c", "provider.c"), "one", count, 1]

        def measure():
            started = time.monotonic()
            tracer.trace(command, channel, count)
            return [count / (tracer.finished - started) / 1e6]
        return measure

    s = take_turns(min(tracers.rounds, 3), ours=rate(tracers.recorder, DEFAULT, 30_000_000),
                   peer=rate(tracers.peer, DEFAULT, 30_000_000),
                   **({"tsc": rate(tracers.recorder, TSC, 30_000_000)} if tracers.has_tsc else {}))
    yield Row("Sustained to a file", "M/s", s["ours"], s["peer"], target=4, more_is_better=True)
    if tracers.has_tsc:
        yield Row("Sustained to a file, TSC", "M/s", s["tsc"], s["peer"], target=4,
                  more_is_better=True)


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
