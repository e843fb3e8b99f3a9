"""Every span that is reported is a true one, and none outside the gaps is left out."""
import csv
import math
import os
import re
import struct
from pathlib import Path

import pytest

from tests.support import trace
from tests.support.build import program, run
from tests.support.reading import cli, stats

HEADER = struct.Struct("<32x5Q")
WARNING = re.compile(r"discarded .* between \[(\d+)\.(\d+)\] and \[(\d+)\.(\d+)\]")
SMALL = ("--subbuf-size", "4k", "--num-subbuf", "4")
MODES = {"whole": (("--blocking",), 0), "lossy": (SMALL, 400),
         "snapshot": (("--snapshot", "--subbuf-size", "16k", "--num-subbuf", "4"), 0)}


def packets(path):
    """(offset, begin, end, sequence number) of each packet, with times on the trace's clock."""
    data, offset = path.read_bytes(), 0
    while offset < len(data):
        begin, end, _, bits, seq = HEADER.unpack_from(data, offset)
        yield offset, begin, end, seq
        offset += bits // 8


def clock_offset(folder):
    text = (folder / "metadata").read_text(errors="replace")
    assert "freq = 1000000000;" in text
    return sum(scale * int(number) for key, scale in (("offset_s", 10**9), ("offset", 1))
               for number in re.findall(rf"\b{key} = (-?\d+);", text))


def gaps_of(folder):
    """What babeltrace2 warns of, and all before a stream that has lost its first packets."""
    warnings = run("babeltrace2", "--clock-seconds", folder).stderr
    gaps = [(int(a + b), int(c + d)) for a, b, c, d in WARNING.findall(warnings)]
    firsts = [next(packets(path)) for path in folder.glob("channel*") if path.stat().st_size]
    return gaps + [(0, begin + clock_offset(folder)) for _, begin, _, seq in firsts if seq]


def check(folder, gaps):
    """Returns how many spans lie outside the gaps."""
    times = {}, {}
    for event in trace.read(folder, lossy=True):
        for side, names in enumerate([("b",), ("e", "retval")]):
            times[side].update({event[n]: event.time_ns for n in names if n in event.fields})
    cli("export", folder, "--spans", "-o", "spans.csv")
    reported = set()
    for row in csv.DictReader(open("spans.csv", newline="")):
        serial = int(row["b"])
        assert serial == int(row["e"] or row["retval"]), row
        assert int(row["duration_ns"]) == max(0, times[1][serial] - times[0][serial])
        assert not any(times[0][serial] < end and begin < times[1][serial] for begin, end in gaps)
        reported.add(serial)
    due = {serial for serial in times[0].keys() & times[1].keys()
           if not any(times[0][serial] <= end and begin <= times[1][serial] for begin, end in gaps)}
    assert due <= reported
    summary = stats(folder)
    assert sum(2 * row["count"] + row["unpaired"] for row in summary["spans"].values()) == len(
        times[0]) + len(times[1])
    assert summary["is_complete"] == (not gaps)
    return len(due)


def record(seed, options, *arguments, output="trace"):
    return trace.record(program("tests/system/read/spans.c"), seed, *arguments, output=output,
                        options=("-e", "app,probe", "--probe", "descend(long b)@both", "--clock",
                                 "monotonic", *options))[0]


@pytest.mark.campaign
@pytest.mark.parametrize("mode", MODES)
def test_reported_spans_are_true_and_complete(mode, rounds):
    options, pause_period = MODES[mode]
    due = gap_count = 0
    for seed in range(rounds(2, 40)):
        steps = 3000 if mode == "snapshot" else 600
        folder = record(seed, options, steps, pause_period, output=f"trace{seed}")
        gaps = gaps_of(folder)
        due += check(folder, gaps)
        gap_count += len(gaps)
    assert due > 50 and bool(gap_count) == (mode != "whole")


def test_nothing_pairs_past_the_end_of_a_stream_that_was_cut():
    folder = record(1, ("--blocking", *SMALL), 400)
    stream = max(folder.glob("channel*"), key=lambda path: path.stat().st_size)
    listed = list(packets(stream))
    os.truncate(stream, listed[len(listed) // 2][0] + 100)
    cli("recover", folder)
    assert check(folder, [(listed[len(listed) // 2 - 1][2] + clock_offset(folder), math.inf)])
    assert "none lost" not in cli("stats", folder).stdout


def test_a_daemons_trace_that_dropped_its_oldest_files_is_incomplete(sessiond):
    folder = sessiond.start_session("app:*", contexts=("vpid", "vtid"), channel=(
        "--subbuf-size=16k", "--num-subbuf=64", "--tracefile-size=16k", "--tracefile-count=2"))
    sessiond.run(program("tests/system/read/spans.c"), 1, 3000)
    sessiond.lttng("destroy")
    cli("export", folder, "--spans", "-o", "spans.csv")
    rows = list(csv.DictReader(Path("spans.csv").open(newline="")))
    assert rows and all(row["b"] == row["e"] for row in rows)
    text = cli("stats", folder).stdout
    assert "none lost" not in text and "overwritten or removed" in text
