"""What pairs with what, on traces written by hand."""
import csv
import io
import random
import struct
from pathlib import Path

import pytest

from tests.support.build import CLI, run
from tests.support.reading import EPOCH_NS, Trace, cli, stats, strict_json, view, view_json


def jobs(*fields, **options):
    kinds = dict.fromkeys(fields, "s32")
    return Trace(**options).declare("app:job_begin", **kinds).declare("app:job_end", **kinds)


def play(trace, script):
    """A script is a list of (time, "B" or "E", values..., {options})."""
    for time, side, *values in script:
        options = values.pop() if values and isinstance(values[-1], dict) else {}
        trace.add(time, "app:job_begin" if side == "B" else "app:job_end", *values, **options)
    return trace


def spans(trace, *words):
    """(begin, end) of each span."""
    rows = csv.DictReader(io.StringIO(cli("export", trace, "--spans", "-o", "-", *words).stdout))
    begins = [(int(row["time_ns"]) - EPOCH_NS, int(row["duration_ns"])) for row in rows]
    return sorted((begin, begin + duration) for begin, duration in begins)


def causes(trace, name="app:job"):
    return {key: n for key, n in stats(trace)["spans"][name]["unpaired_causes"].items() if n}


def test_nothing_pairs_across_a_loss_on_any_cpu():
    trace = jobs().declare("app:tick").add(15, "app:tick", cpu=1).next_packet(lost=2, cpu=1)
    trace.add(45, "app:tick", cpu=1)
    play(trace, [(0, "B"), (10, "E"), (12, "B"), (20, "E"), (25, "B"), (30, "E"), (40, "B"),
                 (50, "E"), (60, "B"), (70, "E")])
    assert spans(trace.write()) == [(0, 10), (60, 70)]
    assert causes("trace") == {"gap": 6}
    summary = stats("trace")
    assert not summary["is_complete"]
    assert [(s["from_ns"] - EPOCH_NS, s["to_ns"] - EPOCH_NS) for s in summary["complete"]] == [
        (0, 15), (45, 70)]
    assert "Complete for 40 ns in 2 stretches" in cli("stats", "trace").stdout


def test_a_loss_in_one_trace_spares_the_spans_of_another():
    play(jobs(), [(0, "B"), (100, "E")]).write("all/whole")
    other = jobs().declare("app:tick").add(10, "app:tick", pid=20).next_packet(lost=1)
    other.add(50, "app:tick", pid=20).write("all/lossy")
    assert spans("all") == [(0, 100)]


def test_nothing_pairs_past_the_damage_of_a_stream():
    trace = jobs().declare("app:tick").add(15, "app:tick", cpu=1).add(25, "app:tick", cpu=1)
    play(trace, [(0, "B"), (10, "E"), (20, "B"), (30, "E")]).write()
    with open("trace/stream_1", "r+b") as stream:
        stream.seek(-20, 2)
        stream.write(b"\xff\xff")
    result = cli("stats", "trace", "--json", check=False)
    assert result.returncode == 1 and strict_json(result.stdout)["spans"][0]["count"] == 1


def test_ids_pair_across_threads_but_not_across_processes():
    trace = play(jobs("id"), [(0, "B", 1), (1, "B", 1, {"pid": 20}), (2, "B", 2),
                              (10, "E", 1, {"tid": 12}), (20, "E", 2),
                              (30, "E", 1, {"pid": 20, "tid": 21})])
    assert spans(trace.write()) == [(0, 10), (1, 30), (2, 20)]


def test_an_end_whose_begin_came_before_the_trace_takes_no_other_begin():
    trace = play(jobs("id"), [(0, "B", 5), (1, "E", 3), (2, "B", 6), (3, "E", 5), (4, "E", 6)])
    assert spans(trace.write()) == [(0, 3), (2, 4)]


def test_ids_that_do_not_match_up_leave_pairing_to_the_thread():
    script = [(10 * n + 5 * end, "BE"[end], n + 100 * end) for n in range(5) for end in (0, 1)]
    trace = play(jobs("id"), script).write()
    assert spans(trace) == [(10 * n, 10 * n + 5) for n in range(5)]
    assert not cli("stats", trace).stderr


@pytest.mark.parametrize("lead, expected", [(600, [(1600, 1600)]), (10**6, [])])
def test_an_end_that_was_stamped_a_little_early_has_a_length_of_0(lead, expected):
    trace = play(jobs("id"), [(1000, "E", 1, {"tid": 12}), (1000 + lead, "B", 1)])
    assert spans(trace.write()) == expected


def test_ends_that_disagree_name_the_option_that_cures_it():
    trace = play(jobs("size", "fd"), [(0, "B", 9, 1), (5, "B", 8, 2), (10, "E", 7, 1),
                                      (20, "E", 6, 2)]).write()
    option = cli("stats", trace).stderr.split()[-2:]
    assert option == ["--span", "app:job_begin,app:job_end,fd"]
    assert spans(trace, *option) == [(0, 10), (5, 20)]
    assert not cli("stats", trace, *option).stderr


@pytest.mark.parametrize("begin_cpu", [0, 1])
@pytest.mark.parametrize("fields", [(), ("n",)])
def test_a_coarse_clock_invents_no_long_span(begin_cpu, fields):
    script = [((2 * n + end) // 7 * 1000, "BE"[end], n, {"cpu": begin_cpu ^ end})
              for n in range(70) for end in (0, 1)]
    found = spans(play(jobs(*fields), script).write())
    true = [(script[i][0], script[i + 1][0]) for i in range(0, 140, 2)]
    assert found == true if fields or begin_cpu else set(found) <= set(true)


@pytest.mark.parametrize("begin, end", [("start", "end"), ("start", "stop"), ("enter", "exit")])
def test_other_suffixes_pair(begin, end):
    trace = Trace().declare(f"ros:call_{begin}").declare(f"ros:call_{end}")
    trace.declare("lttng_ust_statedump:start").declare("lttng_ust_statedump:end")
    trace.add(0, "lttng_ust_statedump:start").add(1, "lttng_ust_statedump:end")
    trace.add(2, f"ros:call_{begin}").add(9, f"ros:call_{end}")
    assert {name: row["total_ns"] for name, row in stats(trace.write())["spans"].items()} == {
        "ros:call": 7}


def test_a_start_between_a_begin_and_an_end_is_an_ordinary_event():
    trace = play(jobs().declare("app:job_start"), [(0, "B")]).add(4, "app:job_start")
    assert spans(play(trace, [(9, "E")]).write()) == [(0, 9)]


def test_a_return_belongs_to_the_entry_with_its_frame_which_is_not_shown():
    trace = Trace().declare("p:f_entry", n="s32", lttng_frame="u64")
    trace.declare("p:f_return", lttng_frame="u64")
    trace.add(0, "p:f_entry", 1, 900).add(10, "p:f_entry", 2, 800).add(20, "p:f_entry", 3, 700)
    trace.add(30, "p:f_entry", 4, 800).add(35, "p:f_return", 800).add(100, "p:f_return", 900)
    assert spans(trace.write()) == [(0, 100), (30, 35)]
    assert causes("trace", "p:f") == {"no_return": 2}
    assert stats("trace")["spans"]["p:f"]["self_ns"] == 100
    for command in (["view"], ["view", "--json"], ["export", "-o", "-"],
                    ["export", "--spans", "-o", "-"],
                    ["export", "-e", "p:f_entry", "--format", "csv", "-o", "-"]):
        assert "frame" not in cli(*command, "trace").stdout


@pytest.mark.parametrize("seed", range(6))
def test_a_total_counts_each_moment_of_a_thread_once(seed):
    generator, trace, waiting = random.Random(seed), jobs("id", "group"), []
    moments, handed_over = {0: set(), 1: set()}, {0: 0, 1: 0}
    for time in range(400):
        if waiting and generator.random() < 0.55:
            begin, tid, group = waiting.pop(generator.choice([0, -1, -1, -1]))
            end_tid = tid if generator.random() < 0.8 else 13
            trace.add(time, "app:job_end", begin, group, tid=end_tid)
            if end_tid == tid:
                moments[group] |= {(tid, moment) for moment in range(begin, time)}
            else:
                handed_over[group] += time - begin
        else:
            waiting.append((time, generator.choice([11, 12]), generator.randrange(2)))
            trace.add(time, "app:job_begin", time, waiting[-1][2], tid=waiting[-1][1])
    row = stats(trace.write(), "--by", "group")["spans"]["app:job"]
    assert row["self_ns"] <= row["total_ns"] == (
        len(moments[0] | moments[1]) + sum(handed_over.values()))
    assert {group["value"]: group["total_ns"] for group in row["groups"]} == {
        group: len(moments[group]) + handed_over[group] for group in (0, 1)}


def test_an_event_in_two_channels_makes_one_span():
    for channel in range(2):
        script = [(10 * n + 5 * end + channel, "BE"[end], n) for n in range(3) for end in (0, 1)]
        play(jobs("n"), script).write(f"all/{channel}")
    assert spans("all") == [(0, 5), (10, 15), (20, 25)]
    assert "6 events came again" in cli("stats", "all").stderr


def test_equal_ids_on_two_hosts_are_two_processes():
    for offset, host in enumerate(["web1", "web2"]):
        trace = jobs("n", env=f'hostname = "{host}";')
        play(trace, [(offset, "B", offset), (10 + offset, "E", offset)]).write(f"all/{host}")
    assert spans("all") == [(0, 10), (1, 11)]
    assert [line.split()[1] for line in view("all")[:2]] == ["10/11@web1", "10/11@web2"]
    assert [event["host"] for event in view_json("all")[:2]] == ["web1", "web2"]
    assert "web1" not in view("all/web1")[0]
    items = strict_json(cli("export", "all", "-o", "-").stdout)["traceEvents"]
    assert len({item["pid"] for item in items if item["ph"] == "X"}) == 2


def test_every_readable_trace_is_read_and_every_other_named():
    for name in ("all/a", "all/cut", "all/stray", "elsewhere"):
        play(jobs(), [(0, "B", {"pid": len(name)})]).write(name)
    Path("all/link").symlink_to("../elsewhere")
    Path("all/same").symlink_to("a")
    Path("all/loop").symlink_to(".")
    Path("all/cut/stream_0").write_bytes(Path("all/cut/stream_0").read_bytes()[:-3])
    Path("all/stray/notes.txt").write_text("This run was slow.\n")
    for name, text in (("empty", ""), ("junk", "junk")):
        Path("all", name).mkdir()
        Path("all", name, "metadata").write_text(text)
    result = cli("view", "all", check=False)
    assert (result.returncode, result.stdout.count("app:job_begin")) == (1, 3)
    for name in ("all/cut", "all/empty", "all/junk", "all/stray/notes.txt"):
        assert name in result.stderr
    assert len(view("all/stray")) == 1 and not list(Path().glob("lttng-ust-*"))


def test_several_folders_are_read_as_one_and_none_twice():
    for offset, name in enumerate(["all/a", "b"]):
        play(jobs(), [(offset, "B", {"pid": offset}), (9, "E", {"pid": offset})]).write(name)
    assert spans("all", "b", "all/a", "./b") == [(0, 9), (1, 9)]
    assert len(stats("all", "b", "--slowest", "5")["slowest"]) == 2
    Path("empty").mkdir()
    result = cli("view", "b", "empty", check=False)
    assert (result.returncode, result.stdout.count("\n")) == (1, 2) and "empty" in result.stderr


def test_too_many_streams_blame_the_limit_on_open_files():
    for n in range(60):
        play(jobs(), [(n, "B")]).write(f"all/{n}")
    result = run("prlimit", "--nofile=48", CLI, "view", "all", check=False)
    assert result.returncode == 1 and "ulimit -n" in result.stderr
    assert "damaged" not in result.stderr


def test_a_trace_needs_no_clock_and_an_event_may_have_its_own_context():
    Path("trace").mkdir()
    Path("trace/metadata").write_text("""/* CTF 1.8 */
        typealias integer { size = 8; align = 8; } := u8;
        trace { major = 1; minor = 8; byte_order = le; };
        stream { event.context := struct { u8 board; }; };
        event { name = "sensor"; context := struct { u8 core; }; fields := struct { u8 v; }; };""")
    Path("trace/stream").write_bytes(bytes([1, 2, 3, 4, 5, 6]))
    assert view("trace")[0].endswith("sensor: v=3  [board=1 core=2]")
    assert [(event["context"], event["fields"])
            for event in view_json("trace", "--filter", "$ctx.core == 5")] == [
        ({"board": 4, "core": 5}, {"v": 6})]


def test_the_timeline_holds_no_number_that_perfetto_would_wrap():
    trace = Trace().declare("app:v", big="u64", small="s64", real="f64", text="string")
    trace.add(0, "app:v", 2**63, -2**63, 1 / 7000, '" 18446744073709551615')
    trace.add(1, "app:v", 2**63 - 1, -5, 0.25, "")
    text = cli("export", trace.write(), "-o", "-").stdout
    assert [item["args"] for item in strict_json(text)["traceEvents"] if item["ph"] == "i"] == [
        {"big": str(2**63), "small": str(-2**63), "real": 1 / 7000,
         "text": '" 18446744073709551615'},
        {"big": 2**63 - 1, "small": -5, "real": 0.25, "text": ""}]
    assert "0.000142" not in text


def test_a_counter_is_a_graph_on_the_timeline():
    trace = Trace().declare("app:depth", value="s64").add(0, "app:depth", 3)
    trace.metadata = trace.metadata.replace("stream_id = 0; \n",
                                            'stream_id = 0; model.emf.uri = "counter:";\n')
    item = strict_json(cli("export", trace.write(), "-o", "-").stdout)["traceEvents"][0]
    assert (item["ph"], item["name"], item["args"]) == ("C", "app:depth", {"value": 3})


def test_csv_keeps_headings_and_strings_apart():
    strings = ["C:\\new", "C:\new", "=1", "'=1", "''=1", b"\xff", "\\xff", "'", ""]
    trace = Trace().declare("app:row", seconds="s32", cpu_id="s32", vtid="s32", s="string")
    for string in strings:
        trace.add(0, "app:row", 77, 88, 99, string)
    head, *rows = csv.reader(io.StringIO(
        cli("export", trace.write(), "--format", "csv", "-o", "-").stdout))
    assert head == ["time_ns", "$ctx.seconds", "$ctx.cpu_id", "vpid", "$ctx.vtid", "seconds",
                    "cpu_id", "vtid", "s"]
    assert len({row[-1] for row in rows}) == len(strings)


def test_the_table_of_spans_has_the_fields_of_both_ends():
    trace = Trace().declare("app:get_begin", id="s32", name="string")
    trace.declare("app:get_end", id="s32", status="s32")
    trace.declare("app:io_begin", tsdl="struct { s32 _fd; } _file;").declare("app:io_end")
    trace.add(0, "app:get_begin", 7, "a,b").add(2, "app:io_begin", raw=struct.pack("<i", 3))
    trace.add(5, "app:io_end").add(10, "app:get_end", 7, 200).add(11, "app:io_end")
    cli("export", trace.write(), "--spans", "-o", "spans.csv")
    inner, outer = csv.DictReader(open("spans.csv", newline=""), strict=True)
    assert outer == {
        "name": "app:get", "time_ns": str(EPOCH_NS), "seconds": "0.000000000", "duration_ns": "10",
        "self_ns": "7", "process": "server", "vpid": "10", "vtid": "11", "end_vtid": "11",
        "id": "7", "begin.name": "a,b", "file.fd": "", "end.id": "7", "status": "200"}
    assert (inner["name"], inner["file.fd"], inner["id"]) == ("app:io", "3", "")
