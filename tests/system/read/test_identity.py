"""The recorder's traces tell processes apart, and know what each thread is called."""
import csv
import io
import shutil
from pathlib import Path

import pytest

from tests.support import trace
from tests.support.build import program, run
from tests.support.reading import cli, strict_json, view


def subject(name="names"):
    return "./" + shutil.copy(program("tests/system/read/names.c"), name)


def record(*command, options=()):
    return trace.record(*command, options=("-e", "app", *options))[0]


def shown(folder):
    """The name before each line's IDs."""
    return [line.strip().split("  ")[1].rsplit(" ", 1)[0] for line in view(folder)]


def timeline_names(folder, kind):
    items = strict_json(cli("export", folder, "-o", "-").stdout)["traceEvents"]
    return [item["args"]["name"] for item in items if item["name"] == kind]


def need_namespaces():
    if run("unshare", "-Urpf", "true", check=False).returncode:
        pytest.skip("needs user namespaces")


@pytest.mark.parametrize("options", [(), ("--clock", "monotonic"), ("--snapshot",)])
def test_a_thread_goes_by_the_name_that_it_had_at_the_time(options):
    folder = record(subject(), "threads", options=options)
    assert shown(folder) == ["names", "names", "by-another", "a b c", "main-loop"]
    assert [set(event.context) for event in trace.read(folder)] == [{"cpu_id", "vpid", "vtid"}] * 5


def test_threads_that_come_and_go_all_have_their_names():
    assert shown(record(subject(), "many")) == [f"worker-{n}" for n in range(1000)]


@pytest.mark.x86_64
def test_each_program_has_its_own_name_even_with_one_id():
    folder = trace.record("sh", "-c", f"{subject('first')}; exec env -u X {subject('second')}",
                          options=("-e", "app,probe", "--probe", "libc.so.6:execvp"))[0]
    assert shown(folder) == ["first", "env", "second"]


def test_a_long_name_is_not_cut_short():
    assert shown(record(subject("a-program-with-a-long-name"))) == ["a-program-with-a-long-name"]


def test_a_process_is_named_after_a_main_thread_that_records_nothing():
    folder = record("sh", "-c", f"{subject()} children")
    assert timeline_names(folder, "process_name") == ["names", "renamed"]
    assert timeline_names(folder, "thread_name") == ["worker", "worker"]


@pytest.mark.parametrize("text", [b"", b"name 1 2\n\xff\0 junk\nname 9e99 -1 x\nevent\nname "])
def test_a_trace_reads_without_its_names(text):
    folder = record("sh", "-c", subject())
    Path(folder, ".names").write_bytes(text)
    assert shown(folder) == ["sh"]


@pytest.mark.parametrize("options", [(), ("-c", "vpid,vtid,pid_ns")])
def test_children_in_new_pid_namespaces_keep_their_spans_apart(options):
    need_namespaces()
    folder = record(subject(), "namespaces", options=options)
    assert [event.context["vpid"] for event in trace.read(folder)] == [1] * 4
    rows = csv.DictReader(io.StringIO(cli("export", folder, "--spans", "-o", "-").stdout))
    assert [(row["process"], row["b"], row["e"]) for row in rows] == [
        ("first", "0", "0"), ("second", "1", "1")]


def test_a_namespace_that_follows_another_is_a_new_one():
    need_namespaces()
    folder = record("sh", "-c", f"for i in 1 2 3; do unshare -Urpf {subject()}; sleep 0.1; done")
    places = {line.split()[2] for line in view(folder)}
    assert len(places) == 3 and all(place.startswith("1/1@pid:[") for place in places)
