"""Structs nest, repeat, and are shared."""
import re

import pytest

from tests.support import build, trace
from tests.support.headers import HERE, build_program, recorded


def point(x, y, label):
    return {"x": x, "y": y, "label": label}


def shape(kind, origin, path):
    return {"kind": kind, "origin": origin, "corners": [point(1, 2, "a"), point(3, 4, "b")],
            "path_length": len(path), "path": path}


def draw(frame, x, length):
    path = [point(i, -i, "p") for i in range(length)]
    scene = {"title": "demo", "shape": shape(("box", 2), point(x, 12, "o"), path), "scale": 0.5,
             "frame": frame}
    return "geo:draw", {"scene": scene, "end": 99}


def nested(depth):
    return {"in": nested(depth - 1), "n": depth} if depth else {"n": 0}


def geo_program(**options):
    return build.program(HERE / "geo.c", **options)


def declared_structs(path):
    metadata = "".join(file.read_text(errors="replace") for file in path.rglob("metadata"))
    return re.findall(r"struct (geo_\w+) \{", metadata)


@pytest.mark.parametrize("cc", ["gcc", "clang", "g++"])
def test_each_member_has_its_name_and_value(cc):
    assert recorded(geo_program(cc=cc)) == [
        draw(1, 11, 2), draw(2, 21, 100), draw(3, 21, 0), ("geo:deep", {"in": nested(8)}),
        ("geo:jump", {"to": point(5, -5, "p")})]


def test_the_older_reader_agrees():
    path, _ = trace.record(geo_program())
    result = build.run("babeltrace", path)
    assert not result.stderr
    assert 'origin = { x = 11, y = 12, label = "o" }, corners = [ [0] = { x = 1,' in result.stdout
    assert '[99] = { x = 99, y = -99, label = "p" } ] }, scale = 0.5, frame = 2 }' in result.stdout


def test_only_structs_in_use_are_declared_once_and_inner_first():
    path, _ = trace.record(geo_program(), options=("-e", "geo:draw", "-e", "geo:jump"))
    assert declared_structs(path) == ["geo_point", "geo_shape", "geo_scene"]


@pytest.mark.parametrize("condition, frames", [
    ("scene.shape.origin.x == 11", [1]), ("scene.shape.path[50].x > 3", [2]),
    ("scene.shape.origin.sum == 33 && scene.shape.corners[1].sum == 7", [2, 3])])
def test_filters_reach_members(condition, frames):
    events = recorded(geo_program(), options=("-e", "geo:draw", "--filter", condition))
    assert events == [event for event in (draw(1, 11, 2), draw(2, 21, 100), draw(3, 21, 0))
                      if event[1]["scene"]["frame"] in frames]


@pytest.mark.parametrize("cc", ["gcc", "g++"])
@pytest.mark.parametrize("others, flags", [((), ()), (("geo_tp.c",), ("-DGEO_IS_ELSEWHERE",))],
                         ids=["one file", "two files"])
def test_providers_share_structs_and_classes(cc, others, flags):
    program = build.program(HERE / "guest.c", *(HERE / name for name in others), cc=cc, flags=flags)
    assert recorded(program) == [
        ("guest:visit", {"shape": shape(("line", 1), point(5, 6, "o"), [])}),
        ("guest:hop", {"to": point(1, 2, "a")}), ("geo:jump", {"to": point(3, 4, "b")})]


def test_two_programs_give_one_name_to_different_layouts():
    for name, members in [("one", "ctf_integer(char, x, 1)"),
                          ("two", 'ctf_string(s, "s") ctf_float(double, x, 2.5)')]:
        build_program(f"""TRACEPOINT_STRUCT(app, thing, TP_ARGS(), TP_FIELDS({members}))
                          TRACEPOINT_EVENT(app, e, TP_ARGS(), TP_FIELDS(ctf_struct(app, thing, t)))
                          """, "tracepoint(app, e);", output=name)
    assert recorded("sh", "-c", "./one && ./two") == [
        ("app:e", {"t": {"x": 1}}), ("app:e", {"t": {"s": "s", "x": 2.5}})]


def test_a_struct_compiles_to_the_code_of_its_flat_fields():
    members = "ctf_integer(int, x, p[0]) ctf_string(s, s) ctf_integer(long, y, p[1])"
    arguments = "TP_ARGS(const int *, p, const char *, s)"
    program = build_program(f"""
        TRACEPOINT_STRUCT(app, thing, {arguments}, TP_FIELDS({members}))
        TRACEPOINT_EVENT(app, flat, {arguments}, TP_FIELDS({members}))
        TRACEPOINT_EVENT(app, nested, {arguments}, TP_FIELDS(ctf_struct(app, thing, t, p, s)))
        """, "", "-fno-ipa-icf")
    sizes = {line.split()[3]: line.split()[1] for line in build.run("nm", "-S", program).stdout
             .splitlines() if line.startswith("0") and "lttng_ust_class" in line}
    assert (sizes["lttng_ust_class___app___nested___probe"]
            == sizes["lttng_ust_class___app___flat___probe"])


def test_the_session_daemon_gets_every_value_flattened(sessiond):
    path = sessiond.start_session("geo:draw", "geo:deep")
    sessiond.run(geo_program())
    sessiond.lttng("destroy")
    first, long, empty, deep = (event.fields for event in trace.read(path))
    expected = {
        "title": "demo", "shape_kind": ("box", 2), "scale": 0.5, "frame": 1,
        "shape_path_length": 2, "shape_path_x": [0, 1], "shape_path_y": [0, -1],
        "shape_path_label": list(b"p\0p\0")}
    for where, values in [("origin", point(11, 12, "o")), ("corners_0", point(1, 2, "a")),
                          ("corners_1", point(3, 4, "b"))]:
        expected.update({f"shape_{where}_{name}": value for name, value in values.items()})
    assert {name: value for name, value in first.items() if not name.startswith("_")} == {
        "end": 99, **{f"scene_{name}": value for name, value in expected.items()}}
    assert (long["scene_shape_path_x"], empty["scene_shape_path_x"]) == (list(range(100)), [])
    assert deep == {"in_" * (9 - depth) + "n": depth for depth in range(9)}


def test_the_session_daemon_filters_on_members(sessiond):
    path = sessiond.start_session("geo:draw", rule=("--filter", "scene.shape.origin.x == 11"))
    sessiond.run(geo_program())
    sessiond.lttng("destroy")
    assert [event["scene_frame"] for event in trace.read(path)] == [1]
