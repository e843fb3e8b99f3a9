"""The preloaded helpers, on a program that knows nothing of tracing."""
import errno
import mmap
import os
import re
import shutil

import pytest

from tests.support import build, trace
from tests.support.compat import HERE, calls, contents, library, ours, peer_libs

ALL = ("libc-wrapper", "pthread-wrapper", "dl", "cyg-profile", "fork", "fd", "python-agent")


def preloading(*helpers):
    return "LD_PRELOAD=" + ":".join(f"liblttng-ust-{helper}.so" for helper in helpers)


def observe(helpers, *command, options=()):
    """The events, and the addresses that calls.c printed."""
    path, result = trace.record("env", preloading(*helpers), *command, options=options)
    return trace.read(path), {name: int(value) for name, value in
                              map(str.split, result.stdout.splitlines())}


def test_allocations_are_the_programs_and_no_others():
    events, at = observe(["libc-wrapper"], calls())
    assert contents(events) == [(f"lttng_ust_libc:{name}", fields) for name, fields in [
        ("malloc", {"size": 11, "ptr": at["malloc"]}),
        ("calloc", {"nmemb": 3, "size": 5, "ptr": at["calloc"]}),
        ("memalign", {"alignment": 64, "size": 13, "ptr": at["memalign"]}),
        ("realloc", {"in_ptr": at["malloc"], "size": 4000, "ptr": at["realloc"]}),
        ("posix_memalign",
         {"out_ptr": at["posix_memalign"], "alignment": 128, "size": 17, "result": 0}),
        ("posix_memalign", {"out_ptr": 0, "alignment": 3, "size": 19, "result": errno.EINVAL}),
        *(("free", {"ptr": at[name]})
          for name in ("realloc", "calloc", "memalign", "posix_memalign")),
        ("memalign", {"alignment": 32, "size": 96, "ptr": at["aligned_alloc"]}),
        ("free", {"ptr": at["aligned_alloc"]}),
        ("memalign", {"alignment": mmap.PAGESIZE, "size": 23, "ptr": at["valloc"]}),
        ("free", {"ptr": at["valloc"]}),
        ("memalign", {"alignment": mmap.PAGESIZE, "size": mmap.PAGESIZE, "ptr": at["pvalloc"]}),
        ("free", {"ptr": at["pvalloc"]}),
        ("realloc", {"in_ptr": 0, "size": 21, "ptr": at["reallocarray"]}),
        ("free", {"ptr": at["reallocarray"]})]]


def test_a_provider_that_comes_and_goes_adds_no_allocation_of_the_tracers():
    """The loader allocates too, so the caller of each is what tells."""
    provider = build.shared_object(f"{HERE}/fields.c", f"{HERE}/fields-tp.c",
                                   include=build.peer_include(), libs=peer_libs())
    events, _ = observe(["libc-wrapper", "dl"], calls(), provider, options=("-c", "ip"))
    tracer = {range(event["baddr"], event["baddr"] + event["memsz"]) for event in events
              if "liblttng-ust" in event.fields.get("path", "")}
    assert len(tracer) == 5
    live = {0}
    for event in (event for event in events if event.name.startswith("lttng_ust_libc:")):
        assert not any(event.context["ip"] in addresses for addresses in tracer)
        if event.name.endswith(":free"):
            assert event["ptr"] in live
        else:
            live.add(event.fields.get("ptr") or event["out_ptr"])


def test_locks_are_the_programs_and_no_others():
    events, at = observe(["pthread-wrapper", "dl"], calls(), library("plugin.c"),
                         options=("-e", "lttng_ust_pthread:*"))
    assert contents(events) == [
        (f"lttng_ust_pthread:pthread_mutex_{name}", {"mutex": at["mutex"], **fields})
        for name, fields in [("lock_req", {}), ("lock_acq", {"status": 0}),
                             ("trylock", {"status": errno.EBUSY}), ("unlock", {"status": 0})]]


def test_functions_are_recorded_with_their_call_sites():
    events, at = observe(["cyg-profile"], calls(), options=("-c", "ip"))
    events = [event for event in events if "statedump" not in event.name]
    assert [(event.name.split(":")[1], event["addr"]) for event in events] == [
        ("func_entry", at["main"]), ("func_entry", at["leaf"]),
        ("func_exit", at["leaf"]), ("func_exit", at["main"])]
    assert events[1]["call_site"] == events[2]["call_site"]
    assert 0 < events[1]["call_site"] - at["main"] < 4096
    assert all(event.context["ip"] == event["addr"] for event in events)


def test_fast_function_exits_are_empty():
    events, at = observe(["cyg-profile-fast"], calls())
    assert contents(events) == [
        *(("lttng_ust_cyg_profile_fast:func_entry", {"addr": at[name]})
          for name in ("main", "leaf")),
        *[("lttng_ust_cyg_profile_fast:func_exit", {})] * 2]


def test_calls_to_the_loader_differ_from_what_it_maps():
    inner = library("plain.c", name="libinner.so", libs=())
    outer = library("plain.c", name="libouter.so", libs=("-Wl,--no-as-needed", inner))
    events, _ = observe(["dl"], calls(), outer, outer, f"+{inner}",
                        options=("-e", "lttng_ust_dl:dl*", "-e", "lttng_ust_lib:*load"))
    bases = {}
    for event in events:
        if "path" in event.fields:
            bases[event["baddr"]] = os.path.basename(event["path"])
    assert [(event.name[len("lttng_ust_"):], bases[event["baddr"]]) for event in events] == [
        ("dl:dlopen", "libouter.so"), ("lib:load", "libouter.so"), ("lib:load", "libinner.so"),
        ("dl:dlopen", "libouter.so"), ("dl:dlmopen", "libinner.so"),
        ("dl:dlclose", "libouter.so"), ("dl:dlclose", "libouter.so"),
        ("lib:unload", "libouter.so"), ("lib:unload", "libinner.so"),
        ("dl:dlclose", "libinner.so")]
    assert (events[0]["flags"], events[4]["flags"], events[4]["nsid"]) == (
        os.RTLD_NOW, os.RTLD_LAZY, -1)


@pytest.mark.parametrize("tags", ["--enable-new-dtags", "--disable-new-dtags"])
@pytest.mark.parametrize("name", ["libplain.so", "$ORIGIN/plugins/libplain.so"])
def test_a_program_still_finds_its_plugins(tmp_path, tags, name):
    os.makedirs("app/plugins")
    shutil.copy(library("plain.c", libs=()), "app/plugins/libplain.so")
    program = shutil.copy(calls(f"-Wl,{tags},-rpath,$ORIGIN/plugins"), "app")
    events, _ = observe(["dl"], program, name, options=("-e", "lttng_ust_dl:dlopen"))
    assert [event["path"] for event in events] == [str(tmp_path / "app/plugins/libplain.so")]


def test_a_failed_dlopen_keeps_its_message():
    _, result = trace.record("env", preloading(*ALL), calls(), "libabsent.so", check=False)
    assert result.returncode == 1
    assert "libabsent.so: cannot open shared object file" in result.stderr


@pytest.mark.parametrize("helpers", [ALL, ALL[::-1]], ids=["forwards", "backwards"])
def test_all_helpers_work_together_through_a_shell(helpers):
    script = f"{calls()} {library('plugin.c')} && /bin/true"
    events, _ = observe(helpers, "sh", "-c", script)
    assert {event.name.split(":")[0] for event in events} == {
        f"lttng_ust_{name}" for name in ("libc", "pthread", "dl", "cyg_profile", "tracef")}


@pytest.mark.parametrize("helper", [*ALL, "cyg-profile-fast"])
def test_a_helper_can_be_linked_and_is_silent_when_nothing_records(helper):
    program = calls(f"-L{build.LIB}", f"-Wl,-rpath,{build.LIB},--no-as-needed",
                    f"-llttng-ust-{helper}")
    assert f"{build.LIB}/liblttng-ust-{helper}.so.1" in build.run("ldd", program).stdout
    assert build.run(program).stderr == ""


@pytest.mark.skipif(os.geteuid() != 0, reason="changing user takes root")
def test_fork_helper_follows_the_user_in_a_program_that_loads_the_tracer_late():
    events, _ = observe(["fork", "cyg-profile-fast"],
                        ours("become.c", "-finstrument-functions", libs=()),
                        options=("-c", "veuid"))
    assert [event.context["veuid"] for event in events] == [0, 1234]


def test_build_id_is_the_linkers():
    plain = library("plain.c", "-Wl,--build-id=sha1", libs=())
    events, _ = observe(["dl"], calls(), plain, options=("-e", "lttng_ust_*:build_id"))
    wanted = re.search(r"Build ID: (\w+)", build.run("readelf", "-n", plain).stdout)[1]
    assert {event.name: bytes(event["build_id"]).hex() for event in events
            if "statedump" not in event.name} == {
        "lttng_ust_dl:build_id": wanted, "lttng_ust_lib:build_id": wanted}
