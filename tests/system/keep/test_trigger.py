"""record --trigger and --window."""
import re
from pathlib import Path

import pytest

from tests.support import build, recorder, trace
from tests.support.reading import cli, stats, view, view_json
from tests.system.keep.support import finish, jobs, read_until, record, recording

MS = 10**6


def events(path):
    return [each for each in view_json(path) if each["event"].startswith("app:")]


def clock_offset_ns(path):
    text = (path / "metadata").read_text()
    seconds, rest = (int(re.search(rf"\b{key} = (-?\d+)", text)[1])
                     for key in ("offset_s", "offset"))
    return seconds * 10**9 + rest


def slow_jobs(records, least_ns):
    begins = {each["fields"]["n"]: each["time_ns"] for each in records
              if each["event"] == "app:job_begin"}
    spans = {each["fields"]["n"]: (begins.get(each["fields"]["n"]), each["time_ns"])
             for each in records if each["event"] == "app:job_end"}
    return {n: (begin, end) for n, (begin, end) in spans.items()
            if begin and end - begin > least_ns}


@pytest.mark.parametrize("half,clock", [
    (2500000, []), (100000, ["--clock", "tsc"] * build.HAS_TSC)])
def test_one_slow_job_among_many_is_kept_with_its_surroundings_alone(half, clock):
    path, result = record(f"jobs={half} slow=300 jobs={half}", "--trigger", "app:job > 200ms",
                          "--window", "1ms", "--blocking", "--strict", *clock)
    kept = events(path)
    slow = slow_jobs(kept, 200 * MS)
    assert half in slow and f"fired {len(slow)} time" in result.stderr
    assert all(any(begin - MS <= each["time_ns"] <= end + MS for begin, end in slow.values())
               for each in kept)
    assert [each["event"] for each in kept].count("app:middle") == 1
    assert recorder.summary(result.stderr) == (len(kept), 0) == trace.balance(path)
    assert f"{4 * half + 3 - len(kept):,} events were outside the windows" in result.stderr


def test_windows_hold_all_their_events_on_every_cpu_and_stats_knows_the_gaps():
    path, result = record(
        "cpu=0 begin=1 ticks=3000 fail=1 ticks=3000 fail=7 cpu=1 ticks=3000 slow=400 cpu=0 "
        "ticks=3000 sleep=50 fail=9 ticks=30 cpu=1 fail=8 end=1 ticks=3000",
        "--trigger", "job>=390 ms", "--trigger", "app:fail if code > 5", "--window", "10ms",
        "--clock", "monotonic", "--subbuf-size", "4k", "--blocking")
    kept, offset = events(path), clock_offset_ns(path)
    causes = [*slow_jobs(kept, 390 * MS).values(), *(
        (each["time_ns"],) * 2 for each in kept if each["fields"].get("code", 0) > 5)]
    windows = [(begin - offset - 10 * MS, end - offset + 10 * MS) for begin, end in causes]
    assert len(windows) == 4 and "fired 3 times" in result.stderr
    found = {each["fields"]["n"] for each in kept if each["event"] == "app:tick"}
    for line in Path("ticks").read_text().splitlines():
        n, before, after = map(int, line.split())
        if any(begin <= before and after <= end for begin, end in windows):
            assert n in found
        if all(after < begin or end < before for begin, end in windows):
            assert n not in found
    assert {each["time_ns"] for each in kept} == {
        each.time_ns for each in trace.read(path, lossy=True)}
    summary = cli("stats", path).stdout
    assert "incomplete" in summary and "trigger" in summary and "stretches" in summary
    assert "Lost" not in summary and stats(path)["spans"]["app:job"]["count"] == 1
    assert any("no trigger kept" in line for line in view(path))


def test_nothing_pairs_across_the_time_between_two_windows():
    path, _ = record("begin=1 fail=1 sleep=900 end=1 begin=1 sleep=900 fail=1 end=1",
                     "--trigger", "app:fail", "--window", "200ms")
    assert len(events(path)) == 4
    for side_file in ("", ".state", ".index"):
        build.run("rm", "-rf", path / (side_file or "none"))
        assert stats(path)["spans"]["app:wait"]["count"] == 0


def test_a_window_is_written_while_the_program_runs():
    with recording("jobs=1000 fail=1 wait", "-o", "trace", "--trigger", "fail", "--window", "1h"):
        build.until(lambda: "app:fail" in cli("view", "trace", check=False).stdout)


def test_a_pair_of_events_with_any_names_is_a_span():
    path, _ = record("fail=1 sleep=300 ticks=1", "--trigger", "fail, app:tick > 200ms",
                     "--window", "0")
    assert [each["event"] for each in events(path)] == ["app:fail", "app:tick"]


def test_a_hang_is_reported_and_its_start_kept():
    path, result = record("begin=1 sleep=300 fail=1", "--trigger", "app:wait > 100ms",
                          "--window", "1ms")
    assert "app:wait had not ended after" in result.stderr and "never fired" in result.stderr
    assert [each["event"] for each in events(path)] == ["app:wait_begin"]


def peak_mebibytes(steps, *options):
    result = build.run("time", "-f", "%M", "-o", "peak", build.CLI, "record", "-o", "trace",
                       "--blocking", "--num-subbuf", "4", *options, "--", jobs(), *steps.split())
    return int(Path("peak").read_text()) / 1024, result.stderr


def test_the_window_shrinks_at_the_limit_of_memory():
    peak, errors = peak_mebibytes("fill=500000 fail=1", "--trigger", "app:fail", "--window", "1h")
    assert "shrank" in errors and peak < 330
    assert 150000 < stats("trace")["events"]["app:filler"]["count"] < 270000


def test_a_span_with_more_events_than_memory_holds_is_kept_whole():
    peak, errors = peak_mebibytes("begin=1 fill=400000 end=1", "--trigger", "app:wait > 1ms")
    summary = stats("trace")
    assert summary["events"]["app:filler"]["count"] == 400000 and peak < 330
    assert summary["spans"]["app:wait"]["count"] == 1 and "shrank" not in errors


def test_live_shows_only_what_a_trigger_keeps():
    with recording("jobs=100 sleep=100 fail=1 wait", "--live", "--trigger", "app:fail",
                   "--window", "20ms") as process:
        assert b"app:job" not in read_until(process.stdout.fileno(), b"app:fail: code 1\n")
        assert "fired 1 time" in finish(process)[1]


@pytest.mark.parametrize("trigger,complaint", [
    ("app:jbo > 1ms", "did you mean 'app:job'"), ("app:job", "needs a time"),
    ("app:fail > 1ms", "names no span"), ("app:fail if cod == 1", "lacks a field")])
def test_a_trigger_that_cannot_fire_is_named(trigger, complaint):
    _, result = record("jobs=1", "--trigger", trigger, "--strict", check=False)
    assert result.returncode == 123 and complaint in result.stderr


@pytest.mark.parametrize("options", [
    ["--trigger", text] for text in ("", "> 1s", "a:b > soon", "a:b < 1s", "a:b if", "a:b if x >")
] + [["--window", "1s"], ["--window", "-1", "--trigger", "a"], ["--trigger", "a", "--snapshot"],
     ["--live", "--snapshot"], ["--max-size", "1k"], ["--max-size", "16M", "--live"],
     ["--max-size", "1M", "--subbuf-size", "1M"]], ids=" ".join)
def test_bad_usage_starts_nothing(options):
    result = cli("record", *options, "--", "touch", "done", check=False)
    assert result.returncode == 2 and options[0] in result.stderr and not any(Path().iterdir())
