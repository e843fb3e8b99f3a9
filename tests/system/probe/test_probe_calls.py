"""Arguments, results, and the ways in which a call can end."""
from collections import Counter

import pytest

from tests.support import build, trace
from tests.support.probe import event_names, options_for, plain, probed, x86_64_only

pytestmark = x86_64_only


@pytest.fixture
def calls():
    return plain("calls.c", flags=["-rdynamic"])


@pytest.mark.parametrize("flags", ["-O2 -pie", "-O0 -no-pie -fno-pie", "-Os -s -rdynamic",
                                   "-O2 -fcf-protection"])
def test_every_type_is_read_from_registers_and_the_stack(flags):
    got = probed(plain("calls.c", flags=flags.split()), "typed", probes=[
        "typed(s8 a, u16 b, int c, long d, ptr e, str f, double g, u64 h, s32 i)->double@both"])
    assert [(event.name, event.fields) for event in got.events] == [
        ("probe:typed_entry", dict(a=-1, b=65535, c=-3, d=-4000000000, e=0x50, f="six", g=7.5,
                                   h=2**64 - 1, i=-9)),
        ("probe:typed_return", dict(retval=15))]


@pytest.mark.parametrize("count", [8, 9])
def test_doubles_come_from_every_argument_register(calls, count):
    got = probed(calls, "typed", probes=[f"reals({', '.join(['double'] * count)})"],
                 env={"LTTNG_UST_DEBUG": "1"})
    assert list(got.events[0].fields.values()) == list(range(1, count + 1))
    assert "probes are slow" not in got.stderr


def test_bad_pointers_record_placeholders(calls):
    got = probed(calls, "strings", probes=["echo(str text)->str@both"])
    expected = ["plain", "(null)", *["(unreadable)"] * 3, "xxx", "x" * 4095]
    assert got.values("echo_entry", "text") == got.values("echo_return") == expected


@pytest.mark.parametrize("suffix, names", [("", ["entry"]), ("@entry", ["entry"]),
                                           ("@return", ["return"]), ("@both", ["entry", "return"])])
def test_the_suffix_chooses_the_events(calls, suffix, names):
    assert probed(calls, "tail_calls", probes=["leaf" + suffix]).counts == {
        f"leaf_{name}": 1 for name in names}


def test_overlapping_patterns_record_once(calls):
    assert probed(calls, "tail_calls", probes=["leaf", "lea[f]"]).counts == {"leaf_entry": 1}


def test_deep_recursion(calls):
    path, _ = trace.record(calls, "recursion", 70000, options=options_for(["descend@return"]))
    assert event_names(path) == ["descend_return"] * 70001


def test_tail_calls_return_innermost_first(calls):
    got = probed(calls, "tail_calls", 1001, probes=["is_even@both", "is_odd@both"])
    names = [event.name for event in got.events]
    assert len(names) == 2004
    assert [name.replace("return", "entry") for name in names[:1001:-1]] == names[:1002]


def test_returns_past_the_limit_are_counted_as_lost(calls):
    path, _ = trace.record(calls, "tail_calls", 39999, options=options_for(
        ["is_even@return", "is_odd@return", "leaf@return"]))
    read, lost = trace.balance(path)
    assert lost > 0 and read + lost == 40001
    assert len(trace.read(path, "probe:leaf", lossy=True)) == 1


def test_longjmp_skips_the_returns_that_it_skips(calls):
    got = probed(calls, "longjmp", 100,
                 probes=["jumper@both", "catcher@both", "libc.so.6:__sigsetjmp->int@return"])
    assert got.values("catcher_return") == list(range(100))
    assert got.counts["jumper_entry"] == 400 and "jumper_return" not in got.counts
    assert got.values("__sigsetjmp_return")[-200:] == [0, 1] * 100


def test_both_sides_of_a_fork_return(calls):
    got = probed(calls, "fork", probes=["forker@both", "leaf"])
    assert got.counts == {"forker_entry": 1, "forker_return": 2, "leaf_entry": 2}
    assert sorted(got.values("forker_return")) == [0, 1]


def test_thread_exit(calls):
    assert probed(calls, "thread_exit", 50, probes=["quitter@both"]).counts == {
        "quitter_entry": 50, "quitter_return": 25}


@pytest.mark.parametrize("spec", ["echo(str text)@both", "echo@both"])
def test_signal_handlers_that_interrupt_a_probe_are_recorded(calls, spec):
    path, result = trace.record(calls, "signals", 30, options=options_for([spec, "on_alarm@both"]))
    counts = Counter(event_names(path))
    handled = counts["on_alarm_entry"]
    assert counts["on_alarm_return"] == handled >= 30
    assert counts["echo_entry"] == counts["echo_return"] == int(result.stdout) + handled


def test_longjmp_out_of_a_probe_leaves_probes_working(calls):
    path, _ = trace.record(calls, "signal_longjmp", 50, options=options_for(["echo(str text)"]))
    texts = [event["text"] for event in trace.read(path, "probe:", lossy=True)]
    assert texts.count("after") == 50


def test_coroutines_return_out_of_order(calls):
    got = probed(calls, "coroutines", 50, probes=["yield@both"])
    assert got.values("yield_return") == [0, 1] * 49 + [0]


def test_backtraces_pass_through_return_probes(calls):
    got = probed(calls, "backtrace", probes=["tracer@both", "main@both"])
    assert got.stdout == build.run(calls, "backtrace").stdout and "_start" in got.stdout
    assert len(got.events) == 4


def test_the_functions_that_recording_uses_do_not_recurse(calls):
    def run(count):
        return probed(calls, "libc", count, output=f"trace{count}", probes=[
            "malloc(u64 size)@both", "memcpy(ptr to, str from, u64 size)@both", "strnlen",
            "clock_gettime(int clock)@both", "echo(str text)"])

    few, many = run(100), run(300)
    assert many.values("malloc_entry", "size").count(12345) == 300
    assert many.values("memcpy_entry", "size").count(777) == 300
    assert many.values("clock_gettime_entry", "clock").count(7) == 300
    assert len(many.events) - len(few.events) == 200 * 7


@pytest.mark.parametrize("libs", [(), ("-Wl,--no-as-needed", *build.TRACER_LIBS)],
                         ids=["plain", "linked"])
def test_the_calls_of_the_tracer_itself_are_not_counted(libs):
    got = probed(plain("calls.c", libs=libs), "frugal", probes=[
        "libc.so.6:malloc(u64 size)", "*getenv(str name)", "pthread_sigmask", "socket", "_Fork"])
    assert got.counts == {"_Fork_entry": 1, "malloc_entry": 2, "getenv_entry": 2}
    assert got.values("malloc_entry", "size") == [77, 77]


def test_hits_in_a_spawned_child_do_not_disturb_the_parent(calls):
    got = probed(calls, "spawn", probes=["libc.so.6:execve(str path)", "leaf"],
                 options=["--context", "vpid"])
    parent, child = map(int, got.stdout.split())
    assert [event.context["vpid"] for event in got.named("leaf_entry")] == [parent, parent]
    assert got.values("execve_entry", "path") == ["/bin/true", "/bin/sh", "/bin/sh"]
    pids = [event.context["vpid"] for event in got.named("execve_entry")]
    assert pids[0] == child and len({parent, *pids}) == 4


def test_filters_apply(calls):
    got = probed(calls, "recursion", 20, probes=["descend(long n)"], options=["--filter", "n < 3"])
    assert got.values("descend_entry", "n") == [2, 1, 0]


@pytest.mark.parametrize("cc, flags", [("g++", []), ("clang++", []),
                                       ("g++", ["-static-libgcc", "-static-libstdc++"])])
def test_exceptions_and_cancellation_unwind_through_return_probes(cc, flags):
    got = probed(plain("throws.cpp", cc=cc, flags=flags), probes=[
        "thrower@both", "tail_*@both", "catcher->int@both", "leave@both", "__cxa_throw@both",
        "_Unwind_RaiseException@both"])
    assert got.values("catcher_return") == [-1 if i % 2 else i for i in range(100)]
    for name in ("thrower", "tail_inner", "tail_outer"):
        assert (got.counts[f"{name}_entry"], got.counts[f"{name}_return"]) == (100, 50)
    assert (got.counts["leave_entry"], got.counts["__cxa_throw_entry"]) == (2, 50)


def test_demangled_names():
    got = probed(plain("throws.cpp"), probes=[
        "shop::Cart::add(ptr self, int price)", "shop::Cart::operator()->int@return",
        "throws:shop::twice<*>", "shop::label", "_Z7catcheri"])
    assert got.values("shop::Cart::add_entry", "price") == [1, 2]
    assert got.values("shop::Cart::operator()_return") == [5]
    assert got.counts["shop::twice<int>_entry"] == got.counts["shop::label_entry"] == 1
    assert got.counts["_Z7catcheri_entry"] == 100
