"""Each event that is missing from a recording is explained, by its own cause."""
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.recorder import HERE, TINY, finish, numbers, record, running, subject, summary

SHORT_WAIT = {"LTTNG_UST_REGISTER_TIMEOUT": "300"}
LONG_WAIT = {"LTTNG_UST_REGISTER_TIMEOUT": "60000"}


def latecomer():
    return build.program(HERE + "latecomer.c")


def plugin():
    return build.shared_object(HERE + "latecomer.c", flags=["-DPLUGIN"])


def needs(*command):
    if build.run(*command, check=False).returncode:
        pytest.skip(f"cannot run {' '.join(command)}")


def state(folder="trace"):
    return Path(folder, ".state").read_text().split()


@pytest.mark.parametrize("step", ["stall", "stall-fork", "stall-unshare"])
def test_provider_is_recorded_once_a_stalled_recorder_answers(step):
    path, result = trace.record(latecomer(), step, plugin(), env=SHORT_WAIT)
    assert [event["n"] for event in trace.read(path, "late:plugin", lossy=True)] == [2]
    assert summary(result.stderr)[1] == 1 and "stopped or too busy" in result.stderr


def test_provider_is_recorded_in_a_process_out_of_descriptors():
    path, result = trace.record(latecomer(), "no-descriptors", plugin(), env=LONG_WAIT)
    assert [event["n"] for event in trace.read(path, "late:made", lossy=True)][-1] == 2
    assert summary(result.stderr)[1] == 0 or "`ulimit -n`" in result.stderr


def test_program_that_starts_during_a_stall_joins_later_and_is_named():
    path, result = trace.record(latecomer(), "stall-exec", plugin(), env=SHORT_WAIT)
    assert [event["n"] for event in trace.read(path, "late:main")] == [2]
    assert f"process {result.stdout.strip()} (latecomer)" in result.stderr
    assert "stopped or too busy" in result.stderr and "token" not in result.stderr
    assert "missed" in state()


def test_programs_that_come_and_go_during_a_stall_are_named():
    script = 'kill -STOP $PPID; "$0" small=1; "$0" small=1; kill -CONT $PPID'
    _, result = trace.record("sh", "-c", script, subject(), env=SHORT_WAIT)
    assert result.stderr.count("(subject)") == 2 and "stopped or too busy" in result.stderr
    assert "refused" not in result.stderr


@pytest.mark.parametrize("change", [
    ["-i"], ["-u", "LTTNG_UST_RECORDER"], ["-u", "LTTNG_UST_RECORDER_TOKEN"],
    ["-i", "setsid", "-f", "sh", "-c", '"$0" "$1"; :']])
def test_descendant_with_its_own_environment_is_recorded(change):
    path, result = trace.record("env", *change, subject(), "small=3", options=["-q"])
    assert numbers(path) == [0, 1, 2] and not result.stderr


def starter():
    return build.program(HERE + "starter.c", libs=[])


def test_program_that_is_started_without_the_preloads_is_named():
    ways = ("execl execlp execle long-execle execv execvp execve execvpe fexecve execveat "
            "posix_spawn posix_spawnp system popen vfork").split()
    for way in ways:
        os.symlink("/bin/echo", f"by-{way}")
    script = 'for way in $2; do "$0" $way ./by-$way $1; "$0" execv ./absent $1; done'
    for choice in ("keep", "drop"):
        _, result = trace.record("sh", "-c", script, starter(), choice, " ".join(ways), check=False,
                                 options=["--with", "dl", "--strict=loss", "--force"])
        assert result.stdout == "a b\n" * len(ways)
        named = re.findall(r"'./([-\w]+)[ ab]*' was started with an environment", result.stderr)
        assert sorted(named) == sorted(f"by-{way}" for way in ways if choice == "drop")
        assert result.returncode == (123 if named else 0)


@pytest.mark.x86_64
@pytest.mark.parametrize("function", ["execl", "execve", "posix_spawn"])
def test_functions_that_start_programs_can_still_be_probed(function):
    path, _ = trace.record(starter(), function, "/bin/echo", "keep", options=["--probe", function])
    assert len(trace.read(path, f"probe:{function}")) == 1


def test_empty_address_keeps_a_descendant_out():
    path, _ = trace.record("env", "LTTNG_UST_RECORDER=", subject(), "small=3")
    assert numbers(path) == []


@pytest.mark.parametrize("folder", ["long" * 30, "run-12:30", "absent/folder"])
def test_descendant_in_another_network_namespace_is_recorded(folder):
    needs("unshare", "-rn", "true")
    if "/" not in folder:
        os.mkdir(folder)
    path, _ = trace.record("unshare", "-rn", subject(), "small=3",
                           env={"TMPDIR": os.path.abspath(folder)})
    assert numbers(path) == [0, 1, 2]


def test_descendant_with_neither_network_nor_environment_is_recorded():
    needs("unshare", "-rn", "true")
    path, _ = trace.record("unshare", "-rn", "env", "-i", subject(), "small=3")
    assert numbers(path) == [0, 1, 2]


def test_descendant_that_cannot_see_the_socket_either_is_recorded():
    needs("unshare", "-mn", "true")
    os.mkdir("private")
    path, _ = trace.record("unshare", "-mn", "sh", "-c",
                           'mount -t tmpfs none "$TMPDIR" && "$0" small=3', subject(),
                           env={"TMPDIR": os.path.abspath("private")})
    assert numbers(path) == [0, 1, 2]


def test_process_short_of_descriptors_is_named():
    _, result = trace.record("prlimit", "--nofile=4", subject(), "small=3")
    assert "(subject) is not recorded" in result.stderr and "`ulimit -n`" in result.stderr


def test_recorder_short_of_descriptors_says_so_or_records_everything():
    outcomes = set()
    for limit in range(12, 40 + 8 * os.cpu_count(), 1 + os.cpu_count() // 2):
        result = build.run("prlimit", f"--nofile={limit}", build.CLI, "record", "--force", "-o",
                           "trace", "sh", "-c", '"$0" small=1 & "$0" small=1 & "$0" small=1; wait',
                           subject(), check=False, env=LONG_WAIT)
        outcomes.add(result.returncode)
        if result.returncode:
            assert "`ulimit -n`" in result.stderr, limit
        else:
            assert summary(result.stderr) == (3, 0) and result.stderr.count("\n") == 1, limit
    assert outcomes == {0, 125}


def test_refused_marker_reaches_the_summary():
    program = build.program(HERE + "latecomer.c", flags=["-DWIDE", "-w"])
    _, result = trace.record("sh", "-c", '"$0" none none 2>/dev/null', program,
                             options=["--strict=loss"], check=False)
    assert result.returncode == 123 and "late:wide" in result.stderr


def test_refused_setting_reaches_the_summary_once():
    _, result = trace.record("sh", "-c", '"$0" small=1 2>/dev/null; "$0" small=1 2>/dev/null',
                             subject(), env={"LTTNG_UST_REGISTER_TIMEOUT": "soon"})
    assert result.stderr.count("'soon'") == 1


@pytest.mark.parametrize("also_fitting", [False, True])
def test_call_site_that_fits_no_provider_is_named(also_fitting):
    def provider(kind):
        return build.shared_object(HERE + "misfit.c", flags=[f"-DKIND={kind}", "-DPROVIDER"])

    program = build.program(HERE + "misfit.c", flags=["-DKIND=long"])
    path, result = trace.record(program, provider("int"), *[provider("long")] * also_fitting)
    assert len(trace.read(path, "misfit:")) == also_fitting
    assert ("a call site of misfit:event" in result.stderr) != also_fitting
    assert "none happened" not in result.stderr


@pytest.mark.parametrize("options, cause", [
    (["-x", "rec"], "-x left no event"), (["--loglevel", "emerg", "-x", "rec"], "-x and --log"),
    (["-e", "rec", "-x", "nothing", "--loglevel", "emerg"], ": --loglevel left no event"),
    (["-e", "nothing", "--loglevel", "info"], ": -e left no event"),
    (["-x", "rec:small"], "others were left out by -x")])
def test_empty_trace_names_the_option(options, cause):
    assert cause in record("small=1", options=options)[1].stderr


@pytest.mark.parametrize("damage", [
    lambda: shutil.rmtree("trace"), lambda: os.unlink("trace/metadata"),
    lambda: os.truncate("trace/metadata", 0),
    lambda: [path.unlink() for path in Path("trace").glob("channel*")]])
def test_recording_that_is_removed_fails(damage):
    with running("small=3", "pause") as recorder:
        build.until(lambda: sum(f.stat().st_size for f in Path("trace").glob("channel*")))
        damage()
        said = finish(recorder)
    assert recorder.returncode == 125
    assert "the recording is lost" in said and "0 lost" not in said


def test_recording_that_is_moved_says_where_it_is():
    with running("pause", "small=3") as recorder:
        os.rename("trace", "elsewhere")
        assert "elsewhere" in finish(recorder)
    assert recorder.returncode == 0 and numbers("elsewhere") == [0, 1, 2]


def test_trace_says_whether_it_was_finished():
    with running("pause") as recorder:
        assert state() == ["started"]
        finish(recorder)
    assert state() == ["started", "finished"]


@pytest.mark.parametrize("options, fails", [
    ([], ""), (["-e", "rec:smal"], "match"), (["-x", "nothing"], "match"),
    (["--probe", "no_such_function"], "match"), (["--filter", "nn == 1"], "match"),
    (["--with", "functions"], "match"), (["--sdt", "no:site"], "match"),
    (["-e", "rec:text"], ""), (["--snapshot", *TINY], "")])
def test_strict_match(options, fails):
    for choice in ("", "=match", "=loss"):
        _, result = record("small=1000", options=["--force", "--strict" + choice, *options],
                           check=False)
        assert result.returncode == (123 if fails and choice != "=loss" else 0), result.stderr


@pytest.mark.parametrize("choice, status", [("", 123), ("=loss", 123), ("=match", 0)])
def test_strict_loss(choice, status):
    with running("pause", "small=5000", "pause", options=["--strict" + choice, *TINY]) as recorder:
        recorder.send_signal(signal.SIGSTOP)
        recorder.stdin.write("\n")
        recorder.stdin.flush()
        recorder.stdout.readline()
        recorder.send_signal(signal.SIGCONT)
        assert summary(finish(recorder))[1] > 0
    assert recorder.returncode == status


def test_strict_keeps_the_status_of_a_command_that_fails():
    assert trace.record("false", options=["--strict"], check=False)[1].returncode == 1
    assert trace.record("true", options=["--strict", "--force"], check=False)[1].returncode == 123
    assert trace.record("true", options=["--strict=los"], check=False)[1].returncode == 2


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path("trace").rglob("*")}


def test_force_replaces_a_trace_and_its_side_files_only():
    record("small=5")
    for name in ("channel0_99", ".channel0_0.cut", ".mine", ".film.cut"):
        Path("trace", name).touch()
    path, _ = record("small=2", options=["--force"])
    assert numbers(path) == [0, 1] and Path("trace/.mine").exists()
    assert not [*path.glob("channel0_99"), *path.glob(".ch*.cut"), *path.glob(".replaced*")]
    assert Path("trace/.film.cut").exists()


@pytest.mark.parametrize("options", [[], ["--force"]])
@pytest.mark.parametrize("name", [".state", ".index/mine"])
def test_hidden_file_of_another_program_is_spared(name, options):
    Path("trace", name).parent.mkdir(parents=True)
    Path("trace", name).write_text("mine")
    before = contents()
    _, result = record("small=2", options=options, check=False)
    assert result.returncode == 125 and "another file has" in result.stderr
    assert contents() == before


def test_folder_that_a_wildcard_emptied_is_used_afresh():
    record("small=5000")
    build.run("sh", "-c", "rm trace/*")
    record("small=2")
    assert state() == ["started", "finished"]
    assert build.run(build.CLI, "view", "trace").stdout.count("rec:small") == 2


def test_force_goes_through_a_link_to_the_folder_but_none_inside_it():
    record("small=5", output="real")
    os.symlink("real", "trace")
    shutil.move("real/.index", "kept")
    os.symlink("../kept", "real/.index")
    kept = os.listdir("kept")
    record("small=2", options=["--force"])
    assert numbers("real") == [0, 1] and os.listdir("kept") == kept and os.path.islink("trace")


@pytest.mark.parametrize("add", [
    lambda: Path("trace/notes.txt").write_text("mine"), lambda: os.mkdir("trace/channel0_77"),
    lambda: Path("trace/metadata").write_text("my own metadata"),
    lambda: Path("trace/channel0_77").write_text("no stream"),
    lambda: os.mkfifo("trace/channel0_77"),
    lambda: os.symlink(sys.executable, "trace/channel0_77")])
def test_force_removes_nothing_beside_other_files(add):
    record("small=5")
    add()
    before = contents()
    _, result = record("small=2", options=["--force"], check=False)
    assert result.returncode == 125 and "nothing was removed" in result.stderr
    assert contents() == before


def test_force_keeps_the_trace_if_the_command_cannot_run():
    record("small=5")
    before = contents()
    assert trace.record("./absent", options=["--force"], check=False)[1].returncode == 127
    assert contents() == before


def test_force_spares_a_recording_in_progress():
    with running("small=1", "pause") as recorder:
        assert "still being recorded" in record(options=["--force"], check=False)[1].stderr
        finish(recorder)
    assert numbers("trace") == [0]


def test_export_writes_nothing_into_a_trace():
    record("small=5")
    record("small=1", output="other")
    os.symlink("trace/metadata", "link")
    os.symlink("trace/new.json", "dangling")
    os.symlink("trace/.index", "shortcut")
    os.link(next(Path("trace").glob("channel*")), "twin")
    before = contents()
    for place in ("trace/metadata", "trace/new.json", "trace/.state", "other/../trace/metadata",
                  "link", "dangling", "shortcut/new", "twin"):
        for source in ("trace", "other"):
            result = build.run(build.CLI, "export", source, "--format=json", "-o", place,
                               check=False)
            assert result.returncode == 1 and "trace" in result.stderr, place
    assert contents() == before
    Path("metadata").write_text("no trace's")
    build.run(build.CLI, "export", "trace", "-o", "beside.json")
