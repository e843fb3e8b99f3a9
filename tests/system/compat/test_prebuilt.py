"""Providers and call sites compiled on LTTng-UST's headers, under the recorder."""
import pytest

from tests.support import build, headers, trace
from tests.support.compat import HERE, contents, library, ours, peer_libs, prebuilt

FLAVOURS = pytest.mark.parametrize("flags", [(), ("-D_LGPL_SOURCE",)], ids=["plain", "inline-rcu"])


def recorded(*command, options=(), output="trace"):
    return trace.read(trace.record(*command, options=options, output=output)[0], "fields:")


def native():
    return build.program(f"{HERE}/fields.c", f"{HERE}/fields-tp.c")


@FLAVOURS
def test_gives_the_events_of_a_rebuilt_program(flags):
    expected = contents(recorded(native(), output="native"))
    assert len(expected) == 33
    assert contents(recorded(prebuilt(*flags))) == expected


@pytest.mark.parametrize("shared", [False, True], ids=["object", "library"])
@pytest.mark.parametrize("old_part", ["sites", "provider"])
def test_sites_and_provider_may_come_from_different_headers(old_part, shared):
    sites, provider = build.peer_include(), build.INCLUDE
    if old_part == "provider":
        sites, provider = provider, sites
    probes = build.program(f"{HERE}/fields-tp.c", include=provider, name="probes",
                           flags=("-shared", "-fPIC") if shared else ("-c",),
                           libs=build.TRACER_LIBS if shared else ())
    mixed = ours("fields.c", "-rdynamic", include=sites, libs=(probes, *build.TRACER_LIBS))
    assert contents(recorded(mixed)) == contents(recorded(native(), output="native"))


@pytest.mark.parametrize("name, expression, count", [
    ("numbers", "hidden == 600 && port == 300", 1),
    ("numbers", "hidden < 0", 2),
    ("texts", 'hidden_string == "ab"', 1),
    ("texts", 'hidden_string == "*" && last >= 0', 4),
    ("lists", "hidden_items[1] == 2 && hidden_real > 45", 4),
])
def test_filters_see_hidden_fields_and_change_no_value(name, expression, count):
    everything = contents(recorded(prebuilt(), options=("-e", f"fields:{name}"), output="all"))
    kept = contents(recorded(prebuilt(), options=("-e", f"fields:{name}", "--filter", expression)))
    assert len(kept) == count
    assert kept == [event for event in everything if event in kept]


@pytest.mark.parametrize("options, kept", [((), [-2, 3]), (("--filter", "b > 0"), [3])])
def test_small_integers_that_share_a_word_keep_their_values(options, kept):
    headers.write_provider("""LTTNG_UST_TRACEPOINT_EVENT(app, small, LTTNG_UST_TP_ARGS(int, n),
        LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int8_t, a, n)
                            lttng_ust_field_integer(int32_t, b, n * 100000)
                            lttng_ust_field_integer(uint16_t, c, n)))""")
    with open("app.c", "a") as source:
        source.write("int main(void) { lttng_ust_tracepoint(app, small, -2);"
                     "lttng_ust_tracepoint(app, small, 3); }")
    headers.compile_here("-O2", "app.c", "-o", "app", *peer_libs(), include=build.peer_include())
    assert headers.recorded("./app", options=options) == [
        ("app:small", {"a": n, "b": n * 100000, "c": n & 0xffff}) for n in kept]


def test_log_levels_select_events():
    events = recorded(prebuilt(), options=("--loglevel", "warning"))
    assert {event.name for event in events} == {"fields:numbers"}


def test_an_event_nested_too_deeply_is_counted_and_the_others_stay_whole():
    path, _ = trace.record(prebuilt(), "nest", 20)
    assert [list(event.fields.values()) for event in trace.read(path, lossy=True)] == [
        [level, level - 1, level] for level in [*range(14, 21), 1]]
    assert trace.balance(path) == (8, 1)


@FLAVOURS
def test_threads_and_signal_handlers_do_not_share_a_stage(flags):
    path, result = trace.record(prebuilt(*flags), "storm", 100)
    events = trace.read(path)
    assert len(events) == int(result.stdout) >= 16000
    assert all(event["s32"] == event["wide"] == event["narrow"] for event in events)
    assert all(event["port"] == event["u16"] == event["s32"] & 0xffff for event in events)


def test_what_cannot_be_traced_is_named_and_the_rest_goes_on():
    path, result = trace.record(
        ours("handmade.c", libs=(*build.TRACER_LIBS, "-llttng-ust-tracepoint")))
    assert contents(trace.read(path)) == [("handmade:fine", {"value": -7})]
    assert "cannot trace a provider of version 5" in result.stderr
    assert "cannot trace handmade:wide: a field has a type that" in result.stderr


def test_a_provider_can_be_unloaded_while_a_thread_is_in_its_probes():
    old = {"include": build.peer_include()}
    program = ours("fields.c", "-DLTTNG_UST_TRACEPOINT_PROBE_DYNAMIC_LINKAGE", "-rdynamic",
                   libs=("-ldl",), **old)
    events = recorded("env", "MALLOC_PERTURB_=165", program, "reload",
                      library("fields-tp.c", libs=peer_libs(), **old),
                      options=("--filter", '$ctx.vtid == $ctx.vpid'))
    assert [event.name for event in events] == ["fields:wall"] * 40
