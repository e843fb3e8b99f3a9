"""Filters under `lttng-ust record` and in `lttng-ust view`."""
import json

import pytest

from tests.support import trace
from tests.support.build import CLI, run
from tests.system.filter.cases import CASES, shapes

# A trace holds neither hidden fields nor flattened names, and only the contexts that were asked.
IN_TRACES = [text for text in CASES if not any(word in text for word in ("square", "twice", "_"))
             and "$ctx" not in text]


def record(*options, **run_options):
    return trace.record(shapes(), options=options, **run_options)


@pytest.mark.parametrize("text", CASES)
def test_record_keeps_what_the_filter_accepts(text):
    path, _ = record("-e", "shapes:draw", "--filter", text, check=False)
    assert [event["n"] for event in trace.read(path)] == CASES[text]


def test_one_filter_serves_tracepoints_and_markers():
    path, _ = record("-e", "shapes:*", "--filter", 'n > 7 && name != "*9"')
    assert [(event.name, event["n"]) for event in trace.read(path)] == [
        ("shapes:draw", 8), ("shapes:note", 8)]


def test_hidden_fields_stay_out_of_a_filtered_trace():
    path, _ = record("-e", "shapes:draw", "--filter", "square == 16")
    [event] = trace.read(path)
    assert "square" not in event.fields
    assert event["path"] == [{"label": "even", "x": 4, "y": 2}]


def test_a_syntax_error_stops_the_recording_and_points_at_its_column():
    path, result = record("--filter", "n == 1 && name = 2", check=False)
    assert result.returncode != 0 and not path.exists()
    assert "write == to compare" in result.stderr
    lines = result.stderr.splitlines()
    below = next(i for i, line in enumerate(lines) if line.strip() == "^")
    assert lines[below - 1][lines[below].index("^"):] == "= 2"


def test_an_unknown_field_is_reported_with_those_that_exist():
    _, result = record("-e", "shapes:draw", "--filter", "nmae == 1", check=False)
    assert "nmae" in result.stderr and "parity" in result.stderr


def test_view_decides_as_the_tracer_does():
    path, _ = record("-e", "shapes:draw")

    def viewed(text):
        lines = run(CLI, "view", "--json", "--filter", text, path, check=False).stdout.splitlines()
        return [json.loads(line)["fields"]["n"] for line in lines]

    assert {text: viewed(text) for text in IN_TRACES} == {text: CASES[text] for text in IN_TRACES}
