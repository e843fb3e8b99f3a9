"""The readers beside babeltrace2 and uftrace, the live view, and triggers."""
import json
import re
import shutil
import subprocess
import time
from pathlib import Path

from tests.bench.results import Row, Samples, take_turns
from tests.support.build import CLI, program, run
from tests.support.trace import record

EVENTS = 10_000_000
COUNT = ("-c", "sink.utils.counter", "-p", "step=+0")


def cost(*command):
    """Seconds, and the peak of memory in MiB."""
    start = time.monotonic()
    subprocess.run(["time", "-f", "%M", "-o", "peak", *command], stdout=subprocess.DEVNULL,
                   check=True)
    return time.monotonic() - start, int(Path("peak").read_text()) / 1024


def measured(rounds, *command):
    seconds, mebibytes = zip(*(cost(*command) for _ in range(rounds)))
    return Samples(list(seconds)), Samples(list(mebibytes))


def record_calls(events, output):
    binary = program("tests/bench/programs/probed.c", libs=())
    return record(binary, events // 2, 1, options=("--blocking", "--probe", "work@both"),
                  output=output)[0]


def last_millisecond(path, events):
    """The command that shows it."""
    summary = json.loads(run(CLI, "stats", "--json", path).stdout)
    assert summary["count"] == events and summary["spans"][0]["count"] == events // 2
    command = (CLI, "view", path, "--from", f"{summary['duration_ns'] - 10**6}ns")
    assert run(*command).stdout.count("\n") > 1
    return command


def growth(small, events):
    """Ten times the events. `small` has the costs of the smaller trace."""
    path = record_calls(10 * events, "large")
    for name, (seconds, memory) in small.items():
        large_seconds, large_memory = measured(1, CLI, name, path)
        yield Row(f"`{name}`, 100 million events", "s", large_seconds, seconds,
                  "ours, 10 million", 1 / 12)
        yield Row(f"Memory of `{name}`, 100 million events", "MiB", large_memory, memory,
                  "ours, 10 million", 1 / 1.1)
    shutil.rmtree(path)


def with_types(count):
    """A small trace whose metadata declares that many more types, in pairs that make spans."""
    path = record_calls(2, f"types{count}")
    text = (path / "metadata").read_text()
    block = text[text.rindex("event {"):]
    first_id = int(re.search(r"\bid = (\d+)", block)[1]) + 1
    with open(path / "metadata", "a") as metadata:
        for n in range(count):
            named = re.sub(r'name = ".*?"', f'name = "a:f{n // 2}_{("begin", "end")[n % 2]}"',
                           block, 1)
            metadata.write(re.sub(r"\bid = \d+", f"id = {first_id + n}", named, 1))
    return path


def readers(tracers):
    rounds = min(tracers.rounds, 3)
    path = record_calls(EVENTS, "calls")
    ours = {name: measured(rounds, CLI, name, path) for name in ("stats", "view")}
    seek, seek_memory = measured(3 * rounds, *last_millisecond(path, EVENTS))
    count, text = measured(1, "babeltrace2", path, *COUNT), measured(1, "babeltrace2", path)
    shutil.rmtree(path)
    run("uftrace", "record", "--no-libcall", "-P", "work",
        program("tests/bench/programs/probed.c", libs=()), EVENTS // 2, 1)
    report = measured(1, "uftrace", "report")
    shutil.rmtree("uftrace.data")
    yield Row("`stats`, 10 million events", "s", ours["stats"][0], count[0],
              "babeltrace2's count", 10)
    yield Row("`stats`, 5 million calls", "s", ours["stats"][0], report[0], "`uftrace report`", 3)
    yield Row("`view`, 10 million events", "s", ours["view"][0], text[0], "babeltrace2's text", 10)
    yield Row("`view` of the last millisecond", "ms",
              Samples([1000 * each for each in seek.values]), Samples([50]), "the most allowed", 1)
    peak = max(each.median for each in (ours["stats"][1], ours["view"][1], seek_memory))
    yield Row("Most memory of those three", "MiB", Samples([peak]), Samples([200]),
              "the most allowed", 1)
    yield from growth(ours, EVENTS)
    few, many = (measured(rounds, CLI, "stats", with_types(each))[0] for each in (6000, 60000))
    yield Row("`stats`, 60,000 event types", "s", many, few, "ours, 6,000", 1 / 12)


def jobs():
    return program("tests/bench/programs/jobs.c")


def longest_delay_ms(viewer, count):
    """From each event to the arrival of its line. The first tenth may have waited for the start."""
    delays = [time.monotonic_ns() - int(line.split()[-1]) for line in viewer.stdout]
    assert len(delays) == count and viewer.wait() == 0
    return [max(delays[count // 10:]) / 1e6]


def live(tracers):
    count = 150
    dripping = ("--", jobs(), "drip", str(count))

    def printing():
        with subprocess.Popen([CLI, "record", "-q", "--live", *dripping],
                              stdout=subprocess.PIPE) as viewer:
            return longest_delay_ms(viewer, count)

    def following():
        shutil.rmtree("followed", ignore_errors=True)
        with (subprocess.Popen([CLI, "record", "-q", "-o", "followed", *dripping]),
              subprocess.Popen([CLI, "view", "--follow", "followed"],
                               stdout=subprocess.PIPE) as viewer):
            return longest_delay_ms(viewer, count)

    s = take_turns(min(tracers.rounds, 3), printing=printing, following=following)
    for title, name in (("`record --live`", "printing"), ("`view --follow`", "following")):
        yield Row(f"Longest delay of {title}", "ms", s[name], Samples([200]), "the most allowed", 1)


def trigger(tracers):
    events = 4 * EVENTS

    def rate():
        start = time.monotonic()
        path, result = record(jobs(), "flood", events // 2, output="triggered", options=(
            "--blocking", "--strict", "--trigger", "bench:job > 10s", "--window", "1ms"))
        seconds = time.monotonic() - start
        assert re.search(rf"\b{events:,} events were outside", result.stderr)
        shutil.rmtree(path)
        return [events / seconds / 1e6]

    yield Row("Rate that a trigger keeps up with", "M events/s",
              take_turns(min(tracers.rounds, 3), ours=rate)["ours"], Samples([20]),
              "the least allowed", 1, more_is_better=True)
