"""What markers record, and what `view` makes of it."""
import random
import re
import struct
from pathlib import Path

import pytest

from tests.support import trace
from tests.support.build import INCLUDE, TRACER_LIBS, program, run
from tests.support.reading import cli, strict_json, view, view_json
from tests.system.marker import formats

HERE = Path(__file__).parent


def generated(lines, header="lttng/marker.h"):
    Path("main.c").write_text(f"#include <{header}>\nint main(void) {{\n" + "\n".join(lines) + "}")
    run("gcc", "-w", "-fno-builtin", f"-I{INCLUDE}", f"-I{HERE}", "main.c", *TRACER_LIBS)
    return "./a.out"


def behaviour(*options):
    folder, result = trace.record(program(HERE / "behaviour.c"), options=options)
    return trace.read(folder), result


def as_viewed(printed):
    text = printed.decode(errors="backslashreplace")
    return text.replace("\t", "\\t").replace("\n", "\\n").replace("\0", "\\x00")


@pytest.mark.campaign
def test_view_equals_snprintf(rounds):
    for seed in range(rounds(1, 40)):
        generator = random.Random(seed)
        calls = [formats.call(generator) for _ in range(1000)]
        command = generated(['setlocale(LC_CTYPE, "C.UTF-8");',
                             *(f"BOTH({generator.randrange(140)}, {call});" for call in calls)],
                            header="compared.h")
        folder, result = trace.record(command, options=("-e", "random:*", "--blocking"),
                                      output=f"trace{seed}")
        for call, printed, line in zip(calls, result.stdout.splitlines(), view(folder),
                                       strict=True):
            assert line.partition("random:case")[2][2:] == as_viewed(bytes.fromhex(printed)), call


def test_fields_are_typed_and_can_be_filtered():
    events, _ = behaviour("-e", "net:accept", "--filter", 'fd > 3 && peer == "lo*" && took < 2.5')
    assert [event.fields for event in events] == [{"fd": 4, "peer": "local", "took": 2}]
    assert view("trace")[0].endswith("net:accept: fd 4 peer local took 2.000000 ms")


def test_a_disabled_marker_evaluates_nothing():
    assert run(program(HERE / "behaviour.c")).stdout == "0\n"
    assert behaviour("-x", "test:counted")[1].stdout == "0\n"


def test_an_enabled_marker_evaluates_once_keeps_errno_and_stops_at_its_precision():
    assert behaviour("-e", "test:*")[1].stdout == "1\n"
    assert [event["message"] for event in view_json("trace")] == [
        "n 1", "open: No such file or directory", "a=eee b=ee c=|", "e" * 1000]


def test_a_format_that_cannot_be_served_is_named_and_records_nothing():
    folder, result = trace.record(program(HERE / "unservable.c"), options=("-e", "test:*"))
    assert re.search(r"test:writes.*%n", result.stderr)
    assert [event.fields for event in trace.read(folder)] == [{"written": 7}]


def test_the_largest_formats_arrive_whole():
    many = "%lld " * 255 + "%s"
    long = "\\303\\251" * 2047 + "%d"
    command = generated([f'trace_mark(big, many, "{many}", {"-1LL, " * 255} "end");',
                         f'trace_mark(big, long, "{long}", 5);'])
    folder, _ = trace.record(command, options=("-e", "big:*"))
    assert [event["message"] for event in view_json(folder)] == ["-1 " * 255 + "end",
                                                                 "é" * 2047 + "5"]


def test_a_thousand_markers_span_both_ranges_of_ids():
    command = generated(f'trace_mark(many, m{n}, "v{n} %d s %s", {3 * n}, "{n}");'
                        for n in range(1000))
    folder, _ = trace.record(command, options=("-e", "many:*"))
    assert [(event.name, event.fields) for event in trace.read(folder)] == [
        (f"many:m{n}", {f"v{n}": 3 * n, "s": str(n)}) for n in range(1000)]
    assert [event["message"] for event in view_json(folder)] == [
        f"v{n} {3 * n} s {n}" for n in range(1000)]
    rows = map(strict_json, cli("list", "--json", folder).stdout.splitlines())
    assert sorted(row["id"] for row in rows) == list(range(8, 1008))


def test_an_event_of_one_integer_takes_eight_bytes():
    command = generated(['for (int n = 0; n < 1000; n++) trace_mark(a, b, "%d", 0x5a5a0000 + n);'])
    folder, _ = trace.record(command, options=("-e", "a:b", "-c", "none"))
    data = b"".join(path.read_bytes() for path in folder.glob("channel*"))
    offsets = [data.index(struct.pack("=i", 0x5a5a0000 + n)) for n in range(1000)]
    sizes = [after - before for before, after in zip(offsets, offsets[1:])]
    # A preemption may bring a heartbeat header, or a move to another CPU's file.
    assert sizes.count(8) > 980
