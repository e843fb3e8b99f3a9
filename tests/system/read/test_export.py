"""`lttng-ust export`, mostly on traces written by hand."""
import csv
import math
import random
import struct
from pathlib import Path

import pytest

from tests.support.build import program
from tests.support.reading import EPOCH_NS, Trace, cli, strict_json
from tests.support.trace import record


def timeline(trace, *words):
    cli("export", trace.write(), "-o", "out.json", *words)
    return strict_json(Path("out.json").read_text())["traceEvents"]


def table(trace, *words):
    cli("export", trace.write(), "-o", "out.csv", *words)
    with open("out.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def calls():
    trace = Trace().declare("app:note", s="string")
    for name in "fg":
        trace.declare(f"app:{name}_entry", n="s32").declare(f"app:{name}_return", retval="s32")
    return trace


def test_spans_are_slices_and_other_events_instants():
    trace = calls().add(1000, "app:f_entry", 1).add(1500, "app:note", "hi")
    trace.add(3001, "app:f_return", 2).add(4000, "app:g_return", 3).add(5000, "app:g_entry", 4)
    ids = {"pid": 10, "tid": 11}
    assert [item for item in timeline(trace) if item["ph"] != "M"] == [
        {"ph": "i", "name": "app:note", **ids, "ts": 0.5, "s": "t", "args": {"s": "hi"}},
        {"ph": "X", "name": "app:f", **ids, "ts": 0, "dur": 2.001,
         "args": {"n": 1, "(end)": {"retval": 2}}},
        {"ph": "i", "name": "app:g_return", **ids, "ts": 3, "s": "t", "args": {"retval": 3}},
        {"ph": "i", "name": "app:g_entry", **ids, "ts": 4, "s": "t", "args": {"n": 4}}]


def test_slices_of_a_thread_always_nest_and_no_span_is_dropped():
    generator = random.Random(1)
    trace, open_ids = Trace().declare("q:push", id="s32").declare("q:pop", id="s32"), []
    for time in range(600):
        tid = generator.choice([11, 12])
        if open_ids and generator.random() < 0.55:
            trace.add(time * 1000, "q:pop", open_ids.pop(generator.randrange(len(open_ids))),
                      tid=tid)
        else:
            open_ids.append(time)
            trace.add(time * 1000, "q:push", time, tid=tid)
    items = timeline(trace, "--span", "q:push,q:pop,id")
    phases = [item["ph"] for item in items]
    assert phases.count("b") == phases.count("e") > 0 and phases.count("i") == len(open_ids)
    assert 2 * (phases.count("X") + phases.count("b")) + len(open_ids) == 600
    slices = [(i["tid"], i["ts"], i["ts"] + i["dur"]) for i in items if i["ph"] == "X"]
    assert slices and not [(a, b) for a in slices for b in slices
                           if a[0] == b[0] and a[1] < b[1] < a[2] < b[2]]


@pytest.mark.parametrize("contexts, dumps, expected", [
    (("vpid", "vtid", "procname"), True, {"process": "main", 10: "main", 11: "worker"}),
    (("vpid", "vtid"), True, {"process": "dumped", 10: "dumped 10", 11: "dumped 11"}),
    (("vpid", "vtid"), False, {"process": "server", 10: "server 10", 11: "server 11"}),
])
def test_processes_and_threads_are_named(contexts, dumps, expected):
    trace = Trace(contexts).declare("app:tick")
    trace.declare("lttng_ust_statedump:procname", procname="string")
    trace.add(0, "app:tick", tid=10, procname="main").add(1, "app:tick", procname="worker")
    if dumps:
        trace.add(2, "lttng_ust_statedump:procname", "dumped", tid=10, procname="main")
    assert {item["tid"] if item["name"] == "thread_name" else "process": item["args"]["name"]
            for item in timeline(trace) if item["ph"] == "M"} == expected


def test_json_is_valid_for_any_bytes():
    generator = random.Random(2)
    trace = Trace(("vpid", "vtid", "procname")).declare("app:any", s="string", d="f64")
    for n in range(1000):
        string = generator.randbytes(n % 40).replace(b"\0", b'\\"')
        trace.add(n, "app:any", string, [math.nan, math.inf, 1e300][n % 3], tid=n, procname=string)
    trace.next_packet(lost=3).add(1000, "app:any", "", 0)
    names = [item["name"] for item in timeline(trace)]
    assert (names.count("app:any"), names.count("lttng_ust:lost")) == (1001, 1)


def test_csv_has_a_column_for_each_context_and_member():
    trace = Trace().declare("app:other").declare(
        "app:row", tsdl="struct { s32 _x; f64 _y; } _at; u8 _list[2]; s32 _vpid;")
    trace.declare("app:row", key="newer", extra="string")
    trace.add(0, "app:other").add(5, "app:row", raw=struct.pack("<idBBi", -1, 0.5, 1, 2, 3))
    rows = table(trace.add(6, "newer", "x"), "-e", "app:row")
    assert rows[0] == {"time_ns": str(EPOCH_NS + 5), "seconds": "0.000000005", "cpu_id": "0",
                       "$ctx.vpid": "10", "vtid": "11", "at.x": "-1", "at.y": "0.5",
                       "list": "[1, 2]", "vpid": "3", "extra": ""}
    assert (rows[1]["extra"], rows[1]["at.x"]) == ("x", "")


def test_no_csv_cell_is_a_formula():
    cells = {"=1+1": "'=1+1", "+1": "'+1", "-x": "'-x", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1",
             "\t=1": "\\t=1", "\r=1": "\\r=1", 'a,"b"\n=1': 'a,"b"\\n=1', "é": "é", "": ""}
    trace = Trace().declare("app:row", s="string", d="f64")
    for cell in cells:
        trace.add(0, "app:row", cell, -math.inf)
    assert [(row["s"], row["d"]) for row in table(trace)] == [(c, "'-inf") for c in cells.values()]


def test_csv_of_two_types_is_refused_and_spares_the_old_file():
    trace = calls().add(0, "app:f_entry", 1).add(1, "app:note", "").write()
    Path("out.csv").write_text("precious")
    result = cli("export", trace, "-o", "out.csv", check=False)
    assert result.returncode == 2 and "app:f_entry and app:note" in result.stderr
    assert [path.read_text() for path in Path().glob("out*")] == ["precious"]


def test_scoped_spans_are_slices_and_counters_are_graphs():
    Path("app.c").write_text("""#include <lttng/marker.h>
        int main(void) {
            lttng_ust_span(app, job, "id=%d", 7);
            { lttng_ust_span(app, step, ""); lttng_ust_counter(app, depth, -3); }
            lttng_ust_async_begin(app, order, 8, "");
            lttng_ust_async_begin(app, order, 9, "");
            lttng_ust_async_end(app, order, 8, "ok=%d", 1);
            lttng_ust_async_end(app, order, 9, "ok=%d", 0);
            lttng_ust_counter(app, load, 0.5);
        }""")
    folder, _ = record(program(Path("app.c").resolve()), options=("-e", "app"))
    items = [item for item in strict_json(cli("export", folder, "-o", "-").stdout)["traceEvents"]
             if item["ph"] != "M"]
    assert [(item["ph"], item["name"]) for item in items] == [
        ("C", "app:depth"), ("X", "app:step"), ("X", "app:order"), ("b", "app:order"),
        ("e", "app:order"), ("C", "app:load"), ("X", "app:job")]
    assert (items[0]["args"], items[5]["args"]) == ({"value": -3}, {"value": 0.5})
    assert items[3]["args"]["(end)"] == {"id": 9, "ok": 0} and items[6]["args"]["id"] == 7
