"""Markers work wherever C and C++ allow a statement, however the program is built."""
from pathlib import Path

import pytest

from tests.support import trace
from tests.support.build import INCLUDE, TRACER_LIBS, program, run
from tests.support.reading import cli

HERE = Path(__file__).parent
STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Wundef", "-Wshadow", "-Werror", f"-I{INCLUDE}")
CXX = {"gcc": "g++", "clang": "clang++"}
COLLECT = ("-ffunction-sections", "-fdata-sections")
EXPECTED = [
    ("place:constructor", 0), ("place:member", 1), ("place:static_inline", 1),
    ("place:c99_inline", 2), ("place:bare", None), ("linux:unix", 3), ("place:static_inline", 4),
    ("place:cxx_inline", 5), ("place:template", 6), ("place:template", 7), ("place:member", 8),
    ("place:lambda", 9), ("place:cxx_bare", None), ("place:destructor", 99)]


def build(cc, flags, link_flags, *more):
    objects = []
    for source in ("places.c", "places_cxx.cpp", *more):
        objects.append(f"{source}.o")
        run(cc, *STRICT, *flags, "-c", HERE / source, "-o", objects[-1])
    run(CXX[cc], *flags, *link_flags, *objects, *TRACER_LIBS, "-o", "built")
    return Path("built").resolve()


def recorded(*command):
    folder, _ = trace.record(*command, options=("-e", "place:*", "-e", "linux:*"))
    return [(event.name, event.fields.get("n")) for event in trace.read(folder)]


@pytest.mark.parametrize("cc", CXX)
@pytest.mark.parametrize("flags, link_flags", [
    (("-O0", "-fno-pie"), ("-no-pie",)),
    (("-O2", *COLLECT), ("-Wl,--gc-sections,-z,start-stop-gc",)),
    (("-O2", *COLLECT), ("-Wl,--gc-sections", "-fuse-ld=gold")),
    (("-Os", *COLLECT), ("-Wl,--gc-sections,--icf=all", "-fuse-ld=lld")),
    (("-O2", "-flto"), ("-Wl,--gc-sections",)),
], ids=["plain", "bfd", "gold", "lld", "lto"])
def test_every_place_is_recorded_and_declared_before_it_runs(cc, flags, link_flags):
    assert recorded(build(cc, flags, link_flags, "places_main.cpp")) == [
        *EXPECTED[:-1], ("place:cxx_inline", 10), EXPECTED[-1]]
    listed = cli("list", "trace").stdout
    assert "place:never" in listed and "place:cxx_never" in listed


@pytest.mark.parametrize("cc", CXX)
def test_a_shared_object_comes_and_goes(cc):
    module = build(cc, ("-O2", "-fPIC"), ("-shared",))
    assert recorded(program(HERE / "loader.c", libs=["-ldl"]), module) == 3 * EXPECTED


@pytest.mark.parametrize("cc", CXX)
def test_no_dialect_draws_a_warning(cc):
    for dialect in ("c99", "c2x", "c++11", "c++20"):
        source = HERE / ("places_cxx.cpp" if "+" in dialect else "places.c")
        run(cc, *STRICT, f"-std={dialect}", "-fsyntax-only", source)


@pytest.mark.parametrize("cc", [*CXX, *CXX.values()])
@pytest.mark.parametrize("include", ["-I", "-isystem"])
def test_the_compiler_checks_the_arguments(cc, include):
    source = Path("wrong.cpp" if "+" in cc else "wrong.c")
    source.write_text('#include <lttng/marker.h>\nvoid f(void) { trace_mark(a, b, "%d", 1.0); }\n')
    result = run(cc, "-Wall", include, INCLUDE, "-fsyntax-only", source)
    assert "-Wformat" in result.stderr
