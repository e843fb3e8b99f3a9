"""./dev bench: measures this tracer beside others, in one run."""
import argparse
import contextlib
import os
import platform
import re
import tempfile
from pathlib import Path

from tests.bench import attaching, chart, events, footprint, shipped, tools
from tests.bench.results import HEADER
from tests.bench.tracers import Tracers
from tests.support.build import BUILD, tracing_variables

SECTIONS = {
    "events": events.costs, "formats": events.formats, "choices": events.choices,
    "daemon": events.under_the_daemon, "idle": events.unrecorded, "latency": events.latency,
    "threads": events.threads, "rate": events.sustained_rate, "store": events.store,
    "start": footprint.start, "many": footprint.many_tracepoints, "size": footprint.size,
    "copied": shipped.costs, "attach": attaching.pause, "probes": tools.probes,
    "readers": tools.readers}


def machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (f"{model[1] if model else platform.machine()}, {os.cpu_count()} CPUs, "
            f"load {os.getloadavg()[0]:.1f}")


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--rounds", type=int, default=5,
                        help="turns that each side takes; short ones are taken thrice as often")
    arguments = parser.parse_args()
    for name in set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section '{name}'; there are: {', '.join(SECTIONS)}")
    for name in tracing_variables():
        del os.environ[name]

    print(f"{machine()}. Medians, with the quartiles.\n\n{HEADER}", flush=True)
    rows = []
    with tempfile.TemporaryDirectory(dir=BUILD) as folder, contextlib.ExitStack() as stack:
        os.chdir(folder)
        tracers = Tracers(Path(folder), stack, arguments.rounds)
        for name in arguments.sections or SECTIONS:
            for row in SECTIONS[name](tracers):
                print(row, flush=True)
                rows.append(row)
    print("\nEvery timed event was found in its trace.")
    if any(row.charted for row in rows):
        (BUILD / "benchmark.svg").write_text(chart.draw([row for row in rows if row.charted]))
        print("The chart is build/benchmark.svg.")


main()
