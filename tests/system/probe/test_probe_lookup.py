"""Where names are looked for, and what the user is told."""
import shutil
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.probe import FOLDER, LIBRARY, plain, probed, x86_64_only

pytestmark = x86_64_only


@pytest.fixture
def calls():
    return plain("calls.c", flags=["-rdynamic"])


@pytest.mark.parametrize("preload", ["", build.LIB / "liblttng-ust-dl.so"], ids=["alone", "dl"])
def test_libraries_opened_later_through_a_runpath(preload):
    plugin = build.shared_object(f"{FOLDER}/plugin.c", libs=())
    opener = plain("opener.c", flags=[f"-Wl,--enable-new-dtags,-rpath,{plugin.parent}"])
    got = probed(opener, plugin if preload else plugin.name, 3, sites=["plugin:working"],
                 probes=["plugin.so:plugin_work(long n)@both", "plugin_pick@return"],
                 env={"LD_PRELOAD": str(preload)})
    assert got.values("plugin_work_entry", "n") == [-1, 0, -1, 1, -1, 2]
    assert got.values("plugin:working", "arg1") == [-1, 0, -1, 1, -1, 2]
    assert got.values("plugin_pick_return") == [0, 2, 4]
    assert "found" not in got.stderr


def test_the_constructors_of_linked_libraries_are_covered():
    plugin = build.shared_object(f"{FOLDER}/plugin.c", libs=())
    got = probed(plain("sdt.c", libs=["-Wl,--no-as-needed", plugin]), probes=["plugin_work(int n)"])
    assert got.values("plugin_work_entry", "n") == [-1]


def test_children_of_a_script_that_changes_folder(calls):
    shutil.copy(calls, "copy")
    got = probed("sh", "-c", 'here=$PWD; cd /; "$here/copy" fork; "$here/copy" fork',
                 probes=["./copy:leaf"])
    assert got.counts == {"leaf_entry": 4} and "found" not in got.stderr


@pytest.mark.parametrize("kind, spec, hint", [
    ("probes", "decsend", "near matches: descend"),
    ("probes", "libc.so.6:getnev", "near matches: getenv"),
    ("probes", "libc.so.7:getenv", "no such binary"),
    ("sites", "demo:gaurded", "near matches: demo:guarded"),
    ("sites", "deno:guarded", "near matches: demo:guarded")])
def test_a_name_found_nowhere_is_reported_once(calls, kind, spec, hint):
    got = probed("sh", "-c", f"{calls} fork; {plain('sdt.c')}; true", **{kind: [spec]})
    (line,) = (line for line in got.stderr.splitlines() if spec in line)
    assert hint in line


def test_a_static_program_is_explained():
    got = probed(plain("sdt.c", flags=["-static"]), probes=["main"])
    assert "static" in got.stderr and not got.events


def damaged(data):
    return {"truncated": data[:len(data) // 2], "is truncated": data[:40],
            "another processor": data[:18] + b"\xb7\0" + data[20:],
            "damaged": data[:32] + b"\x41" + data[33:],
            "not an ELF file": b"#!/bin/sh\n"}


@pytest.mark.parametrize("fault", damaged(b""))
def test_a_bad_file_stops_the_recording_before_it_starts(calls, fault):
    Path("bad").write_bytes(damaged(calls.read_bytes())[fault])
    _, result = trace.record("touch", "ran", options=["--probe", "./bad:main"], check=False)
    assert result.returncode != 0 and not Path("ran").exists()
    assert "./bad" in result.stderr and fault in result.stderr


def test_a_syntax_error_names_its_column():
    _, result = trace.record("true", options=["--probe", "f(real x)"], check=False)
    assert result.returncode != 0 and "column 3: expected a type" in result.stderr


def test_the_variable_takes_both_kinds_without_a_prefix():
    got = probed("env", f"LD_PRELOAD={LIBRARY}",
                 "LTTNG_UST_PROBES=sdt:reals@both; demo:guarded\nf(;sdt=demo:sizes;probe=plaecs",
                 plain("sdt.c"))
    assert got.counts == {"reals_entry": 1, "reals_return": 1, "demo:guarded": 7, "demo:sizes": 1}
    assert "column 3" in got.stderr and "near matches: places" in got.stderr


def test_under_a_session_daemon(sessiond, calls):
    folder = sessiond.start_session("probe:*")
    result = sessiond.run(calls, "recursion", 9, env={
        "LD_PRELOAD": str(LIBRARY), "LTTNG_UST_PROBES": "descend(long n)@both;libc.so.6:socket"})
    sessiond.lttng("destroy")
    assert not result.stderr and not trace.read(folder, "probe:socket")
    assert [event["retval"] for event in trace.read(folder, "probe:descend_return")] == [*range(10)]


def test_many_specifications_find_what_few_do():
    globs = ["throws:*atch*", "libstdc++:std::ios_base::In*", "libstdc++:_ZNSt6localeC*"]
    program = plain("throws.cpp")
    few = probed(program, probes=globs).counts
    assert few and probed(program, probes=globs * 6, output="many").counts == few
