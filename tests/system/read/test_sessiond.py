"""The reading commands on the session daemon's traces."""
import pytest

from tests.support import trace
from tests.support.build import program
from tests.support.reading import cli, stats, strict_json, view_json


@pytest.mark.parametrize("buffers", ["--buffers-uid", "--buffers-pid"])
def test_sub_traces_and_rotated_chunks_read_as_one(sessiond, buffers):
    folder = sessiond.start_session("server:*", channel=(buffers,),
                                    contexts=("vpid", "vtid", "procname"))
    server = program("doc/examples/slow-server/server.c")
    sessiond.run(server)
    sessiond.lttng("rotate")
    sessiond.run(server)
    sessiond.lttng("destroy")
    assert len(list(folder.rglob("metadata"))) > 1
    assert [event["time_ns"] for event in view_json(folder)] == [
        event.time_ns for event in trace.read(folder)]
    requests = stats(folder)["spans"]["server:request"]
    assert (requests["count"], requests["unpaired"]) == (800, 0)
    items = strict_json(cli("export", folder, "-o", "-").stdout)["traceEvents"]
    assert {item["args"]["name"] for item in items if item["ph"] == "M"} == {"server"}


def test_a_filter_selects_the_same_events_flattened_or_nested(sessiond):
    geo = program("tests/system/headers/geo.c")
    flat = sessiond.start_session("geo:draw")
    sessiond.run(geo)
    sessiond.lttng("destroy")
    nested, _ = trace.record(geo, options=("-e", "geo:draw"))
    expression = "scene.shape.origin.x == 21 && scene.shape.path[1].y == -1"
    assert [event["fields"]["scene_frame"] for event in view_json(flat, "--filter", expression)] \
        == [event["fields"]["scene"]["frame"]
            for event in view_json(nested, "--filter", expression)] == [2]
