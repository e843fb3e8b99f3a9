"""`lttng-ust view` and `list`, on traces written by hand."""
import math
import os
import pty
import random
import struct
import subprocess
from pathlib import Path

import pytest

from tests.support.build import CLI, run
from tests.support.reading import EPOCH_NS, Trace, cli, view, view_json

SHAPE = """struct { s32 _x; string _label; } _origin; u32 __path_length;
           struct { s32 _x; } _path[__path_length]; enum : u8 { RED, GREEN } _colour; x32 _mask;"""


def shapes():
    trace = Trace().declare("geo:shape", tsdl=SHAPE)
    trace.add(0, "geo:shape", raw=struct.pack("<i3sIiiBi", 11, b"hi", 2, 4, 5, 1, -1))
    return trace.add(1, "geo:shape", raw=struct.pack("<i1sIBi", 12, b"", 0, 7, 255)).write()


def numbered():
    """Event n comes at n/10 s, from process 10 + n % 2, on CPU n % 3."""
    trace = Trace().declare("app:tick", n="s32").declare("app:tock", n="s32")
    trace.declare("other:tick", n="s32", word="string")
    for n in range(9):
        trace.add(n * 10**8, ["app:tick", "app:tock", "other:tick"][n // 3], n, f"w{n}",
                  pid=10 + n % 2, cpu=n % 3)
    return trace.write()


def test_structs_are_nested_and_an_empty_string_is_empty():
    trace = shapes()
    assert view(trace) == [
        '  0.000000000  server 10/11  geo:shape: origin={x=11, label="hi"} path=[{x=4}, {x=5}] '
        'colour=GREEN(1) mask=0xffffffff',
        '  0.000000001  server 10/11  geo:shape: origin={x=12, label=""} path=[] '
        'colour=7 mask=0xff']
    assert view_json(trace)[0] == {
        "time_ns": EPOCH_NS, "event": "geo:shape", "context": {"vpid": 10, "vtid": 11, "cpu_id": 0},
        "fields": {"origin": {"x": 11, "label": "hi"}, "path": [{"x": 4}, {"x": 5}],
                   "colour": {"label": "GREEN", "value": 1}, "mask": -1}}


def test_streams_and_traces_merge_in_time_order():
    generator = random.Random(1)
    traces = [Trace().declare("app:tick", n="s32") for _ in range(3)]
    for n in range(500):
        generator.choice(traces).add(n, "app:tick", n, cpu=generator.randrange(7))
    for i, trace in enumerate(traces):
        trace.write(f"all/ust/pid/{i}")
    assert [event["fields"]["n"] for event in view_json("all")] == list(range(500))


@pytest.mark.parametrize("words, expected", [
    (["-e", "app:tick"], [0, 1, 2]),
    (["-e", "app"], [0, 1, 2, 3, 4, 5]),
    (["-e", "*:tick", "-x", "app"], [6, 7, 8]),
    (["-e", "app:tock,other:*"], [3, 4, 5, 6, 7, 8]),
    (["--pid", "11"], [1, 3, 5, 7]),
    (["--from", "0.2", "--to", "400ms"], [2, 3, 4]),
    (["--from", "22:13:20.7"], [7, 8]),
    (["--to", "2023-11-14 22:13:20.1"], [0, 1]),
    (["--from", "1700000000.8"], [8]),
    (["--to", str(EPOCH_NS + 10**8)], [0, 1]),
    (["--filter", 'n == 1 || n > 7'], [1, 8]),
    (["--filter", 'word == "w*" && $ctx.vpid == 10'], [6, 8]),
    (["--filter", "$ctx.cpu_id == 2"], [2, 5, 8]),
])
def test_selection(words, expected, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    assert [event["fields"]["n"] for event in view_json(numbered(), *words)] == expected


@pytest.mark.parametrize("expression", ["origin.x == 11", "path[1].x == 5", "corners[1].x == 3"])
def test_filters_reach_flattened_members(expression):
    trace = Trace().declare("geo:flat", tsdl="s32 _origin_x; s32 _corners_1_x; "
                            "u8 __path_x_length; s32 _path_x[__path_x_length];")
    trace.add(0, "geo:flat", raw=struct.pack("<iiBii", 11, 3, 2, 4, 5))
    trace.add(1, "geo:flat", raw=struct.pack("<iiB", 12, 4, 0))
    assert [e["time_ns"] for e in view_json(trace.write(), "--filter", expression)] == [EPOCH_NS]


def test_filters_reach_nested_members():
    assert len(view(shapes(), "--filter", 'origin.label == "hi" && path[1].x == 5')) == 1


@pytest.mark.parametrize("style, second", [
    ("relative", "0.100000000"), ("delta", "+0.100000000"), ("epoch", "1700000000.100000000"),
    ("wall", "2023-11-14 22:13:20.100000000")])
def test_time_styles(style, second):
    assert view(numbered(), "--time", style, env={"TZ": "UTC"})[1].lstrip().startswith(second)


def test_calls_are_indented_within_their_thread():
    trace = Trace()
    for name in ("f_entry", "f_return", "g_entry", "g_exit", "note", "lone_entry"):
        trace.declare(f"p:{name}")
    for time, name in enumerate(["lone_entry", "f_entry", "g_entry", "note", "g_exit"]):
        trace.add(time * 1000, f"p:{name}")
    trace.add(5000, "p:note", tid=12).add(6000, "p:f_return")
    assert [line[29:] for line in view(trace.write())] == [
        "p:lone_entry", "p:f_entry", "  p:g_entry", "    p:note", "  p:g_exit  (2.00 us)",
        "p:note", "p:f_return  (5.00 us)"]


def test_a_loss_is_marked_where_it_happened():
    trace = Trace().declare("app:tick", n="s32").add(0, "app:tick", 0).add(10, "app:tick", 1)
    trace = trace.next_packet(lost=1234).add(50, "app:tick", 2).write()
    assert "lost 1,234 events on CPU 0" in view(trace)[2]
    assert view_json(trace)[2]["fields"] == {"events": 1234, "until_ns": EPOCH_NS + 50}


def test_any_bytes_stay_text():
    generator = random.Random(2)
    strings = [bytes([byte]) for byte in range(1, 256)]
    strings += [generator.randbytes(12).replace(b"\0", b"") for _ in range(500)]
    strings += [b"\xed\xa0\x80", b"\xc0\xaf", b"\xf4\x90\x80\x80", "\x9b\u202e\u2028é😀".encode()]
    trace = Trace(contexts=("vpid", "vtid", "procname"))
    trace.declare("app:\x1b[2Jfield", key="field", s="string")
    trace.declare("app:marker", form="\x1b]0;%s", s="string")
    for string in strings:
        trace.add(0, "field", string, procname=string).add(0, "app:marker", string)
    trace = trace.write()
    for command in (["view"], ["view", "--json"], ["list"], ["stats", "--by", "s"]):
        text = cli(*command, trace).stdout
        text.encode()
        assert not [c for c in text if c < " " and c != "\n" or "\x7f" <= c <= "\x9f"
                    or c in "\u202e\u2028"]
    for string, event in zip(strings, view_json(trace)[::2], strict=True):
        assert (event["fields"]["s"].replace("\ufffd", "")
                == string.decode(errors="ignore").replace("\ufffd", ""))


def test_reals_read_back_as_the_same_number():
    generator = random.Random(3)
    reals = [struct.unpack("d", generator.randbytes(8))[0] for _ in range(300)]
    reals += [round(generator.uniform(-1e4, 1e4), generator.randrange(14)) for _ in range(300)]
    reals = [real for real in reals if math.isfinite(real)] + [0.0, 5e-324, 1e15, 0.1 + 0.2]
    trace = Trace().declare("app:real", d="f64", f="f32")
    for real in reals + [math.nan, -math.inf]:
        trace.add(0, "app:real", real, 0.1)
    events = view_json(trace.write())
    assert [event["fields"]["d"] for event in events] == reals + ["NaN", "-Infinity"]
    assert events[0]["fields"]["f"] == 0.1


@pytest.mark.parametrize("form", ["%n", "%s", "%d %d", "%", "%2$d", "%Lf", "%99999999999d", ""])
def test_a_format_that_does_not_fit_its_fields_is_ignored(form):
    trace = Trace().declare("app:odd", form=form, n="s32").add(0, "app:odd", 7).write()
    assert view(trace)[0].endswith("app:odd: n=7")


def test_a_huge_width_is_cut():
    trace = Trace().declare("app:wide", form="%*.*f", w="s32", p="s32", d="f64")
    assert 4096 < len(view(trace.add(0, "app:wide", -2**31, 2**31 - 1, 1.0).write())[0]) < 4200


def test_list_shows_id_name_size_and_format_or_fields():
    trace = Trace().declare("net:accept", form="fd %d\n", fd="s32").declare("geo:shape", tsdl=SHAPE)
    assert cli("list", trace.add(0, "net:accept", 1).write()).stdout.splitlines() == [
        "   ID  NAME          SIZE  FORMAT OR FIELDS",
        '    0  net:accept       4  "fd %d\\n"',
        "    1  geo:shape   varies  origin: {x: s32, label: string}, path: {x: s32}[], "
        "colour: enum u8, mask: s32"]


def on_terminal(*words, **env):
    leader, follower = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    subprocess.run([CLI, *words], stdout=follower, check=True, timeout=60,
                   env={**inherited, "TERM": "xterm", **env})
    os.write(follower, b"the end")
    text = b""
    while not text.endswith(b"the end"):
        text += os.read(leader, 65536)
    os.close(leader)
    os.close(follower)
    return text


def test_a_terminal_gets_colour_and_a_pager():
    trace = shapes()
    assert on_terminal("view", trace, PAGER="cat > paged") == b"the end"
    assert b"\x1b[36mgeo:shape" in Path("paged").read_bytes()
    assert b"\x1b[36mgeo:shape" in on_terminal("view", trace, "--no-pager", PAGER="false")
    plain = on_terminal("view", trace, PAGER="", NO_COLOR="1")
    assert b"geo:shape" in plain and b"\x1b" not in plain


def test_a_closed_pipe_is_no_error_but_a_full_disk_is():
    trace = Trace().declare("app:tick", n="s32")
    for n in range(10000):
        trace.add(n, "app:tick", n)
    script = ["bash", "-o", "pipefail", "-c"]
    assert not run(*script, f"{CLI} view {trace.write()} | head -1").stderr
    full = run(*script, f"{CLI} view trace > /dev/full", check=False)
    assert full.returncode == 1 and "No space left" in full.stderr
