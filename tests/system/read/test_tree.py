"""Self time, `lttng-ust tree`, and folded stacks."""
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from tests.support import trace as recording
from tests.support.build import program, run
from tests.support.reading import Trace, cli, stats, strict_json

TIMED = ("request", "burn", "nap", "wait_for_lock")


def calls(names="abc"):
    trace = Trace()
    for name in names:
        trace.declare(f"p:{name}_entry", n="s32").declare(f"p:{name}_return")
    return trace.declare("q:wait_begin", id="s32").declare("q:wait_end", id="s32")


def play(trace, script, start=0, **options):
    """In "a( b( )b )a", each word takes 10 ns. "w<" and ">w" are a wait that changes thread."""
    for idx, word in enumerate(script.split()):
        time = start + 10 * idx
        if word == "w<":
            trace.add(time, "q:wait_begin", 1, **options)
        elif word == ">w":
            trace.add(time, "q:wait_end", 1, tid=99)
        elif word.endswith("("):
            trace.add(time, f"p:{word[0]}_entry", idx, **options)
        elif word != ".":
            trace.add(time, f"p:{word[1]}_return", **options)
    return trace


def flatten(node, path=()):
    rows = {}
    for child in node["children"]:
        own = (*path, child["name"].split(":")[-1])
        rows[";".join(own)] = child["count"], child["total_ns"], child["self_ns"]
        rows |= flatten(child, own)
    return rows


def tree(trace, *words):
    return strict_json(cli("tree", trace, "--json", *words).stdout)


def folded(trace, *words):
    lines = cli("export", trace, "--format", "folded", "-o", "-", *words).stdout.splitlines()
    return {stack: int(ns) for stack, ns in (line.rsplit(" ", 1) for line in lines)}


def test_the_text_shows_each_path_longest_first():
    trace = play(calls(), "a( c( )c b( c( . )c )b )a").write()
    assert cli("tree", trace).stdout.splitlines() == [
        "      TOTAL  SHARE       SELF       COUNT  SPAN",
        "      80 ns 100.0%      30 ns           1  p:a",
        "      40 ns  50.0%      20 ns           1  |- p:b",
        "      20 ns  25.0%      20 ns           1  |  `- p:c",
        "      10 ns  12.5%      10 ns           1  `- p:c"]
    assert list(flatten(tree(trace, "--depth", "1"))) == ["a"]
    assert list(stats(trace, "--sort", "count")["spans"]) == ["p:c", "p:a", "p:b"]
    assert list(stats(trace, "--sort", "self_ns")["spans"])[-1] == "p:b"
    assert re.search(r"TOTAL +SELF.*\np:a .* 80 ns +30 ns", cli("stats", trace).stdout)


def test_a_span_that_changes_thread_or_never_ends_is_nobodys_parent_or_child():
    trace = play(calls(), "c( a( w< b( )b >w )a").write()
    assert flatten(tree(trace)) == {"a": (1, 50, 40), "a;b": (1, 10, 10), "wait": (1, 30, 30)}
    assert "unpaired" in cli("tree", trace).stderr


def test_a_request_that_ends_inside_a_later_call_leaves_the_calls_nested():
    trace = calls().add(0, "p:a_entry", 0).add(10, "q:wait_begin", 1).add(20, "p:b_entry", 0)
    trace.add(30, "q:wait_end", 1).add(40, "p:b_return").add(50, "p:a_return")
    assert flatten(tree(trace.write())) == {
        "a": (1, 50, 30), "a;b": (1, 20, 20), "wait": (1, 20, 20)}


def test_threads_roots_and_callers():
    trace = play(play(calls(), "a( b( b( )b )b )a"), "c( b( )b )c", start=100, tid=12).write()
    assert {t["tid"]: list(flatten(t)) for t in tree(trace, "--by-thread")["threads"]} == {
        11: ["a", "a;b", "a;b;b"], 12: ["c", "c;b"]}
    assert flatten(tree(trace, "--root", "b")) == {"b": (2, 40, 30), "b;b": (1, 10, 10)}
    assert flatten(tree(trace, "--callers", "p:b")) == {
        "b": (3, 40, 40), "b;a": (1, 30, 20), "b;b": (1, 10, 10), "b;b;a": (1, 10, 10),
        "b;c": (1, 10, 10)}
    assert "did you mean 'p:b'" in cli("tree", trace, "--callers", "p:bb").stderr


def test_one_request_is_chosen_by_its_length_or_by_a_filter():
    trace = play(calls(), "a( b( )b b( c( . )c )b b( c( )c )b )a").write()
    slowest, = tree(trace, "--root", "b", "--slowest", "1")["slowest"]
    expected = {"b": (1, 40, 20), "b;c": (1, 20, 20)}
    assert (slowest["fields"], flatten(slowest)) == ({"n": 3}, expected)
    assert flatten(tree(trace, "--filter", "n == 3")) == expected


@pytest.mark.parametrize("seed", range(4))
def test_random_calls_give_the_tree_of_a_plain_calculation(seed):
    generator, names = random.Random(seed), "abcdefghijklmnopqrst"[:2 + 6 * seed]
    trace, stacks, expected, counts = calls(names), {11: [], 12: []}, Counter(), Counter()
    for time in range(3000):
        tid = generator.choice(list(stacks))
        stack = stacks[tid]
        if stack and (time > 2800 or generator.random() < 0.15 * len(stack)):
            counts[";".join(stack)] += 1
            trace.add(time, stack.pop() + "_return", tid=tid)
        elif time <= 2800:
            stack.append("p:" + generator.choice(names))
            trace.add(time, stack[-1] + "_entry", 0, tid=tid)
        expected.update(";".join(stack) for stack in stacks.values() if stack)
    assert folded(trace.write()) == expected
    assert {path: row[0] for path, row in flatten(tree("trace")).items()} == {
        path.replace("p:", ""): count for path, count in counts.items()}
    for name, row in stats("trace")["spans"].items():
        assert row["self_ns"] == sum(ns for path, ns in expected.items() if path.endswith(name))
        assert row["total_ns"] == sum(ns for path, ns in expected.items() if name in path)


def test_recursion_past_the_deepest_level_still_adds_up():
    trace = play(calls(), "a( " * 50000 + ")a " * 50000).write()
    stacks = folded(trace)
    assert len(stacks) == 400 and sum(stacks.values()) == 999990
    assert "400 deep" in cli("tree", trace, "--slowest", "1", "--depth", "1").stderr


def test_a_name_stays_one_frame():
    trace = Trace().declare("a;b c_begin").declare("a;b c_end")
    assert folded(trace.add(0, "a;b c_begin").add(5, "a;b c_end").write()) == {"a\\x3bb c": 5}


@pytest.mark.parametrize("flags", [["-pie", "-fPIE"], ["-no-pie", "-fno-PIE"]])
def test_instrumented_functions_go_by_their_names(flags):
    Path("lib.cc").write_text("namespace geo { int area(int x) { return x * x; } }")
    Path("app.cc").write_text("""namespace geo { int area(int); }
        static int twice(int x) { return geo::area(x) + geo::area(x); }
        int main() { return twice(1) != 2; }""")
    build = ["g++", "-finstrument-functions"]
    run(*build, "-shared", "-fPIC", "lib.cc", "-o", "libgeo.so")
    run(*build, *flags, "app.cc", "./libgeo.so", "-o", "app")
    folder, _ = recording.record("./app", options=("--with", "functions"))
    assert set(folded(folder)) == {"main", "main;twice", "main;twice;geo::area"}
    assert not cli("tree", folder).stderr
    run(*build, "-O1", "-shared", "-fPIC", "lib.cc", "-o", "libgeo.so")
    result = cli("tree", folder)
    assert "libgeo.so:0x" in result.stdout and "has changed since" in result.stderr


def test_functions_that_share_a_name_are_pointed_out():
    Path("app.cc").write_text("void f(int) {} void f(char) {} int main() { f(1); f('1'); }")
    run("g++", "-finstrument-functions", "app.cc", "-o", "app")
    folder, _ = recording.record("./app", options=("--with", "functions"))
    assert flatten(tree(folder))["main;f"][0] == 2
    assert "such as f, are counted together" in cli("tree", folder).stderr


@pytest.mark.x86_64
def test_a_program_whose_times_are_known():
    """It measures each function itself, from inside and from outside."""
    folder, result = recording.record(
        program("tests/system/read/timed.c", libs=()), 3, 1,
        options=("--clock", "monotonic", *(f"--probe={name}@both" for name in TIMED)))
    spans = {name.removeprefix("probe:"): row for name, row in stats(folder)["spans"].items()}
    for name, inside, outside in map(str.split, result.stdout.splitlines()):
        assert int(inside) <= spans[name]["total_ns"] <= int(outside), name
    request = spans.pop("request")
    assert spans["burn"]["total_ns"] >= 3 * 200_000 and spans["wait_for_lock"]["count"] == 3
    assert request["total_ns"] - request["self_ns"] == sum(r["total_ns"] for r in spans.values())
    assert folded(folder) == {"probe:request": request["self_ns"]} | {
        f"probe:request;probe:{name}": row["total_ns"] for name, row in spans.items()}
