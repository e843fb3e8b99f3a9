"""The options of `lttng-ust record`, and its summary."""
import os
import pty
import re
import stat
import subprocess
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.recorder import HERE, numbers, record, subject, summary

ALL = {"rec:small", "rec:text", "many:e0"}


def names(options):
    path, _ = record("small=1", "text=1", "declare=1", options=options)
    return {event.name for event in trace.read(path)}


@pytest.mark.parametrize("options, expected", [
    ([], ALL),
    (["-e", "*"], ALL),
    (["-e", "rec"], {"rec:small", "rec:text"}),
    (["-e", "rec:small", "-e", "*:e*"], {"rec:small", "many:e0"}),
    (["--event=rec:small,rec:s*,many"], {"rec:small", "many:e0"}),
    (["-x", "rec"], {"many:e0"}),
    (["-e", "rec:small,rec:text", "-x", "*small"], {"rec:text"}),
    (["--loglevel", "WARNING"], {"rec:text"}),
    (["--loglevel", "trace_info"], {"rec:text"}),
    (["--loglevel", "3"], set()),
    (["--filter", 'text == "x"'], {"rec:text"}),
])
def test_selects_events(options, expected):
    assert names(options) == expected


@pytest.mark.parametrize("options, has_dump", [
    (["-e", "lttng_ust_statedump"], True),
    (["-c", "ip,vpid", "-e", "rec", "--filter", "n == 0"], True),
    (["--with", "dl"], True),
    (["-c", "ip", "-x", "lttng_ust_statedump"], False),
    (["--with", "libc"], False),
])
def test_state_dump_comes_when_named_or_needed(options, has_dump):
    assert ("lttng_ust_statedump:bin_info" in names(options)) == has_dump


def test_helper_adds_its_events_unless_a_pattern_chooses_among_them():
    assert {"rec:text", "lttng_ust_libc:calloc", "lttng_ust_libc:free"} <= names(
        ["--with", "libc", "-e", "rec"])
    os.rename("trace", "first")
    assert names(["--with", "libc", "-e", "lttng_ust_libc:free"]) == {"lttng_ust_libc:free"}


@pytest.mark.x86_64
def test_probe_adds_its_events():
    assert names(["--probe", "libc.so.6:calloc", "-e", "many"]) == {"many:e0", "probe:calloc_entry"}


def test_addresses_resolve_to_source_lines():
    path, _ = record("small=1", options=["-c", "ip,vpid"])
    assert re.search(r'rec:small.*src = "subject', build.run("babeltrace2", "--debug-info",
                                                             path).stdout)


def test_filter_picks_occurrences():
    path, _ = record("small=10", options=["--filter", "n > 6 || n == 1"])
    assert numbers(path) == [1, 7, 8, 9]


def test_every_context_can_be_recorded():
    wanted = ("vpid vtid pthread_id procname ip vuid veuid vsuid vgid vegid vsgid cgroup_ns "
              "ipc_ns mnt_ns net_ns pid_ns time_ns user_ns uts_ns").split()
    path, _ = record("small=2", options=["-c", ",".join(wanted), "-c", "VPID,$app.some:thing",
                                         "-x", "lttng_ust*"])
    context = trace.read(path)[1].context
    assert list(context) == ["cpu_id", *wanted, "_app_some_thing_tag", "_app_some_thing"]
    assert context["procname"] == "subject"
    assert not build.run("babeltrace", path).stderr


def test_perf_counter_is_recorded_or_refused_at_once():
    path, result = record("small=2", options=["-c", "perf:thread:task-clock"], check=False)
    if result.returncode:
        assert result.returncode == 2 and "counter" in result.stderr and not path.exists()
    else:
        first, second = (event.context["perf_thread_task_clock"] for event in trace.read(path))
        assert first < second


@pytest.mark.parametrize("size", ["8192", "8k", "8KB", "8 KiB", "0.0078125m", "5000"])
def test_sizes_as_people_type_them(size):
    _, result = record("text=9000", options=["--subbuf-size", size])
    assert "(now 8 KiB)" in result.stderr
    assert ("rounded up" in result.stderr) == (size == "5000")


@pytest.mark.parametrize("options, message", [
    (["--subbuf-size", "4x"], "such as 64k"),
    (["--subbuf-size", "-4k"], "such as 64k"),
    (["--subbuf-size", "1k"], "from 4 KiB"),
    (["--subbuf-size", "9" * 400], "from 4 KiB"),
    (["--num-subbuf", "0"], "from 2"),
    (["--loglevel", "loud"], "warning"),
    (["-c", "vpdi"], "did you mean 'vpid'"),
    (["-c", "perf:thread:luck"], "no perf counter"),
    (["-c", "$app.lonely"], "PROVIDER:NAME"),
    (["-c", "$app.a b:c\""], "PROVIDER:NAME"),
    (["--with", "gravy"], "libc, pthread"),
    (["-e", ""], "pattern"),
    (["-e", "x" * 300], "255"),
    (["--blokcing"], "did you mean '--blocking'"),
    (["--blocking", "--snapshot"], "cannot be --blocking"),
    (["--filter", "n > > 1"], "column 5"),
    (["--filter", "$ctx.luck == 1"], "context"),
    (["--probe", "f(("], "f(("),
])
def test_bad_usage_starts_nothing(options, message):
    _, result = trace.record("touch", "ran", options=options, check=False)
    assert result.returncode == 2 and message in result.stderr
    assert os.listdir() == []


@pytest.mark.parametrize("options, message", [
    (["-e", "rec:smal"], "'rec:smal' matched no event; did you mean 'rec:small'?"),
    (["-e", "rce"], "did you mean 'rec:*'?"),
    (["-e", "small"], "did you mean 'rec:small'?"),
    (["-e", "rec:mumb*"], "did you mean 'rec:numb*'?"),
    (["-x", "rec:txet"], "did you mean 'rec:text'?"),
    (["-e", "something:else"], "the providers are: "),
    (["-e", "rec", "--loglevel", "emerg"], "left no event enabled"),
    (["-e", "rec:text"], "1 event was enabled, but none happened"),
    (["--filter", "n > 5"], "passed the filter"),
    (["-e", "rec:numbered", "--filter", "wrier == 1"],
     "field 'wrier' (did you mean 'writer'?); the fields are: writer, n, tail, check"),
    (["-e", "rec:small", "--filter", 'n == "one"'], "can accept none"),
])
def test_summary_explains(options, message):
    assert message in record("small=1", options=options)[1].stderr


def test_summary_of_a_good_run_is_one_line():
    _, result = record("small=1234", options=["-e", "rec", "-x", "rec:text", "--filter", "n >= 0"])
    assert re.fullmatch(r"lttng-ust: 1,234 events recorded, 0 lost, in trace \(.*\)\n",
                        result.stderr)
    assert record("small=1", options=["-q"], output="second")[1].stderr == ""


def test_program_without_tracer_gives_an_empty_trace_that_opens():
    path, result = trace.record("true")
    assert "no process loaded liblttng-ust" in result.stderr
    assert summary(result.stderr) == trace.balance(path) == (0, 0)


def test_default_folder_is_new_dated_and_private():
    for _ in range(3):
        build.run(build.CLI, "record", subject(), "small=1", umask=0)
    folders = list(Path().iterdir())
    assert len(folders) == 3
    for folder in folders:
        assert re.fullmatch(r"subject-\d{8}-\d{6}(-\d)?", folder.name)
        assert numbers(folder) == [0]
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        assert {(file.is_dir(), stat.S_IMODE(file.stat().st_mode))
                for file in folder.rglob("*")} == {(False, 0o600), (True, 0o700)}


def test_never_overwrites_a_trace():
    os.mkdir("trace")
    path, _ = record("small=2")
    _, result = record("small=5", check=False)
    assert result.returncode == 125 and "never overwritten" in result.stderr
    assert numbers(path) == [0, 1]


def test_clock_that_cannot_be_used_starts_nothing():
    _, result = trace.record("touch", "ran", options=["--clock", "./absent.so"], check=False)
    assert result.returncode == 125 and "absent.so" in result.stderr
    assert os.listdir() == []


def test_a_program_that_lacks_the_recorders_clock_is_reported():
    plugin = build.shared_object(HERE + "slow-clock.c")
    script = "$0 small=2; env -u LTTNG_UST_CLOCK_PLUGIN $0 small=3"
    path, result = trace.record("sh", "-c", script, subject(), options=("--clock", plugin))
    assert trace.balance(path) == summary(result.stderr) == (2, 3)
    assert "lacked the recorder's clock" in result.stderr


@pytest.mark.parametrize("variable, options, clock", [
    (None, ["--clock", "slow.so"], "slow"),
    ("LTTNG_UST_CLOCK_PLUGIN", [], "slow"),
    ("LD_PRELOAD", [], "slow"),
    ("LTTNG_UST_CLOCK_PLUGIN", ["--clock", "monotonic"], "monotonic"),
])
def test_recorder_and_command_share_the_clock(variable, options, clock):
    plugin = build.shared_object(HERE + "slow-clock.c")
    os.symlink(plugin, "slow.so")
    path, _ = trace.record("env", "-C", "/", subject(), "small=2", options=options,
                           env={variable: str(plugin)} if variable else {})
    assert numbers(path) == [0, 1]
    assert f'name = "{clock}"' in (path / "metadata").read_text()


@pytest.mark.parametrize("no_color", ["", "1"])
def test_status_line_on_a_terminal(no_color):
    master, slave = pty.openpty()
    command = [build.CLI, "record", subject(), "small=1234", "pause"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=slave, stderr=slave,
                          env={**os.environ, "TERM": "xterm", "NO_COLOR": no_color}) as recorder:
        shown = b""
        while b"1,234 events" not in shown:
            shown += os.read(master, 4096)
            assert len(shown) < 20000
        recorder.stdin.close()
        while b"recorded" not in shown:
            shown += os.read(master, 4096)
    os.close(master)
    os.close(slave)
    assert (b"\033[32m" in shown) == (not no_color)
    assert shown.rindex(b"\033[r") > shown.rindex(b"recording")
