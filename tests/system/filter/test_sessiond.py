"""Filters, flattened structs and captures under Debian's lttng-sessiond."""
import struct

from tests.support import trace
from tests.support.sessiond import subscribe
from tests.system.filter.cases import CASES, shapes


def bits(real):
    return struct.unpack("Q", struct.pack("d", real))[0]


def test_each_session_keeps_what_its_filter_accepts(sessiond):
    traces = {text: sessiond.start_session("shapes:draw", name=f"case{i}", rule=("--filter", text),
                                           channel=("--subbuf-size=4k",))
              for i, text in enumerate(CASES)}
    sessiond.run(shapes())
    sessiond.lttng("destroy", "--all")
    assert {text: [event["n"] for event in trace.read(path)]
            for text, path in traces.items()} == CASES


def test_an_event_that_several_filters_accept_is_recorded_once(sessiond):
    path = sessiond.start_session("shapes:draw", rule=("--filter", "n < 3"))
    sessiond.lttng("enable-event", "-u", "-c", "channel", "shapes:d*", "--filter", "square == 4")
    sessiond.lttng("enable-event", "-u", "-c", "channel", "shapes:dr*", "--filter", "n == 7")
    sessiond.run(shapes())
    sessiond.lttng("destroy")
    assert [event["n"] for event in trace.read(path)] == [0, 1, 2, 7]


def test_every_value_of_a_struct_arrives_flattened(sessiond):
    path = sessiond.start_session("shapes:draw")
    sessiond.run(shapes())
    sessiond.lttng("destroy")
    events = trace.read(path)
    assert {name: value for name, value in events[5].fields.items() if name[0] != "_"} == {
        "n": 5, "name": "high-5", "parity": ("odd", 1), "half": 2.5, "list": [5, 6],
        "shape_origin_label": "odd", "shape_origin_x": 15, "shape_origin_y": 7.5,
        "shape_corners_0_label": "even", "shape_corners_0_x": 6, "shape_corners_0_y": 3,
        "shape_corners_1_label": "odd", "shape_corners_1_x": 7, "shape_corners_1_y": 3.5,
        "path_length": 2, "path_label": list(b"odd\0even\0"), "path_x": [5, 6],
        "path_y": [bits(2.5), bits(3)]}
    assert [event["path_x"] for event in events[:3]] == [[], [1], [2, 3]]


def test_a_trigger_captures_values_of_every_kind(sessiond):
    captures = {
        "n": [4, 5], "square": [16, 25], "name": ["low-4", "high-5"], "half": [2, 2.5],
        "parity": [{"enum": 0}, {"enum": 1}], "list": [[4], [5, 6]], "list[1]": [None, 6],
        "shape_origin_x": [14, 15], "shape_corners_1_label": ["even", "odd"],
        "path_y[0]": [2, 2.5], "$ctx.procname": ["shapes", "shapes"],
        "shape": [None, None], "unknown": [None, None], "$app.absent:value": [None, None]}
    sessiond.lttng("add-trigger", "--condition=event-rule-matches", "--type=user",
                   "--name=shapes:draw", "--filter=path[0].x == 4 || shape.origin.x == 15",
                   *(f"--capture={name}" for name in captures), "--action=notify")
    receive = subscribe(sessiond)
    sessiond.run(shapes())
    rows = [receive(), receive()]
    assert dict(zip(captures, map(list, zip(*rows)))) == captures
