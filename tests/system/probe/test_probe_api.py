"""Attaching and detaching from within the process."""
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.probe import API_LIBS, FOLDER, plain, probed, x86_64_only

pytestmark = x86_64_only


@pytest.fixture(params=["-pie", "-no-pie"])
def live(request):
    return plain("live.c", "live.S", flags=[request.param], libs=API_LIBS)


def test_events_come_only_while_attached(live):
    got = probed(live, "cycle")
    assert got.values("compiled_return") == [2, 3]
    assert got.values("live:site", "arg1") == [2, 3]


def test_a_thread_paused_inside_the_displaced_bytes_resumes(live):
    got = probed(live, "paused")
    assert got.values("paused_load_return") == [7]
    assert got.values("paused_push_return").count(7) == 1


@pytest.mark.campaign
def test_attaching_races_with_running_threads(live, rounds):
    path, _ = trace.record(live, "race", rounds(40, 10000), timeout=900,
                           options=["--snapshot", "--subbuf-size", "16k"])
    results = {event["retval"] for event in trace.read(path, "probe:", lossy=True)
               if event.name.endswith("_return")}
    assert results == {7}


def test_a_library_may_be_loaded_after_the_attach(live):
    plugin = build.shared_object(f"{FOLDER}/plugin.c", libs=())
    assert probed(live, "later", plugin).counts == {"plugin_work_entry": 1, "plugin_work_return": 1}


def test_failures_are_explained(live):
    Path("text").write_text("no program")
    stderr = build.run(live, "errors", "text").stderr
    for words in ("near matches: compiled", "refused to probe _start", "not an ELF file"):
        assert words in stderr
