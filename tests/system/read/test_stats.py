"""`lttng-ust stats`, on traces written by hand."""
import math
import random

import pytest

from tests.support.reading import Trace, cli, stats


def jobs(**options):
    trace = Trace(**options).declare("app:job_begin", id="s32", kind="string")
    return trace.declare("app:job_end", id="s32", status="s32")


def figures(row, *names):
    return tuple(row[name] for name in names)


def test_counts_rates_bytes_and_losses():
    trace = Trace().declare("app:a", n="s32", s="string").declare("app:b", n="u64")
    trace.add(0, "app:a", 1, "abc").add(10**9, "app:a", 2, "").next_packet(lost=5)
    summary = stats(trace.add(2 * 10**9, "app:b", 3).write())
    assert figures(summary, "count", "bytes", "lost_events") == (3, 21, 5)
    assert figures(summary["events"]["app:a"], "count", "per_second", "bytes") == (2, 1, 13)
    assert "Lost on CPU 0: 5 events" in cli("stats", "trace").stdout


@pytest.mark.parametrize("count", [1, 7, 1024, 1025, 20000])
@pytest.mark.parametrize("scale", [4, 14])
def test_percentiles_agree_with_a_plain_calculation(count, scale):
    generator = random.Random(count)
    durations = [int(generator.lognormvariate(scale, 2)) for _ in range(count)]
    trace, now = jobs(), 0
    for duration in durations:
        trace.add(now, "app:job_begin", 0, "").add(now + duration, "app:job_end", 0, 0)
        now += duration
    span = stats(trace.write())["spans"]["app:job"]
    durations.sort()
    for percent in (50, 90, 99):
        expected = durations[math.ceil(count * percent / 100) - 1]
        assert span[f"p{percent}_ns"] == pytest.approx(expected, rel=0.005)
    assert figures(span, "count", "min_ns", "max_ns", "total_ns") == (
        count, durations[0], durations[-1], sum(durations))
    assert sum(bar["count"] for bar in span["histogram"]) == count
    for bar in span["histogram"]:
        assert bar["count"] == sum(bar["from_ns"] <= d < bar["to_ns"] for d in durations)


def test_spans_pair_within_a_thread_and_recursion_nests():
    trace = jobs().add(0, "app:job_end", 0, 0).add(1, "app:job_begin", 1, "")
    trace.add(2, "app:job_begin", 2, "", tid=12).add(3, "app:job_begin", 3, "")
    trace.add(4, "app:job_begin", 4, "", pid=20).add(10, "app:job_end", 3, 0)
    span = stats(trace.add(101, "app:job_end", 1, 0).write())["spans"]["app:job"]
    assert figures(span, "count", "min_ns", "max_ns") == (2, 7, 100)
    assert figures(span, "unpaired", "never_begun", "never_ended") == (3, 1, 2)


def test_a_key_pairs_across_threads_and_prefers_the_same_process():
    trace = Trace().declare("q:push", job="s32").declare("q:pop", job="u64")
    trace.add(0, "q:push", 1).add(1, "q:push", 1, pid=20).add(2, "q:push", 2)
    trace.add(11, "q:pop", 1, pid=20, tid=21).add(100, "q:pop", 1, tid=12)
    trace.add(52 + 50, "q:pop", 2, pid=30)
    span = stats(trace.write(), "--span", "q:push,pop,job")["spans"]["q:push..q:pop"]
    assert figures(span, "count", "min_ns", "total_ns", "unpaired") == (3, 10, 210, 0)


def test_one_event_may_end_a_span_and_begin_the_next():
    trace = Trace().declare("ui:frame")
    for time in (0, 10, 30):
        trace.add(time, "ui:frame")
    span = stats(trace.write(), "--span", "ui:frame,ui:frame")["spans"]["ui:frame..ui:frame"]
    assert figures(span, "count", "total_ns") == (2, 30)


def six_jobs():
    trace = jobs()
    for n in range(6):
        trace.add(100 * n, "app:job_begin", n, "ab"[n % 2], tid=11 + n % 3)
        trace.add(101 * n + 1, "app:job_end", n, 500 if n == 4 else 200, tid=11 + n % 3)
    return trace.write()


@pytest.mark.parametrize("field, totals", [
    ("kind", {"a": 9, "b": 12}), ("status", {200: 16, 500: 5}), ("vtid", {11: 5, 12: 7, 13: 9})])
def test_by_groups_on_the_begin_the_end_or_a_context(field, totals):
    groups = stats(six_jobs(), "--by", field)["spans"]["app:job"]["groups"]
    assert {group["value"]: group["total_ns"] for group in groups} == totals


@pytest.mark.parametrize("expression, total", [('kind == "b"', 12), ("status == 500", 5)])
def test_a_span_counts_if_either_event_is_selected(expression, total):
    span = stats(six_jobs(), "--filter", expression)["spans"]["app:job"]
    assert figures(span, "total_ns", "unpaired") == (total, 0)


def test_the_text_has_a_table_and_a_histogram():
    lines = [line.split() for line in cli("stats", six_jobs()).stdout.splitlines()]
    assert "app:job 6 3 ns 6 ns 6 ns 21 ns 0".split() in lines
    assert ["4", "ns", "and", "up", "3", "#" * 40] in lines


def test_slowest_shows_payloads_and_what_the_process_did_meanwhile():
    trace = jobs().declare("app:locked", by="s32")
    trace.add(0, "app:job_begin", 1, "holder", tid=12).add(5, "app:locked", 1, tid=12)
    trace.add(10, "app:job_begin", 2, "waiter").add(20, "app:job_begin", 3, "stranger", pid=20)
    trace.add(30, "app:job_begin", 4, "stuck", tid=13).add(40, "app:job_end", 3, 0, pid=20)
    trace.add(100, "app:job_end", 1, 0, tid=12).add(101, "app:locked", 2)
    trace.add(200, "app:job_end", 2, 504).add(300, "app:locked", 9, tid=14)
    first, second = stats(trace.write(), "--slowest", "2")["slowest"]
    assert (first["duration_ns"], first["fields"]["id"], second["fields"]["id"]) == (190, 2, 1)
    assert first["end"]["fields"]["status"] == 504
    assert [(row["name"], row["same_thread"], [sample["fields"] for sample in row["samples"]])
            for row in first["meanwhile"]] == [
        ("app:locked", True, [{"by": 2}]),
        ("app:job", False, [{"id": 4, "kind": "stuck"}, {"id": 1, "kind": "holder"}]),
        ("app:locked", False, [{"by": 1}])]


def test_limits_on_groups_and_open_spans_lose_no_count():
    trace = jobs()
    for n in range(250100):
        trace.add(n, "app:job_begin", n, "")
    summary = stats(trace.add(10**6, "app:job_end", 100, 0).write(), "--by", "id")
    assert figures(summary["spans"]["app:job"], "count", "unpaired") == (1, 250099)
    assert len(summary["events"]["app:job_begin"]["groups"]) == 10000
    assert summary["events"]["app:job_begin"]["count"] == 250100


def test_pairing_without_thread_ids_is_warned_of():
    trace = jobs(contexts=()).add(0, "app:job_begin", 1, "").add(1, "app:job_end", 1, 0)
    assert "no vtid context" in cli("stats", trace.write()).stderr
