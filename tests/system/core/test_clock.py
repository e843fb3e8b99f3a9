from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import trace
from tests.support.build import HAS_TSC, LIB, program, run, shared_object

CLOCK_LIBS = (f"-L{LIB}", f"-Wl,-rpath,{LIB}", "-llttng-ust-common")


def example(hz):
    return shared_object("doc/examples/clock-plugin.c", flags=[f"-DTICK_HZ={hz}"], libs=CLOCK_LIBS)


def odd(*flags):
    return shared_object("tests/system/core/odd-clock.c", flags=flags, libs=CLOCK_LIBS)


def record(*pauses_ms, **options):
    return trace.record(program("tests/system/core/clock.c"), *pauses_ms, **options)


def worst_error_ns(path, pairs):
    """An event's time lies between the wall times in its own payload and in the next."""
    events = trace.read(path)
    assert len(events) == 2 * pairs
    return max(max(first["n"] - first.time_ns, first.time_ns - second["n"], 0)
               for first, second in zip(events[::2], events[1::2]))


def test_times_match_the_wall_clock_at_any_frequency_across_a_pause():
    plugins = {hz: example(hz) for hz in (1000, 32768, 10**9, 24 * 10**8, 5 * 10**9)}

    def error(hz):
        path, _ = record(0, 40, 5000, options=("--clock", plugins[hz]), output=f"trace-{hz}")
        assert f"freq = {hz};" in next(path.rglob("metadata")).read_text()
        run("babeltrace", path)
        return worst_error_ns(path, 3)

    with ThreadPoolExecutor(len(plugins)) as pool:
        assert max(pool.map(error, plugins)) < 5_000_000


@pytest.mark.campaign
@pytest.mark.skipif(not HAS_TSC, reason="the kernel does not trust the time stamp counter")
def test_the_tsc_stays_within_a_millisecond(rounds):
    path, _ = record(0, rounds(1000, 60000), options=("--clock", "tsc"))
    assert "tsc" in next(path.rglob("metadata")).read_text()
    print("worst error:", worst_error_ns(path, 2), "ns")
    assert worst_error_ns(path, 2) < 1_000_000


@pytest.mark.parametrize("variable,flags", [
    ("LTTNG_UST_CLOCK_PLUGIN", ()), ("LD_PRELOAD", ()), ("LD_PRELOAD", ("-DFROM_CONSTRUCTOR",))])
def test_a_plugin_from_the_environment_is_adopted(variable, flags):
    path, _ = record(0, 10, env={variable: str(odd(*flags))})
    assert worst_error_ns(path, 2) < 5_000_000
    details = run("babeltrace2", path, "-c", "sink.text.details").stdout
    for line in ("Name: odd", 'Description: a "quoted"; \\ description',
                 "UID: 0123abcd-0000-4000-8000-00000000cafe"):
        assert line in details


def test_time_never_goes_back_though_the_plugin_does():
    path, _ = record(*[0] * 50, options=("--clock", odd()), env={"ODD_CLOCK": "backwards"})
    assert len(trace.read(path)) == 100


def test_a_plugin_that_wraps_is_reported():
    path, result = trace.record("sh", "-c", '"$0" 0; touch wrapped; "$0" 0',
                                program("tests/system/core/clock.c"), options=("--clock", odd()),
                                env={"ODD_CLOCK": "wraps"})
    assert len(trace.read(path)) == 4 and "wrapped around" in result.stderr


@pytest.mark.parametrize("oddity,cause", [
    ("read64", "no read64"), ("freq", "no freq"), ("name", "no name"),
    ("description", "no description"), ("zero", "frequency is 0"), ("space", "its name"),
    ("keyword", "its name"), ("uuid", "its uuid"), ("silent", "published no clock"),
    ("late", "2^63"), ("missing", "No such file")])
def test_a_bad_plugin_keeps_the_recorder_from_starting(oddity, cause):
    plugin = "./missing.so" if oddity == "missing" else odd()
    path, result = trace.record("touch", "started", options=("--clock", plugin),
                                env={"ODD_CLOCK": oddity}, check=False)
    assert result.returncode != 0 and cause in result.stderr
    assert not Path("started").exists() and not path.exists()


def test_a_program_with_a_bad_plugin_says_so_and_runs():
    result = run(program("tests/system/core/clock.c"), 0,
                 env={"LTTNG_UST_CLOCK_PLUGIN": str(odd()), "ODD_CLOCK": "zero"})
    assert "frequency is 0" in result.stderr


@pytest.mark.parametrize("setting", ["LTTNG_UST_CLOCK_PLUGIN", "LD_PRELOAD"])
def test_a_plugin_in_the_program_alone_yields_to_the_channels_clock(setting):
    plugin = odd("-DFROM_CONSTRUCTOR")
    path, _ = trace.record("env", f"{setting}={plugin}", program("tests/system/core/clock.c"), 0, 0)
    assert trace.balance(path) == (4, 0)
    assert worst_error_ns(path, 2) < 5_000_000


@pytest.mark.x86_64
@pytest.mark.parametrize("preloaded,name", [(False, "monotonic"), (True, "odd")])
def test_probes_have_the_usual_clock(preloaded, name):
    path, _ = record(0, options=("--probe", "main"),
                     env={"LD_PRELOAD": str(odd())} if preloaded else {})
    assert len(trace.read(path)) == 3
    assert f"Name: {name}\n" in run("babeltrace2", path, "-c", "sink.text.details").stdout
