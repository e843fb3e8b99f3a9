"""What a library pays for markers from the copied header."""
from tests.bench.events import timed, untraced
from tests.bench.footprint import TIME, column, launches, write
from tests.bench.results import Row, take_turns
from tests.bench.tracers import Tracer
from tests.support.build import BUILD, program

COPIED = (f"-I{BUILD}",)


class Copied(Tracer):
    """Builds a program of one marker, with no library."""

    def compile(self, *sources, flags=(), libs=None):
        return super().compile("copied.c", flags=COPIED, libs=())


def start_up(tracers, *flags):
    markers = "".join(f'lttng_ust_marker(lib, m{n}, "v=%d", {n});\n' for n in range(100))
    source = write("markers.c", f'#include "lttng-marker.h"\nvoid fire_all(void) {{\n{markers}}}\n')
    binary = program("tests/bench/programs/started.c", source, flags=(*COPIED, *flags), libs=())
    return launches(lambda command: tracers.alone(tracers.recorder, *command), binary, 100)


def costs(tracers):
    ours, copy = tracers.recorder, Copied()
    s = take_turns(2 * tracers.rounds, copied=timed(ours, "marker", built_on=copy),
                   linked=timed(ours, "marker"))
    s |= take_turns(10 * tracers.rounds, off=untraced(tracers, copy, "marker", 5_000_000),
                    tracepoint=untraced(tracers, ours, "one", 5_000_000))
    s |= take_turns(2 * tracers.rounds, start=start_up(tracers),
                    bare=start_up(tracers, "-DLTTNG_UST_DISABLE"))
    yield Row("Copied header, disabled", "ns", s["off"], s["tracepoint"], "ours, a tracepoint",
              1 / 1.1)
    yield Row("Copied header, enabled", "ns", s["copied"], s["linked"], "ours, a linked marker",
              1 / 1.1)
    yield Row("Copied header, start-up with 100 markers", "ms", column(s["start"], TIME),
              column(s["bare"], TIME), "compiled out")
