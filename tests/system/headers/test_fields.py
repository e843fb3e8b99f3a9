"""Every kind of field comes back with its value, and is evaluated exactly when it should be."""
import pytest

from tests.support import build, trace
from tests.support.headers import HERE, build_program, own_events, recorded

EVERY_FIELD = [
    ("fields:empty", {}),
    ("fields:constant", {"answer": 42}),
    ("fields:scalars", {
        "s8": -2, "u8": 2**8 - 2, "s16": -2, "u16": 2**16 - 2, "s32": -2, "u32": 2**32 - 2,
        "s64": -2, "u64": 2**64 - 2, "truth": 1, "hex": 0xfffe, "address": 0x1234,
        "net": 0x01020304, "net_hex": 0x01020304, "single": 1.5, "twice": 1.5}),
    ("fields:strings", {"text": "café", "after": 7}),
    ("fields:strings", {"text": "(null)", "after": 7}),
    ("fields:strings", {"text": "x" * 3000, "after": 7}),
    ("fields:arrays", {"plain": [0x0102, -2, 3], "hex": [0x0102, 0xfffe], "net": [0x0201, -257],
                       "net_hex": [0x0201, 0xfeff], "cut": "hel", "padded": "hello"}),
    ("fields:sequences", {
        "_plain_length": 2, "plain": [0x0102, -2], "_hex_length": 2, "hex": [0x0102, 0xfffe],
        "_net_length": 2, "net": [0x0201, -257], "_net_hex_length": 2, "net_hex": [0x0201, 0xfeff],
        "_text_length": 3, "text": "hel"}),
    ("fields:sequences", {
        "_plain_length": 0, "plain": [], "_hex_length": 0, "hex": [], "_net_length": 0, "net": [],
        "_net_hex_length": 0, "net_hex": [], "_text_length": 1, "text": "h"}),
    ("fields:wall", {"colour": ("zero", 0)}),
    ("fields:wall", {"colour": ("minus", -5)}),
    ("fields:wall", {"colour": ("teens", 15)}),
    ("fields:door", {"colour": ("twenty", 20)}),
    ("fields:hidden", {"first": 1, "last": -1}),
    ("fields:hidden", {"first": 2, "last": -2}),
]


def fields_program(**options):
    return build.program(HERE / "fields.c", **options)


def effects_program(**options):
    return build.program(HERE / "effects.c", HERE / "effects_tp.c", **options)


@pytest.mark.parametrize("cc, flags", [("gcc", ()), ("gcc", ("-O0", "-D_LGPL_SOURCE")),
                                       ("clang", ()), ("g++", ()), ("clang++", ("-xc++",))])
def test_every_field_has_its_value(cc, flags):
    assert recorded(fields_program(cc=cc, flags=flags)) == EVERY_FIELD


def test_the_older_reader_agrees():
    path, _ = trace.record(fields_program(), options=("-e", "fields:*"))
    result = build.run("babeltrace", "--fields=loglevel,emf", path)
    assert not result.stderr
    lines = result.stdout.splitlines()
    assert len(lines) == len(EVERY_FIELD)
    for index, text in [
        (0, "TRACE_DEBUG_LINE (13)"), (1, "TRACE_WARNING (4)"), (1, "http://example.com/constant"),
        (2, "s64 = -2, u64 = 18446744073709551614, truth = 1, hex = 0xFFFE, address = 0x1234, "
            "net = 16909060, net_hex = 0x1020304, single = 1.5, twice = 1.5"),
        (4, 'text = "(null)", after = 7'),
        (6, "net = [ [0] = 513, [1] = -257 ], net_hex = [ [0] = 0x201, [1] = 0xFEFF ], "
            'cut = "hel", padded = "hello"'),
        (7, "_plain_length = 2, plain = [ [0] = 258, [1] = -2 ]"), (7, 'text = "hel"'),
        (10, 'colour = ( "minus" : container = -5 )'), (12, "TRACE_EMERG (0)"),
    ]:
        assert text in lines[index]


@pytest.mark.parametrize("condition", ["number == 2", "half > 0.7", 'text == "two"', "colour == 2",
                                       'j == "tw" && f[1] == -2 && last == -2'])
def test_filters_see_hidden_fields(condition):
    options = ("-e", "fields:hidden", "--filter", condition)
    assert recorded(fields_program(), options=options) == EVERY_FIELD[-1:]


def test_log_levels_select_events():
    events = recorded(fields_program(), options=("--loglevel", "warning"))
    assert [name for name, _ in events] == ["fields:constant", "fields:door"]


@pytest.mark.parametrize("options, evaluated", [
    (("-e", "effects:counted"), ">abcdefghij"),
    (("-e", "effects:counted", "--filter", "hidden == 5"), ">abcdefghijH"),
    (("-e", "effects:twenty"), ""),
])
def test_expressions_are_evaluated_once_and_only_if_needed(options, evaluated):
    path, result = trace.record(effects_program(), options=options)
    assert result.stdout == evaluated
    assert len(own_events(path)) == 1


def test_nothing_is_evaluated_without_a_session():
    assert build.run(effects_program()).stdout == ""


@pytest.mark.parametrize("flags", [(), ("-fsanitize=address,undefined", "-fno-sanitize-recover")])
def test_long_lists_and_large_payloads(flags):
    events = recorded(effects_program(flags=flags), options=("--blocking",))
    table = {f"f{row}{column}": int(f"1{row}{column}") for row in range(8) for column in range(8)}
    assert [fields for _, fields in events[1:]] == [
        {"one": "1", "two": "2", "late": ("secret", 9)},
        dict(zip("abcdefghijklmnopqrst", range(1, 21))),
        table,
        *({"title": "t" * length, **table} for length in range(1, 600)),
    ]


@pytest.mark.parametrize("cc, flags", [("g++", ("-fsanitize=address",)), ("clang++", ())])
def test_temporaries_live_until_their_field_is_stored(cc, flags):
    assert recorded(build.program(HERE / "temporaries.cpp", cc=cc, flags=flags)) == [
        ("temporaries:event", {"twice": "x" * 80, "state": 1, "_sevens_length": 3,
                               "sevens": [7] * 3, "words": [{"text": "x" * 40 + "!"}] * 2})]


def test_a_negative_length_is_counted_as_lost():
    program = build_program(
        "TRACEPOINT_EVENT(app, e, TP_ARGS(int, n), "
        'TP_FIELDS(ctf_sequence(char, s, "ab", int, n)))',
        "tracepoint(app, e, 1); tracepoint(app, e, -1); tracepoint(app, e, 2);")
    path, _ = trace.record(program, options=("-e", "app:e"))
    assert trace.balance(path) == (2, 1)


def test_declarations_may_come_in_any_order():
    program = build_program("""
        TRACEPOINT_LOGLEVEL(app, early, TRACE_ERR)
        TRACEPOINT_LOGLEVEL(app, removed_long_ago, TRACE_ERR)
        TRACEPOINT_EVENT_INSTANCE(app, late, early, TP_ARGS(int, n))
        TRACEPOINT_EVENT_CLASS(app, late, TP_ARGS(int, n), TP_FIELDS(ctf_integer(int, long, n)))
        """, "tracepoint(app, early, 3);")
    assert recorded(program, options=("--loglevel", "err")) == [("app:early", {"long": 3})]


def test_a_numbered_name_gives_way_to_a_later_field():
    fields = " ".join(f"lttng_ust_field_integer(int, {name}, {value})"
                      for value, name in enumerate(["__x", "_x", "x_1"]))
    program = build_program(
        f"LTTNG_UST_TRACEPOINT_EVENT(app, e, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS({fields}))",
        "lttng_ust_tracepoint(app, e);")
    assert recorded(program) == [("app:e", {"__x": 0, "_x_4": 1, "x_1": 2})]
