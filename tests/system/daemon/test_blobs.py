"""BLOB fields, under the recorder and under either generation of daemons."""
import json

import pytest

from tests.support import build, compat, puppet, trace
from tests.support.sessiond import formats, needs_tools, subscribe
from tests.system.daemon.test_triggers import add_trigger

EXPECTED = [{"fixed": [97, 98], "varying": [97, 98, 99], "after": 7},
            {"fixed": [255, 0], "varying": [], "after": 7}]
HEADERS = pytest.mark.parametrize("prebuilt", [
    pytest.param(False, id="rebuilt"), pytest.param(True, id="prebuilt", marks=needs_tools(2, 16))])


def blobs(prebuilt=False):
    options = {"include": build.peer_include(), "libs": compat.peer_libs()} if prebuilt else {}
    return build.program(f"{puppet.FOLDER}/blobs.c", **options)


def exported(folder, name):
    """By our own reader, which shows a BLOB alike in both formats."""
    lines = build.run(build.CLI, "view", "--json", "-e", name, folder).stdout.splitlines()
    return [json.loads(line)["fields"] for line in lines]


@HEADERS
def test_the_recorder_writes_them_as_bytes(prebuilt):
    folder, _ = trace.record(blobs(prebuilt))
    assert exported(folder, "app:blobs") == EXPECTED
    assert [event["varying"] for event in trace.read(folder, "app:blobs")] == [[97, 98, 99], []]


@HEADERS
@pytest.mark.parametrize("create", formats())
def test_a_session_has_them_in_each_format(sessiond, create, prebuilt):
    folder = sessiond.start_session("app:*", create=create)
    sessiond.run(blobs(prebuilt), env=puppet.PATIENT)
    sessiond.lttng("destroy")
    assert exported(folder, "app:blobs") == EXPECTED
    if build.version_of("lttng") >= (2, 16):
        assert "image/png" in next(folder.rglob("metadata")).read_text()


@pytest.mark.parametrize("create", formats())
def test_no_label_or_name_spoils_a_trace(sessiond, create, tmp_path):
    folder = sessiond.start_session("app:odd", create=create, channel=["--buffers-pid"])
    (odd := tmp_path / "\udcff\"é").symlink_to(blobs())
    sessiond.run(odd, env=puppet.PATIENT)
    sessiond.lttng("destroy")
    result = build.run("babeltrace2", folder)
    assert not result.stderr and "é" in result.stdout and result.stdout.count("app:odd") == 1


@HEADERS
@pytest.mark.parametrize("expression, sizes", [
    ("fixed[0] == 255", [0]), ('varying == "abc"', [3]), ("secret[0] == 98", [3]),
    ('rest == "a*"', [3]), ("varying[3] == 0", [])])
def test_filters_see_their_bytes_and_their_text(prebuilt, expression, sizes):
    folder, _ = trace.record(blobs(prebuilt), options=["-e", "app:blobs", "--filter", expression])
    assert [len(event["varying"]) for event in trace.read(folder, "app:blobs")] == sizes


def test_a_trigger_captures_them(sessiond):
    add_trigger(sessiond, "app:blobs", "--capture=fixed", "--capture=varying", "--capture=fixed[1]")
    receive = subscribe(sessiond)
    sessiond.run(blobs(), env=puppet.PATIENT)
    if build.version_of("lttng") >= (2, 16):
        assert receive() == [{"blob": [97, 98]}, {"blob": [97, 98, 99]}, 98]
        assert receive() == [{"blob": [255, 0]}, {"blob": []}, 0]
    else:
        assert [receive(), receive()] == [[[97, 98], [97, 98, 99], 98], [[255, 0], [], 0]]
