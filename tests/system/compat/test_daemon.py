"""Under lttng-sessiond, with Debian's LTTng-UST as the reference."""
import re
import subprocess

import pytest

from tests.support import build, trace
from tests.support.compat import calls, contents, library, ours, prebuilt
from tests.support.sessiond import Sessiond, or_skip

HELPERS = ("dl", "libc-wrapper", "pthread-wrapper", "cyg-profile", "cyg-profile-fast",
           "python-agent")


def traced(daemon, *commands, patterns=("fields:*",), env=None, **session):
    path = daemon.start_session(*patterns, **session)
    for command in commands:
        daemon.run(*command, env=env)
    daemon.lttng("destroy")
    return path


def on_both(tmp_path, *commands, **options):
    """The traces that LTTng-UST's libraries and ours make of the same commands."""
    paths = []
    if build.version_of("lttng") >= (2, 15):
        options["create"] = ["--trace-format=ctf-1.8"]  # declarations() reads its metadata
    for peer in (True, False):
        folder = tmp_path / ("peer" if peer else "ours")
        folder.mkdir()
        with or_skip(Sessiond, folder, peer=peer) as daemon:
            paths.append(traced(daemon, *commands, **options))
    return paths


def declarations(path):
    """Each event's block of the metadata, by name, without its ID."""
    metadata, = path.rglob("metadata")
    text = build.run("babeltrace2", "--output-format=ctf-metadata", metadata.parent).stdout
    text = text.replace('"green",', '"green" = 2,')  # we spell out automatic labels
    blocks = re.findall(r'^event \{\s*name = "(.*?)";\s*id = \d+;(.*?)^\};', text, re.M | re.S)
    return {name: " ".join(block.split()) for name, block in blocks}


def comparable(path):
    """LTTng-UST puts an event before those that its own fields emit. We put it after them."""
    return sorted(contents(trace.read(path)), key=lambda event: event[1].get("before", 0))


def test_a_prebuilt_program_gives_the_same_trace_everywhere(tmp_path):
    commands = [prebuilt()], [prebuilt("-D_LGPL_SOURCE")]
    theirs, ours_ = on_both(tmp_path, *commands)
    expected = comparable(theirs)
    assert len(expected) == 66
    assert comparable(ours_) == expected
    assert declarations(ours_) == declarations(theirs)
    recorded, _ = trace.record("sh", "-c", " && ".join(str(word) for word, in commands))
    assert comparable(recorded) == expected


def test_built_in_events_are_declared_alike(tmp_path):
    theirs, ours_ = map(declarations, on_both(
        tmp_path, [calls()], patterns=("*",), rule=("--exclude=lttng_ust_trace*",),
        env={"LD_PRELOAD": ":".join(f"liblttng-ust-{helper}.so" for helper in HELPERS)}))
    assert len(theirs) == 30
    if build.version_of("lttng") >= (2, 14):  # 2.13 has a spare byte there, which we keep
        name = "lttng_ust_statedump:procname"
        theirs[name] = theirs[name].replace("[16]", "[17]")
    assert ours_ == theirs


def test_one_sessions_filter_on_a_hidden_field_leaves_the_other_alone(sessiond):
    whole = sessiond.start_session("fields:numbers", name="whole")
    part = sessiond.start_session("fields:numbers", name="part", rule=("--filter", "hidden == 2"))
    sessiond.run(prebuilt())
    sessiond.lttng("destroy", "--all")
    everything = contents(trace.read(whole))
    assert len(everything) == 6
    assert contents(trace.read(part)) == everything[1:2]


def test_a_constructor_inside_dlopen_can_wait_for_the_dump(sessiond, tmp_path):
    path = traced(sessiond, [calls(), library("plugin.c")], patterns=("lttng_ust_*",),
                  contexts=("ip", "vpid"), env={"LTTNG_UST_REGISTER_TIMEOUT": "-1"})
    assert [event.name for event in trace.read(path)][-2:] == [
        "lttng_ust_statedump:end", "lttng_ust_tracef:event"]
    assert re.search(r'tracef:event: .*func = "greet\+0x\w+", src = "plugin.c:\d+"',
                     build.run("babeltrace2", "--debug-info", path).stdout)


def test_a_new_dump_reaches_one_session_and_reports_new_libraries(sessiond):
    patterns = ("lttng_ust_statedump:start", "lttng_ust_statedump:procname", "lttng_ust_lib:load")
    first, second = (sessiond.start_session(*patterns, name=name) for name in ("first", "second"))
    plain = library("plain.c", libs=())
    program = sessiond.spawn(ours("holder.c"), plain,
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert program.stdout.readline() == b"loaded\n"
    sessiond.lttng("regenerate", "statedump", "--session=second")
    program.communicate(timeout=60)
    sessiond.lttng("destroy", "--all")
    dump = [("lttng_ust_statedump:start", {}),
            ("lttng_ust_statedump:procname", {"procname": "holder"})]
    for path, dumps in (first, 1), (second, 2):
        *events, load = trace.read(path)
        assert (contents(events), load["path"]) == (dump * dumps, str(plain))


def test_perf_context(sessiond):
    events = trace.read(traced(sessiond, [ours("perf.c")], patterns=("lttng_ust_tracef:*",),
                               contexts=("perf:thread:page-fault",)))
    before, after = (event.context["perf_thread_page_fault"] for event in events[:2])
    assert 100 <= after - before < 150


def test_a_counter_that_the_machine_lacks_is_refused_by_name(sessiond):
    if build.run(ours("has-counter.c", libs=()), "instructions", check=False).returncode == 0:
        pytest.skip("this machine has hardware counters")
    sessiond.start_session("fields:*", contexts=("perf:thread:instructions",))
    assert re.search(r"cannot add the context perf_thread_instructions: "
                     r"(this machine has no|this kernel has no|the kernel forbids)",
                     sessiond.run(prebuilt()).stderr)


def test_sessions_that_come_and_go_do_not_pile_up_descriptors(sessiond):
    if build.run(ours("has-counter.c", libs=()), "migrations", check=False).returncode:
        pytest.skip("this machine forbids perf events")
    program = sessiond.spawn(ours("holder.c"), library("plain.c", libs=()),
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    assert program.stdout.readline() == b"loaded\n"
    pid, = sessiond.sandbox.pids("holder")
    counts = []
    for number in range(3):
        path = sessiond.start_session("lttng_ust_tracef:*", name=f"session{number}",
                                      contexts=("perf:thread:cpu-migrations",))
        program.stdin.write(b"\n")
        assert program.stdout.readline() == b"traced\n"
        sessiond.lttng("destroy")
        assert len(trace.read(path)) == 1
        counts.append(len(list(sessiond.sandbox.path(f"/proc/{pid}/fd").iterdir())))
    assert counts == [4, 4, 4]


def test_children_join_while_their_parent_follows_libraries(sessiond):
    """Each child's dump needs locks that another thread of its parent keeps taking."""
    path = traced(sessiond, [ours("forker.c"), 20],
                  patterns=("lttng_ust_statedump:end", "lttng_ust_statedump:bin_info"),
                  contexts=("vpid",), env={"LTTNG_UST_REGISTER_TIMEOUT": "-1"})
    ends = trace.read(path, "lttng_ust_statedump:end")
    assert len({event.context["vpid"] for event in ends}) == 21
