"""Perf counters and $app contexts, under the recorder."""
import os

import pytest

from tests.support import build, trace
from tests.support.compat import ours

WORKERS = ["main", *["thread"] * 30, "child", "closer"]
NONE, S16, FLOAT, STRING = 0, 2, 9, 11


def counted(*counters):
    """For each counter, (who, before, after) for each piece of work; and the CompletedProcess."""
    path, result = trace.record(ours("perf.c"), options=(
        "-c", ",".join(f"perf:thread:{counter}" for counter in counters)))
    events = [event for event in trace.read(path) if event["msg"] != "replaced"]
    fields = [f"perf_thread_{counter}".replace("-", "_") for counter in counters]
    return [[(before["msg"].split()[0], before.context[field], after.context[field])
             for before, after in zip(events[::2], events[1::2])] for field in fields], result


def kernel_counts(kind):
    return build.run(ours("has-counter.c", libs=()), kind, check=False).returncode == 0


def test_faults_and_cpu_time_follow_each_thread_with_no_descriptor():
    (faults, clock), result = counted("page-fault", "task-clock")
    assert [who for who, _, _ in faults] == WORKERS
    assert all(100 <= after - before < 150 for _, before, after in faults)
    assert [who for who, before, after in clock if after > before] == WORKERS
    at_start, at_end = result.stdout.split()
    assert at_start == at_end


def test_opened_counters_follow_threads_children_and_closefrom():
    if not kernel_counts("migrations") or len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two CPUs, and leave to count events in the kernel")
    (moves,), result = counted("cpu-migrations")
    assert [who for who, _, _ in moves] == WORKERS
    assert all(before <= 1 and after > before for _, before, after in moves)
    at_start, at_end = map(int, result.stdout.split())
    assert at_end - at_start <= 4


def test_a_hardware_counter_counts():
    if not kernel_counts("instructions"):
        pytest.skip("this machine has no hardware counters")
    (instructions,), _ = counted("instructions")
    assert [who for who, before, after in instructions if after - before > 100] == WORKERS


def app_program():
    return ours("app-context.c", f"-I{build.ROOT}")


def test_app_contexts_have_the_providers_values_while_it_is_registered():
    keys = ("level", "ratio", "user", "unknown")
    path, _ = trace.record(app_program(), options=(
        "-c", ",".join(f"$app.demo:{key}" for key in keys)))
    assert [[value for name, value in event.context.items() if name.endswith(keys)]
            for event in trace.read(path)] == [
        [{}] * 4, *([level, 0.5, "ada", {}] for level in (-1, 0, 1)), [{}] * 4]
    assert [[value[1] for name, value in event.context.items() if name.endswith("_tag")]
            for event in trace.read(path)][1] == [S16, FLOAT, STRING, NONE]


def test_filters_read_app_contexts():
    path, _ = trace.record(app_program(), options=(
        "--filter", '$app.demo:level >= 0 && $app.demo:user == "a*"'))
    assert [event["msg"] for event in trace.read(path)] == ["during"] * 2
