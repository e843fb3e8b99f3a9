"""Both readers accept the metadata, whatever names and text a program brings."""
import json
import re
import sys

import pytest

from tests.support import build, trace
from tests.support.emulator import lighter
from tests.support.recorder import HERE

SHAPE_COUNT = lighter(300, 60)
WILD_COUNT = lighter(200, 40)


@pytest.fixture
def path():
    return trace.record(build.program(HERE + "awkward.c"), '"};\n\nevent {\\', "\x1b[2J")[0]


def test_names_labels_and_structs_read_back(path):
    keywords, underscores, enums, structs, nothing = (event.fields for event in trace.read(path))
    assert keywords == {"struct": 1, "event": 2, "Bool": 3, "_Bool": 4, "9lives": 5, "id": 6,
                        "v": 7, "timestamp": 8}
    assert underscores == {"__x": 1, "_x_1": 2, "x": 3, "_int": 4, "int_4": 5, "__s_length": 1,
                           "_s": [6], "_s_length_6": 2, "s": [7, 8], "s_length": 9}
    assert enums.pop("text")[1] == 1
    assert enums == {"automatic": ("next", 2), "wrapped": ("minus one", 2**32 - 1),
                     "least": ("least", -2**63), "clipped": ("wide", 200), "unlabelled": 7}
    assert structs == {
        "line": {"points_length": 2, "points": [{"x": 1, "path_length": 2, "path": [2, 3]},
                                                {"x": 4, "path_length": 1, "path": [5]}]},
        "other": {"y": 6}, "keyword": {"y": 7},
        "clash": {"_path_length": 1, "path": [8], "path_length": 9}, "under": {"_x": 6, "x": 7}}
    assert nothing == {}


def test_text_stays_text(path):
    details = build.run("babeltrace2", "-c", "sink.text.details", path).stdout
    assert 'a "quote", a \\ and a\nline\x011' in details
    assert 'awkward "};\n\nevent {\\ \x1b[2J' in details
    assert 'uri "};\n\\ \x7f7 */' in details


def test_older_reader_agrees(path):
    result = build.run("babeltrace", path)
    assert not result.stderr
    assert re.findall(r"odd:\w+", result.stdout) == [event.name for event in trace.read(path)]
    assert "path = [ [0] = 5 ]" in result.stdout


@pytest.mark.campaign
def test_random_shapes_read_back_in_both_readers(rounds):
    for seed in range(rounds(1, 30)):
        path, result = trace.record(sys.executable, build.ROOT / HERE / "random_events.py", seed,
                                    SHAPE_COUNT, options=["-c", "none"], output=f"trace{seed}")
        expected = [json.loads(line) for line in result.stdout.splitlines()]
        assert len(expected) > SHAPE_COUNT * 5 / 6
        for reader in ("babeltrace2", "babeltrace"):
            printed = build.run(reader, path)
            assert not printed.stderr
            assert [[int(number) for number in re.findall(r'= "?(\d+)', line)[1:]]
                    for line in printed.stdout.splitlines()] == expected, (seed, reader)


def check_wild_names(seed, path, emitted):
    """Each event's last field shows that the reader took the right bytes for all the others."""
    expected = [json.loads(line)[-1] for line in emitted.stdout.splitlines()]
    printed = build.run("babeltrace2", path)
    assert len(expected) > 0.75 * WILD_COUNT and not printed.stderr, seed
    assert [int(n) for n in re.findall(r" last = (\d+) }$", printed.stdout, re.M)] == expected, seed


def wild_names(seed):
    return sys.executable, build.ROOT / HERE / "random_events.py", seed, WILD_COUNT, "wild"


@pytest.mark.campaign
def test_no_names_spoil_a_recording(rounds):
    for seed in range(rounds(2, 60)):
        check_wild_names(seed, *trace.record(*wild_names(seed), output=f"trace{seed}"))


@pytest.mark.campaign
def test_no_names_spoil_a_session(sessiond, rounds):
    for seed in range(rounds(2, 60)):
        path = sessiond.start_session("random:*", name=f"seed{seed}")
        emitted = sessiond.run(*wild_names(seed))
        sessiond.lttng("destroy")
        check_wild_names(seed, path, emitted)
