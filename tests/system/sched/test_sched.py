"""`record --sched`, and how the readers split each span's time."""
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections import Counter, defaultdict
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import attach, build, trace
from tests.support.reading import cli, stats, strict_json
from tests.support.recorder import summary

HERE = "tests/system/sched/"
STATES = ("running_ns", "asleep_ns", "preempted_ns")
MS = 1000000


def timed():
    return build.program(HERE + "timed.c")


def record(*command, options=(), **run_options):
    path, result = trace.record(*command, options=["--sched", *options], check=False, **run_options)
    if "perf_event_paranoid" in result.stderr:
        pytest.skip("this machine refuses perf events")
    assert result.returncode == 0, result.stderr
    return path, result


@pytest.fixture
def allowed():
    record("true", output="trial")


def split(figures):
    return tuple(figures[state] for state in STATES)


def assert_burnt(span, true_ms):
    """A hypervisor may hold the CPU unseen, so running can take longer than the CPU time."""
    assert 0.98 * true_ms * MS < span["running_ns"] < 2 * true_ms * MS
    assert span["asleep_ns"] == 0


def assert_slept(span, true_ms):
    """A thread may be preempted once its timer runs, before it gets to sleep."""
    assert span["asleep_ns"] + span["preempted_ns"] > 0.9 * true_ms * MS
    assert span["asleep_ns"] > 0.5 * true_ms * MS and span["running_ns"] < 0.25 * true_ms * MS


def expected_splits(path):
    """By name, from babeltrace2's events. Each moment of a thread counts once for a name."""
    totals, threads = defaultdict(Counter), {}
    for event in trace.read(path):
        state, since, depths = threads.get(event.context["vtid"], (STATES[0], 0, Counter()))
        for name in +depths:
            totals[name][state] += event.time_ns - since
        if event.name.startswith("lttng_ust_sched:"):
            state = STATES[1 + event["preempted"]] if event.fields else STATES[0]
        else:
            name, _, end = event.name.rpartition("_")
            depths[name] += 1 if end == "begin" else -1
        threads[event.context["vtid"]] = state, event.time_ns, depths
    return {name: split(total) for name, total in totals.items()}


@pytest.mark.parametrize("options", [[], ["--clock=monotonic"], ["--snapshot"]])
def test_times_are_the_true_ones(options):
    path, result = record(timed(), "burn=40", "nap=100", "fork", "lock=100", "nest=10", "share=40",
                          options=options)
    spans = stats(path)["spans"]
    assert_burnt(spans["timed:burn"], 40)
    assert_slept(spans["timed:nap"], 100)
    assert_slept(spans["timed:lock"], 100)
    assert 0.98 * 80 * MS < spans["timed:share"]["running_ns"] < 160 * MS
    assert spans["timed:share"]["preempted_ns"] > 30 * MS
    expected = expected_splits(path)
    del spans["timed:all"]  # it begins in the parent and ends in the child
    for name, span in spans.items():
        assert sum(split(span)) == span["total_ns"] and split(span) == expected[name], name
    assert summary(result.stderr) == trace.balance(path)


def test_every_reader_has_the_same_figures():
    path, _ = record(timed(), "burn=5", "nap=10", "nest=6")
    whole = stats(path, "--by", "odd", "--slowest", "1")
    spans = whole["spans"]
    (root,) = strict_json(cli("tree", path, "--json").stdout)["children"]
    for call in (root, *root["children"], whole["slowest"][0]):
        assert split(call) == split(spans[call["name"]])
    for group in spans["timed:nest"]["groups"]:
        assert sum(split(group)) == group["total_ns"]
        assert 0 < group["asleep_ns"] <= spans["timed:nest"]["asleep_ns"]
    for command in ("stats", "tree"):
        assert "RUNNING ASLEEP PREEMPTED" in " ".join(cli(command, path).stdout.split())
    assert list(stats(path, "--sort=asleep")["spans"])[-1] == "timed:burn"
    assert split(stats(path, "-e", "timed:nap*")["spans"]["timed:nap"]) == split(spans["timed:nap"])

    cli("export", path, "-o", "timeline.json")
    items = strict_json(Path("timeline.json").read_text())["traceEvents"]
    (nap,) = (item for item in items if item["name"] == "timed:nap")
    assert nap["args"]["ms"] == 10 and split(nap["args"]) == split(spans["timed:nap"])
    sleeps = [item["dur"] for item in items if item["name"] == "asleep"
              and nap["ts"] <= item["ts"] < nap["ts"] + nap["dur"] - 0.0005]
    assert round(1000 * sum(sleeps)) == nap["args"]["asleep_ns"]
    assert not [item for item in items if "lttng_ust_sched" in item["name"]]


@pytest.mark.parametrize("options", [["--trigger", "timed:nap > 90ms", "--window", "1ms"],
                                     ["--max-size", "1M"], ["--live"]])
def test_other_ways_of_recording(options):
    path, result = record(timed(), "bounce=200", "nap=100", "nest=3", options=options)
    assert_slept(stats(path)["spans"]["timed:nap"], 100)
    assert summary(result.stderr) == trace.balance(path)
    shown = result.stdout.count("lttng_ust_sched:")
    assert shown == (len(trace.read(path, "lttng_ust_sched:")) if "--live" in options else 0)


def test_the_page_has_the_split():
    path, _ = record(timed(), "nap=10")
    page = cli("export", path, "--format", "html", "-o", "-").stdout
    row = next(line for line in page.splitlines() if '"name">timed:nap</td>' in line)
    assert re.findall(r'data-value="(\d+)"', row)[-3:] == [
        str(ns) for ns in split(stats(path)["spans"]["timed:nap"])]


def test_trace_without_switches_has_no_split():
    path, _ = trace.record(timed(), "nap=1")
    assert not set(STATES) & set(stats(path)["spans"]["timed:nap"])
    assert "ASLEEP" not in cli("stats", path).stdout + cli("tree", path).stdout


@pytest.mark.parametrize("contexts", ["none", "procname,pid_ns,ip,$app.no:one,vtid"])
def test_other_contexts(contexts):
    path, _ = record(timed(), "nap=100", options=["-c", contexts])
    assert_slept(stats(path)["spans"]["timed:nap"], 100)
    assert trace.read(path, "lttng_ust_sched:")
    (thread,) = strict_json(cli("tree", path, "--json", "--by-thread").stdout)["threads"]
    assert thread["name"] == "timed"


@pytest.mark.parametrize("contexts", ["vtid", "pid_ns"])
def test_command_in_another_pid_namespace(contexts):
    if build.run("unshare", "-rpf", "true", check=False).returncode:
        pytest.skip("no namespaces here")
    path, _ = record("unshare", "-rpf", "sh", "-c", '"$0" nap=100; sleep 0.5', timed(),
                     options=["-c", contexts])
    assert_slept(stats(path)["spans"]["timed:nap"], 100)


def test_recorder_in_a_time_namespace(allowed):
    unshare = ("unshare", "-rTf", "--monotonic=1000")
    if build.run(*unshare, "true", check=False).returncode:
        pytest.skip("no time namespaces here")
    build.run(*unshare, build.CLI, "record", "--sched", "-o", "trace", timed(), "nap=100")
    assert_slept(stats("trace")["spans"]["timed:nap"], 100)


@contextmanager
def paused(*command, **options):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                          stderr=subprocess.PIPE, **options) as process:
        try:
            process.stdout.readline()
            yield process
        finally:
            process.kill()


def go_on(process):
    process.stdin.write("\n")
    process.stdin.flush()
    assert process.stdout.readline()


@attach.needs_ptrace
def test_attached_process_as_an_ordinary_user():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        command, user = attach.unprivileged(Path(folder))
        program = shutil.copy(timed(), folder)
        result = subprocess.run([command, "record", "--sched", "-o", "own", program, "nap=100"],
                                capture_output=True, text=True, **user)
        if "perf_event_paranoid" in result.stderr or attach.SCOPE:
            pytest.skip("this machine refuses that to users")
        assert_slept(stats(f"{folder}/own")["spans"]["timed:nap"], 100)
        with paused(program, "pause", "burn=40", "fork", "lock=100", "pause", **user) as process:
            with attach.attached(process.pid, "--sched", cli=[command], **user):
                go_on(process)
        spans = stats(f"{folder}/trace")["spans"]
        assert_burnt(spans["timed:burn"], 40)
        assert_slept(spans["timed:lock"], 100)


def test_lost_switches_are_counted_and_spoil_no_answer(allowed):
    count = 20000
    with paused(build.CLI, "record", "--sched", "-o", "trace", timed(), "nap=50", "pause",
                f"bounce={count}", "pause", "lock=100") as recorder:
        recorder.send_signal(signal.SIGSTOP)
        os.waitpid(recorder.pid, os.WUNTRACED)
        go_on(recorder)
        recorder.send_signal(signal.SIGCONT)
        build.until(lambda: any(file.stat().st_size > 100000
                                for file in Path("trace").glob("channel0_1????")),
                    "the recorder to catch up")
        errors = recorder.communicate("\n", timeout=60)[1]
    recorded, lost = summary(errors)
    assert lost and recorded + lost > 3 * count and "context switches" in errors
    assert trace.balance("trace") == (recorded, lost)
    spans = stats("trace")["spans"]
    assert spans["timed:bounce"]["unpaired_causes"]["gap"] and not spans["timed:bounce"]["count"]
    assert_slept(spans["timed:nap"], 50)


def test_snapshot_splits_no_span_whose_switches_were_overwritten():
    path, _ = record(timed(), "nap=10", "bounce=10000", "lock=100",
                     options=["--snapshot", "--subbuf-size=4k"])
    spans = stats(path)["spans"]
    assert (spans["timed:bounce"]["count"], spans["timed:lock"]["count"]) == (0, 1)
    assert_slept(spans["timed:lock"], 100)


def test_refusal_names_the_setting_and_starts_nothing():
    result = build.run(build.program(HERE + "refuser.c", libs=[]), build.CLI, "record", "--sched",
                       "-o", "trace", "touch", "started", check=False)
    assert result.returncode == 125 and "kernel.perf_event_paranoid" in result.stderr
    assert os.listdir() == []


@pytest.mark.skipif(not build.HAS_TSC, reason="needs another clock")
def test_clock_that_the_kernel_lacks_is_refused():
    _, result = trace.record("true", options=["--sched", "--clock=tsc"], check=False)
    assert result.returncode == 125 and "--clock monotonic" in result.stderr


def test_command_with_no_events_is_still_explained():
    assert "only context switches" in record("sleep", "0.01")[1].stderr
