"""CTF 2, which takes libbabeltrace2 2.1."""
import json
from pathlib import Path

import pytest

from tests.support import build
from tests.support.reading import view_json

READS_CTF_2 = build.version_of("babeltrace2") >= (2, 1)
BYTE = {"length": 8, "byte-order": "little-endian"}
NUMBER = {"type": "fixed-length-unsigned-integer", **BYTE}


def place(name):
    return {"origin": "event-record-payload", "path": [name]}


FIELDS = {
    "flag": {"type": "fixed-length-boolean", **BYTE},
    "bits": {"type": "fixed-length-bit-array", **BYTE},
    "maybe": {"type": "optional", "field-class": NUMBER,
              "selector-field-location": place("flag")},
    "size": {"type": "variable-length-unsigned-integer"},
    "fixed": {"type": "static-length-blob", "length": 2},
    "varying": {"type": "dynamic-length-blob", "length-field-location": place("size")},
}


@pytest.fixture
def folder():
    members = [{"name": name, "field-class": kind} for name, kind in FIELDS.items()]
    fragments = [{"type": "preamble", "version": 2}, {"type": "data-stream-class"},
                 {"type": "event-record-class", "name": "a:b",
                  "payload-field-class": {"type": "structure", "member-classes": members}}]
    (path := Path("trace")).mkdir()
    (path / "metadata").write_text("".join(f"\x1e{json.dumps(part)}\n" for part in fragments))
    (path / "stream").write_bytes(bytes([1, 0xf0, 7, 1, 10, 11, 12]) + bytes([0, 3, 0, 20, 21]))
    return path


@pytest.mark.skipif(not READS_CTF_2, reason="needs Babeltrace 2.1")
def test_each_new_type_of_field_has_its_value(folder):
    assert [event["fields"] for event in view_json(folder)] == [
        {"flag": 1, "bits": 0xf0, "maybe": [7], "size": 1, "fixed": [10, 11], "varying": [12]},
        {"flag": 0, "bits": 3, "maybe": [], "size": 0, "fixed": [20, 21], "varying": []}]
    assert len(view_json(folder, "--filter", "fixed[1] == 21")) == 1


@pytest.mark.skipif(READS_CTF_2, reason="needs Babeltrace 2.0")
@pytest.mark.parametrize("command", ["view", "stats"])
def test_an_older_build_says_what_it_lacks(folder, command):
    result = build.run(build.CLI, command, folder, check=False)
    assert result.returncode == 1 and not result.stdout
    assert "is CTF 2" in result.stderr and "libbabeltrace2 2.1" in result.stderr
