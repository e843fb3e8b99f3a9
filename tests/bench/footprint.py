"""What the tracer adds to a program: start-up time, memory, code, and compile time."""
import resource

from tests.bench.results import Row, Samples, take_turns
from tests.bench.tracers import Channel
from tests.support.build import BUILD, program, run

GENERATED = BUILD / "generated"
TIME, RESIDENT, PRIVATE = range(3)


def write(name, text):
    GENERATED.mkdir(exist_ok=True)
    path = GENERATED / name
    if not path.exists() or path.read_text() != text:
        path.write_text(text)
    return path


def provider(name, count, fields=1):
    """A source file that defines `count` events and, unless NO_CALLS, a function to emit each."""
    body = "".join(f"lttng_ust_field_integer(int, f{n}, v) " for n in range(fields))
    write(f"{name}.h", "\n".join([
        "#undef LTTNG_UST_TRACEPOINT_PROVIDER", f"#define LTTNG_UST_TRACEPOINT_PROVIDER {name}",
        "#undef LTTNG_UST_TRACEPOINT_INCLUDE", f'#define LTTNG_UST_TRACEPOINT_INCLUDE "{name}.h"',
        "#if !defined(GUARD) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)", "#define GUARD",
        "#include <lttng/tracepoint.h>",
        *(f"LTTNG_UST_TRACEPOINT_EVENT({name}, e{n}, LTTNG_UST_TP_ARGS(int, v), "
          f"LTTNG_UST_TP_FIELDS({body}))" for n in range(count)),
        "#endif", "#include <lttng/tracepoint-event.h>\n"]))
    calls = "".join(f"lttng_ust_tracepoint({name}, e{n}, {n});\n" for n in range(count))
    return write(f"{name}.c", "#define LTTNG_UST_TRACEPOINT_CREATE_PROBES\n"
                 f'#define LTTNG_UST_TRACEPOINT_DEFINE\n#include "{name}.h"\n'
                 f"#ifndef NO_CALLS\nvoid fire_{name}(void) {{\n{calls}}}\n#endif\n")


def with_tracepoints(tracer, total):
    """A program with providers of 100 events. One object is renamed, to spare compiling each."""
    model = tracer.compile(provider("gen000", 100), flags=("-c", "-O0", "-g0"), libs=())
    folder = model.parent / str(total)
    folder.mkdir(exist_ok=True)
    names = [f"gen{n:03}" for n in range(total // 100)]
    for name in names:
        (folder / f"{name}.o").write_bytes(model.read_bytes().replace(b"gen000", name.encode()))
    fire = write(f"fire{total}.c", "".join(f"void fire_{name}(void);\n" for name in names) +
                 f"void fire_all(void) {{ {''.join(f'fire_{name}();' for name in names)} }}\n")
    return tracer.compile("started.c", fire, *(folder / f"{name}.o" for name in names))


def launches(run_command, binary, times):
    """Gives a measure whose samples are (ms, resident kB, private kB)."""
    launch = program("tests/bench/programs/launch.c", libs=())

    def measure():
        lines = map(str.split, run_command([launch, times, binary]).splitlines())
        return [(int(ns) / 1e6, int(resident), int(private)) for ns, resident, private in lines]
    return measure


def column(samples, idx):
    return Samples([values[idx] for values in samples.values])


def start(tracers):
    def alone(tracer, binary):
        return launches(lambda command: tracers.alone(tracer, *command), binary, 40)

    bare = program("tests/bench/programs/started.c", libs=())
    ours, peer = (t.compile("started.c", "provider.c") for t in (tracers.recorder, tracers.peer))
    s = take_turns(
        tracers.rounds, bare=alone(tracers.recorder, bare),
        ours=alone(tracers.recorder, ours), peer=alone(tracers.peer, peer),
        recorded=launches(lambda command: tracers.recorder.trace(command, Channel(), 0), ours, 5),
        in_session=launches(lambda command: tracers.peer.trace(command, Channel(), 0), peer, 5))

    def added(name, idx):
        return column(s[name], idx).minus(column(s["bare"], idx))

    yield Row("Added to start-up, no daemon", "ms", added("ours", TIME), added("peer", TIME),
              target=4)
    yield Row("Added resident memory, no daemon", "kB", added("ours", RESIDENT),
              added("peer", RESIDENT), target=2)
    yield Row("Added private memory, recording", "kB", added("recorded", PRIVATE),
              added("in_session", PRIVATE))


def many_tracepoints(tracers):
    def enabled(tracer, total):
        measure = launches(lambda command: tracer.trace(command, Channel(events="gen*"), total),
                           with_tracepoints(tracer, total), 1)
        return lambda: [values[TIME] for values in measure()]

    s = take_turns(tracers.rounds, ours=enabled(tracers.recorder, 10_000),
                   peer=enabled(tracers.peer, 10_000), daemon=enabled(tracers.daemon, 10_000),
                   most=enabled(tracers.recorder, 60_000))
    yield Row("Start-up, 10,000 tracepoints", "ms", s["ours"], s["peer"], target=10)
    yield Row("Start-up, 10,000 under `lttng-sessiond`", "ms", s["daemon"], s["peer"], target=1)
    yield Row("Start-up, 60,000 tracepoints", "ms", s["most"],
              Samples([6 * value for value in s["ours"].values]), "ours, 6 × 10,000")


def size(tracers):
    source = provider("sized", 1000, fields=3)

    def compiled(tracer, *flags):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run("gcc", "-O2", "-fPIC", "-shared", f"-I{tracer.include}", f"-I{GENERATED}", *flags,
            source, "-o", "sized.so", timeout=900)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return (Samples([sum(after[:2]) - sum(before[:2])]),
                Samples([int(run("size", "sized.so").stdout.split()[9]) / 1000]))

    ours, peer = (compiled(tracer, "-DNO_CALLS") for tracer in (tracers.recorder, tracers.peer))
    yield Row("Compiling a provider of 1,000 events", "s", ours[0], peer[0], target=2)
    yield Row("Code and data of a tracepoint", "bytes", ours[1], peer[1], target=2)
    ours, peer = (compiled(tracer) for tracer in (tracers.recorder, tracers.peer))
    yield Row("Code and data, with one call site", "bytes", ours[1], peer[1], target=2)
