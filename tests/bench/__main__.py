"""./dev bench: measures this tracer beside others, in one run."""
import argparse
import contextlib
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

from tests.bench import attaching, calls, events, footprint, manual, reading, shipped, tools
from tests.bench.results import HEADER_WITH_TARGET
from tests.bench.tracers import Tracers
from tests.support.build import BUILD, tracing_variables

# Each has a place for its table in doc/performance.md. See manual.py.
SECTIONS = {
    "events": events.costs,
    "choices": events.choices,
    "idle": events.unrecorded,
    "daemon": events.under_the_daemon,
    "latency": events.latency,
    "threads": events.threads,
    "rate": events.sustained_rate,
    "store": events.store,
    "probes": tools.probes,
    "attach": attaching.pause,
    "copied": shipped.costs,
    "start": footprint.start,
    "many": footprint.many_tracepoints,
    "size": footprint.size,
    "readers": reading.readers,
    "trees": calls.trees,
    "live": reading.live,
    "trigger": reading.trigger,
}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION",
                        help=f"{', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=3, metavar="N",
                        help="turns that each side takes; short ones take more (default: 3)")
    parser.add_argument("--update-docs", action="store_true",
                        help="put the figures into doc/performance.md, its chart and the README")
    arguments = parser.parse_args()
    for name in set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section '{name}'; there are: {', '.join(SECTIONS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    arguments.sections = arguments.sections or list(SECTIONS)
    if arguments.update_docs and (problem := manual.obstacle(arguments.sections, SECTIONS)):
        parser.error(problem)
    return arguments


def measure(name, tracers):
    """Prints a section's rows and returns them, or None if it failed."""
    started, rows = time.monotonic(), []
    print(f"\n{name}\n\n{HEADER_WITH_TARGET}", flush=True)
    try:
        for row in SECTIONS[name](tracers):
            print(row.with_target(), flush=True)
            rows.append(row)
    except Exception:  # The other sections' minutes are still worth having.
        traceback.print_exc()
        return None
    print(f"\n{name} took {time.monotonic() - started:.0f} s", flush=True)
    return rows


def main():
    arguments = parse_arguments()
    for name in tracing_variables():
        del os.environ[name]
    print(f"{manual.machine()} The load is {os.getloadavg()[0]:.1f}.\n"
          "Each cell is a median, with the quartiles.")
    measured = {}
    with tempfile.TemporaryDirectory(dir=BUILD) as folder, contextlib.ExitStack() as stack:
        os.chdir(folder)
        tracers = Tracers(Path(folder), stack, arguments.rounds)
        for name in arguments.sections:
            if rows := measure(name, tracers):
                measured[name] = rows
                if arguments.update_docs:
                    manual.update(measured)
    failed = [name for name in arguments.sections if name not in measured]
    missed = [row.title for rows in measured.values() for row in rows if row.is_missed]
    if missed:
        print("\nThese missed their targets:", *missed, sep="\n  ")
    if failed:
        sys.exit(f"\nThese sections failed: {', '.join(failed)}")
    print("\nEvery timed event was found in its trace.")


main()
