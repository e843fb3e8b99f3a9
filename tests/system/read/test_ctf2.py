"""CTF 2, which takes libbabeltrace2 2.1."""
import json
from pathlib import Path

import pytest

from tests.support import build
from tests.support.reading import view_json

READS_CTF_2 = build.version_of("babeltrace2") >= (2, 1)
BYTE = {"length": 8, "byte-order": "little-endian"}
NUMBER = {"type": "fixed-length-unsigned-integer", **BYTE}
FIRST = {"origin": "event-record-payload", "path": ["a"]}
needs_ctf_2 = pytest.mark.skipif(not READS_CTF_2, reason="needs Babeltrace 2.1")


def structure(members):
    return {"type": "structure", "member-classes": [
        {"name": name, "field-class": kind} for name, kind in members.items()]}


def write_trace(fields, data, contexts=None):
    fragments = [
        {"type": "preamble", "version": 2}, {"type": "trace-class"},
        {"type": "data-stream-class",
         "event-record-common-context-field-class": structure(contexts or {})},
        {"type": "event-record-class", "name": "a:b", "payload-field-class": structure(fields)}]
    (path := Path("trace")).mkdir()
    (path / "metadata").write_text("".join(f"\x1e{json.dumps(part)}\n" for part in fragments))
    (path / "stream").write_bytes(bytes(data))
    return path


@pytest.mark.unemulated
@needs_ctf_2
@pytest.mark.parametrize("fields, data, expected", [
    ({"a": {"type": "fixed-length-bit-array", **BYTE}}, [0xf0], [{"a": 0xf0}]),
    ({"a": {"type": "fixed-length-boolean", **BYTE},
      "b": {"type": "optional", "field-class": NUMBER, "selector-field-location": FIRST}},
     [1, 7, 0], [{"a": 1, "b": [7]}, {"a": 0, "b": []}]),
    ({"a": {"type": "static-length-blob", "length": 2}}, [1, 255], [{"a": [1, 255]}]),
    ({"a": {"type": "variable-length-unsigned-integer"},
      "b": {"type": "dynamic-length-blob", "length-field-location": FIRST}},
     [2, 8, 9, 0], [{"a": 2, "b": [8, 9]}, {"a": 0, "b": []}])])
def test_each_new_type_of_field_has_its_value(fields, data, expected):
    assert [event["fields"] for event in view_json(write_trace(fields, data))] == expected


@pytest.mark.unemulated
@needs_ctf_2
def test_a_filter_finds_an_application_context():
    folder = write_trace({"a": NUMBER}, [1, 10, 2, 20], {"$app.p:n": NUMBER})
    event, = view_json(folder, "--filter", "$app.p:n == 2")
    assert event["fields"] == {"a": 20}


@pytest.mark.unemulated
@pytest.mark.skipif(READS_CTF_2, reason="needs Babeltrace 2.0")
@pytest.mark.parametrize("command", ["view", "stats"])
def test_an_older_build_says_what_it_lacks(command):
    result = build.run(build.CLI, command, write_trace({"a": NUMBER}, [1]), check=False)
    assert result.returncode == 1 and not result.stdout
    assert "is CTF 2" in result.stderr and "libbabeltrace2 2.1" in result.stderr
