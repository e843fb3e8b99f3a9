import operator
import random

import pytest

from tests.support import trace
from tests.support.build import program
from tests.support.emulator import lighter

PATHS = pytest.mark.parametrize("contexts", ["vpid,vtid", "procname,vtid", "pid_ns,vtid"])


def payloads(*arguments, options=()):
    # Lazy binding would run the dynamic loader on the handler's small stack.
    binary = program("tests/system/core/payloads.c", flags=["-Wl,-z,now"])
    return trace.record(binary, *arguments, options=options)[0]


def declared(scenario, *options, output="trace"):
    return trace.record(program("tests/system/core/declared.c"), scenario, options=options,
                        output=output)


@PATHS
def test_strings_of_every_size_arrive_whole(contexts):
    sizes = [*range(1, 520), 4095, 4096, 65000, 66000, 200000]
    events = trace.read(payloads("sizes", *sizes, options=(
        "-c", contexts, "--blocking", "--subbuf-size", "1M")))
    assert [(event["text"], event["n"]) for event in events] == [("x" * n, n) for n in sizes]


def test_events_larger_than_a_sub_buffer_are_counted():
    path = payloads("sizes", 10, 5000, 20, 4000000, 30, options=("--subbuf-size", "4k"))
    assert trace.balance(path) == (3, 2)


def test_an_absurd_length_is_counted():
    assert trace.balance(payloads("absurd")) == (2, 1)


@PATHS
def test_events_nest_to_any_depth(contexts):
    events = trace.read(payloads("nest", 100, options=("-c", contexts)))
    assert [(event["n"], event["text"]) for event in events] == [
        (n, chr(ord("a") + n % 26) * 1000) for n in reversed(range(100))]


def test_a_string_that_changes_leaves_the_event_whole():
    count = lighter(20000, 2000)
    events = trace.read(payloads("changing", count, options=("--blocking",)))
    assert [event["n"] for event in events] == list(range(count))
    assert all(set(event["text"]) == {"x"} for event in events)


@PATHS
def test_a_first_event_may_come_from_a_handler_on_a_small_stack(contexts):
    events = trace.read(payloads("handler", 300, options=("-c", contexts)))
    assert len({event.context["vtid"] for event in events}) == 300


def test_declared_events_carry_every_kind():
    events = trace.read(declared("kinds")[0])
    assert [event["small"] for event in events] == [0, -1, -2]
    fields = {name: value for name, value in events[1].fields.items() if "length" not in name}
    assert fields == {
        "small": -1, "ratio": 0.5, "nothing": "(null)", "level": ("high", 7), "pair": [3, 4],
        "word": "word", "origin": {"x": -1, "tag": "a"},
        "path": [{"x": -1, "tag": "a"}, {"x": 2, "tag": "b"}]}


def test_a_filter_sees_a_hidden_field_that_the_trace_lacks():
    event, = trace.read(declared("kinds", "--filter", "secret == 2")[0])
    assert event["small"] == -2 and event["ratio"] == 0.5 and "secret" not in event.fields


@pytest.mark.parametrize("name", ["s8", "u8", "s16", "u16", "s32", "u32", "s64", "u64"])
def test_the_fast_path_compares_integers_of_every_width(name):
    operators = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge,
                 "&": operator.and_}
    every = [event.fields for event in trace.read(declared("integers")[0])]
    choices = random.Random(name)
    for idx, (symbol, holds) in enumerate(operators.items()):
        bound, second = choices.choice([-2, 1, 2]), choices.choice(["", " && s16 > 0"])
        path, _ = declared("integers", "--filter", f"({name} {symbol} {bound}){second}",
                           output=f"trace{idx}")
        # Filters see every integer as a signed one of 64 bits.
        assert [event.fields for event in trace.read(path)] == [
            fields for fields in every if holds((fields[name] + 2**63) % 2**64 - 2**63, bound)
            and (not second or fields["s16"] > 0)]


def test_the_field_limit_is_served_and_refused_past_it():
    path, result = declared("wide")
    assert "more than 1024 fields" in result.stdout
    assert trace.read(path)[0].fields == {f"f{n}": n for n in range(1024)}


def test_an_invalid_event_is_named_and_spares_the_others():
    path, result = declared("invalid")
    assert "rt:bad: its log level" in result.stderr
    assert [(event.name, event["small"]) for event in trace.read(path)] == [("rt:good", 5)]
