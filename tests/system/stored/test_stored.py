"""What a release wrote or compiled keeps working. Each NAME.json is what that release read."""
import json
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.reading import cli, stats, view_json

HERE = Path(__file__).parent
RELEASES = ["deadcf0"]


def holds(new, old):
    """Later releases may add keys, and nothing else."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return new == old


def assert_reads_as_then(folder, name):
    then = [json.loads(line) for line in (HERE / f"{name}.json").read_text().splitlines()]
    now = view_json(folder)
    assert len(now) == len(then) == len(trace.read(folder)) >= 10
    assert [old for new, old in zip(now, then) if not holds(new, old)] == []


def test_a_trace_of_version_1():
    assert_reads_as_then(HERE / "trace-1", "trace-1")
    assert stats(HERE / "trace-1")["spans"]["probe:main"]["count"] == 1
    assert cli("view", HERE / "trace-1").stderr == ""


def test_a_trace_from_aarch64_in_ticks_of_24_mhz():
    assert_reads_as_then(HERE / "trace-aarch64", "trace-aarch64")
    assert cli("view", HERE / "trace-aarch64").stderr == ""


@pytest.mark.parametrize("name", ["trace-1", "trace-aarch64"])
def test_this_processor_records_the_same_fields_as_x86_64_and_aarch64(name):
    path, _ = trace.record(build.program("tests/system/filter/shapes.c"))
    assert [event["fields"] for event in view_json(path)] == [
        event["fields"] for event in view_json(HERE / name, "-e", "shapes")]


def test_crash_buffers_of_version_1():
    build.run("tar", "-xf", HERE / "crash-1.tar.gz")
    build.run("lttng-crash", "--extract", "recovered", "crash-1")
    assert_reads_as_then("recovered", "crash-1")


@pytest.mark.unemulated
@pytest.mark.parametrize("release", RELEASES)
def test_a_program_built_on_a_releases_headers(release):
    git = ("git", "-c", "safe.directory=*", "-C", build.ROOT)
    if build.run("sh", "-c", '"$@"', "-", *git, "cat-file", "-e", release, check=False).returncode:
        pytest.skip("needs the project's history")
    build.run(*git, "archive", "-o", Path.cwd() / "old.tar", release, "include",
              "tests/system/filter")
    build.run("tar", "-xf", "old.tar")
    build.run("gcc", "-O2", "-Iinclude", "-Itests/system/filter", "tests/system/filter/shapes.c",
              *build.TRACER_LIBS, "-o", "shapes")
    path, _ = trace.record("./shapes")
    assert [event["fields"] for event in view_json(path)] == [
        event["fields"] for event in view_json(HERE / "trace-1", "-e", "shapes")]
