"""Markers under the session daemon."""
import subprocess
from pathlib import Path

from tests.support.build import program
from tests.support.reading import cli, view_json

BEHAVIOUR = Path(__file__).parent / "behaviour.c"


def test_markers_are_listed_with_their_fields(sessiond):
    process = sessiond.spawn(program(BEHAVIOUR), "stay", stdin=subprocess.PIPE,
                             stdout=subprocess.PIPE)
    assert process.stdout.readline() == b"0\n"
    assert sessiond.listed_fields("net:accept") == {"fd": "integer", "peer": "string",
                                                    "took": "float"}


def test_markers_are_filtered_and_viewed_through_their_format(sessiond):
    trace = sessiond.start_session("net:*", rule=("--filter", "fd == 4"))
    sessiond.run(program(BEHAVIOUR))
    sessiond.lttng("destroy")
    assert [event["message"] for event in view_json(trace)] == ["fd 4 peer local took 2.000000 ms"]
    assert '"fd %d peer %s took %f ms"' in cli("list", trace).stdout
