"""All of SQLite's functions under a real workload, beside uftrace."""
import json
import shutil
import time
from collections import Counter

from tests.bench.results import Row, take_turns
from tests.support.build import CLI, ROOT, program, run
from tests.support.trace import record

SCRIPT = (ROOT / "doc/examples/orders.sql").read_text().replace("i < 5000", "i < 15000")


def count_with_both():
    """Leaves both recordings. Returns the calls of each function, by our count and by uftrace's."""
    binary = program("tests/bench/programs/orders.c", libs=("-l:libsqlite3.a", "-lm"))
    record(binary, SCRIPT, options=("--blocking", "--probe", f"{binary}:*@both"), output="calls")
    run("uftrace", "record", "--no-libcall", "--no-sched", "-P", ".", "--", binary, SCRIPT)
    spans = json.loads(run(CLI, "stats", "calls", "--json").stdout)["spans"]
    theirs = Counter()
    for line in run("uftrace", "report", "-f", "call").stdout.splitlines()[2:]:
        count, name = line.split()
        theirs[name] += int(count)
    return {span["name"].removeprefix("probe:"): span["count"] for span in spans}, dict(theirs)


def trees(tracers):
    ours, theirs = count_with_both()
    assert len(theirs) > 500 and theirs.items() <= ours.items(), theirs.items() - ours.items()

    def timed(*command):
        def measure():
            start = time.perf_counter()
            run("sh", "-c", '"$@" >/dev/null', "-", *command)
            return [time.perf_counter() - start]
        return measure

    s = take_turns(tracers.rounds, tree=timed(CLI, "tree", "calls"),
                   graph=timed("uftrace", "graph"))
    shutil.rmtree("calls")
    shutil.rmtree("uftrace.data")
    yield Row("`tree` of all SQLite's functions", "s", s["tree"], s["graph"], "`uftrace graph`", 3)
