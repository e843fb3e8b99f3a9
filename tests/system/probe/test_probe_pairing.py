"""What ties a return to its entry, and which of a call's events are recorded."""
import pytest

from tests.support import trace
from tests.support.probe import options_for, plain, probed, x86_64_only

pytestmark = x86_64_only


@pytest.fixture
def calls():
    return plain("calls.c", flags=["-rdynamic"])


def pairs(got):
    """(entry, return) for each return, as a reader finds them: by name and frame."""
    entries, found = {}, []
    for event in got.events:
        name, end = event.name.rsplit("_", 1)
        if end == "entry":
            entries[name, event.context["frame"]] = event
        else:
            found.append((entries.pop((name, event.context["frame"])), event))
    return found


@pytest.mark.parametrize("probes", [["descend(long n)@both"], ["descend(long n)", "desc*@return"]])
def test_a_return_carries_the_frame_of_its_own_entry(calls, probes):
    got = probed(calls, "recursion", 20, probes=probes)
    assert [(entry["n"], end["retval"]) for entry, end in pairs(got)] == [(n, n) for n in range(21)]


def test_tail_calls_share_a_place_but_not_a_frame(calls):
    got = probed(calls, "tail_calls", 41, probes=["is_even(int n)@both", "is_odd(int n)@both"])
    assert [entry["n"] for entry, _ in pairs(got)] == list(range(42))
    assert len({event.context["frame"] % 2**48 for event in got.events}) == 1


def test_an_exception_leaves_its_entries_without_returns():
    got = probed(plain("throws.cpp"), probes=["thrower(int n)@both", "catcher(int n)->int@both"])
    assert [(entry["n"], end["retval"]) for entry, end in pairs(got) if "catcher" in end.name] == [
        (n, -1 if n % 2 else n) for n in range(100)]
    assert [entry["n"] for entry, end in pairs(got) if "thrower" in end.name] == [*range(0, 100, 2)]


def test_one_end_alone_has_no_frame(calls):
    got = probed(calls, "tail_calls", 1, probes=["leaf", "is_odd@return"])
    assert [event.context["frame"] for event in got.events] == [None, None]


def test_patterns_that_overlap_in_one_end_record_it_once(calls):
    assert probed(calls, "tail_calls", probes=["leaf@both", "lea[f]"]).counts == {
        "leaf_entry": 1, "leaf_return": 1}


@pytest.mark.parametrize("condition, kept", [
    ("n > 17", [18, 19, 20]), ("n == 3 || n == 11", [3, 11]), ("n < 2 && $ctx.vtid > 0", [0, 1])])
def test_a_filter_on_an_argument_keeps_whole_calls(calls, condition, kept):
    got = probed(calls, "recursion", 20, probes=["descend(long n)@both", "main@both"],
                 options=["--filter", condition])
    assert [(entry["n"], end["retval"]) for entry, end in pairs(got)] == [(n, n) for n in kept]
    assert len(got.events) == 2 * len(kept)


def test_a_filter_on_a_string_keeps_whole_calls(calls):
    got = probed(calls, "strings", probes=["echo(str text)->str@both"],
                 options=["--filter", 'text == "pla*"'])
    assert [list(event.fields.values()) for event in got.events] == [["plain"], ["plain"]]


def test_a_filter_on_the_result_keeps_returns_alone(calls):
    got = probed(calls, "recursion", 20, probes=["descend(long n)@both"],
                 options=["--filter", "retval > 17"])
    assert [event.fields for event in got.events] == [{"retval": n} for n in (18, 19, 20)]


@pytest.mark.parametrize("probes, names", [
    (["libc.so.6:*open*(str path)"], ["open"]),
    (["libc.so.6:__open*(str path)", "libc.so.6:op?n*(str path)"], ["open"]),
    (["libc.so.6:*open*(str path)", "open64(str path)"], ["open64"]),
    (["open(str path)", "open64(str path)"], ["open64", "open"])])
def test_a_glob_records_a_call_under_one_alias(probes, names):
    got = probed("cat", "/dev/null", probes=probes)
    assert sorted(event.name for event in got.events if event["path"] == "/dev/null") == [
        f"probe:{name}_entry" for name in names]


@pytest.mark.parametrize("flags, caught", [
    ([], ["compiled"]), (["-fno-asynchronous-unwind-tables"], ["compiled", "precompiled"])])
def test_returns_into_a_runtimes_code_are_left_alone_and_counted(flags, caught):
    path, result = trace.record(plain("runtime.c", flags=flags),
                                options=options_for(["service(str caller)->str@both"]))
    returns = trace.read(path, "probe:service_return", lossy=True)
    assert [event["retval"] for event in returns] == caught
    assert trace.balance(path) == (3 + len(caught), 3 - len(caught))
    assert "generated: own address" in result.stdout and "left alone" in result.stderr
    assert ("precompiled: own address" in result.stdout) == (len(caught) == 1)
