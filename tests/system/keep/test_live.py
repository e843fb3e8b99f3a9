"""record --live, view --follow and stats --follow."""
import json
import os
import pty
import re
import signal
import subprocess
from pathlib import Path

from tests.support import attach, build, recorder
from tests.support.reading import cli, stats, view
from tests.system.keep.support import finish, jobs, read_until, record, recording, started

WANDER = "cpu=0 jobs=3000 begin=1 cpu=1 sleep=60 jobs=3000 slow=60 cpu=0 end=1"


def test_live_prints_what_view_does():
    path, result = record(WANDER, "--live")
    assert result.stdout.split("\n")[:-1] == view(path) and len(view(path)) == 12005


def test_live_prints_while_the_program_waits_and_writes_no_trace():
    with recording("fail=1 wait fail=2 wait", "--live") as process:
        assert read_until(process.stdout.fileno(), b"code 1\n").count(b"\n") == 1
        process.stdin.write(b"\n")
        read_until(process.stdout.fileno(), b"code 2\n")
        assert recorder.summary(finish(process)[1]) == (2, 0) and process.returncode == 0
    assert not any(Path().iterdir())


def test_a_reader_that_stalls_holds_nothing_up_and_is_told_what_it_missed():
    with recording("fill=100000 touch", "--live", "--blocking", "--strict") as process:
        build.until(Path("done").exists)
        output, errors = finish(process)
    shown, lost = recorder.summary(errors)
    assert process.returncode == 123 and "did not keep up" in errors
    assert shown == output.count("app:filler") and shown + lost == 100000
    assert lost == sum(int(n.replace(",", "")) for n in re.findall(r"!! lost ([\d,]+)", output))


def test_a_closed_pipe_ends_only_the_printing():
    with recording("fail=1 wait jobs=100000", "--live", "-o", "trace", "--blocking") as process:
        read_until(process.stdout.fileno(), b"code 1\n")
        process.stdout.close()
        process.stdin.close()
        assert process.wait(60) == 0
    assert stats("trace")["spans"]["app:job"]["count"] == 100000


def test_a_signal_ends_the_wait_for_a_stalled_reader():
    with recording("jobs=20000", "--live", "-o", "trace") as process:
        build.until(lambda: Path("trace/.state").exists()
                    and "finished" in Path("trace/.state").read_text())
        process.send_signal(signal.SIGTERM)
        process.wait(60)
        assert "interrupted" in finish(process)[1]


def test_following_prints_what_view_does_later():
    with (recording(f"fail=1 wait {WANDER} fail=2 wait", "-o", "trace") as writer,
          started("view", "--follow", "trace") as follower):
        text = read_until(follower.stdout.fileno(), b"code 1\n")
        writer.stdin.write(b"\n")
        text += read_until(follower.stdout.fileno(), b"code 2\n")
        finish(writer)
        assert finish(follower) == ["", ""] and follower.returncode == 0
    assert text.decode() == cli("view", "trace").stdout == cli("view", "-f", "trace").stdout


def test_following_a_capped_trace_misses_nothing_in_silence():
    with (recording("fail=1 wait fill=20000 fail=2", "-o", "trace", "--max-size", "1M",
                    "--blocking") as writer, started("view", "-f", "--json", "trace") as follower):
        text = read_until(follower.stdout.fileno(), b"\n").decode()
        finish(writer)
        records = [json.loads(line) for line in (text + finish(follower)[0]).splitlines()]
    assert records[-1]["fields"] == {"code": 2} and follower.returncode == 0
    gaps = [(each["time_ns"], each["fields"]["until_ns"]) for each in records
            if "until_ns" in each["fields"]]
    last_n, last_ns = -1, records[0]["time_ns"]
    for each in (each for each in records if each["event"] == "app:filler"):
        assert each["fields"]["n"] == last_n + 1 or any(
            begin <= each["time_ns"] and last_ns <= end for begin, end in gaps)
        last_n, last_ns = each["fields"]["n"], each["time_ns"]


def test_following_ends_when_the_recorder_is_killed():
    with (recording("fail=1 wait", "-o", "trace") as writer,
          started("view", "--follow", "trace") as follower):
        read_until(follower.stdout.fileno(), b"code 1\n")
        writer.kill()
        assert "!! lost" in finish(follower)[0]


def test_stats_keeps_its_table_up_to_date_on_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    leader, terminal = pty.openpty()
    with (recording("jobs=111 wait jobs=222 wait", "-o", "trace") as writer,
          started("stats", "--follow", "trace", "--by", "vtid", stdout=terminal) as follower):
        read_until(leader, b"222 events")
        writer.stdin.write(b"\n")
        assert b"A\x1b[" in read_until(leader, b"666 events")
        follower.send_signal(signal.SIGINT)
        assert follower.wait(60) == 0
    os.close(leader)
    os.close(terminal)


def test_stats_follows_to_the_end_and_then_agrees_with_a_later_reading():
    with (recording(f"fail=1 sleep=300 {WANDER}", "-o", "trace") as writer,
          started("stats", "--follow", "trace", "--json") as follower):
        finish(writer)
        assert json.loads(finish(follower)[0]) == json.loads(cli("stats", "trace", "--json").stdout)


@attach.needs_ptrace
def test_an_attach_prints_live_and_ends_with_its_reader():
    with subprocess.Popen([jobs(), "touch", *["sleep=10", "fail=1"] * 10000]) as program:
        try:
            build.until(Path("done").exists)
            with started("record", "-p", str(program.pid), "--live", "--trigger=fail") as process:
                read_until(process.stdout.fileno(), b"code 1\n")
                process.stdout.close()
                assert process.wait(60) == 0 and program.poll() is None
        finally:
            program.kill()
