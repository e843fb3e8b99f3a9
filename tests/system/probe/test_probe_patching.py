"""Awkward code, the processor's state, and SDT sites."""
import pytest

from tests.support import build
from tests.support.probe import plain, probed, x86_64_only

pytestmark = x86_64_only

SHAPES = ["rip_relative", "early_branch", "early_jrcxz", "early_call", "early_indirect_call",
          "with_endbr", "short_padded", "short_unpadded", "loops_into_start", "loops_to_start",
          "entered_midway", "enters_midway", "table_into_start", "falls_through", "sdt_shapes"]
LAYOUTS = pytest.mark.parametrize("layout", ["-pie", "-no-pie"])


def shapes(layout="-pie"):
    return plain("shapes.c", "shapes.S", flags=["-rdynamic", layout])


@LAYOUTS
def test_awkward_functions_behave_as_unprobed(layout):
    command = [shapes(layout), *SHAPES]
    got = probed(*command, probes=[f"{name}(long n)@both" for name in [*SHAPES, "fallen_into"]])
    assert got.stdout == build.run(*command).stdout
    assert "refused" not in got.stderr
    for name, line in zip(SHAPES, got.stdout.splitlines()):
        assert got.values(f"{name}_entry", "n") == list(range(10)), name
        assert got.values(f"{name}_return") == [int(word) for word in line.split()], name
    assert got.counts["fallen_into_entry"] == 10


@LAYOUTS
@pytest.mark.parametrize("name, count", [("*", 45), ("at_entry", 10), ("adjacent", 10),
                                         ("before_branch", 10), ("before_join", 5),
                                         ("before_return", 10)])
def test_awkward_sdt_sites(layout, name, count):
    command = [shapes(layout), "sdt_shapes"]
    got = probed(*command, sites=[f"shape:{name}"], probes=["sdt_shapes"] if name == "*" else [])
    assert got.stdout == build.run(*command).stdout
    assert sum(event.name.startswith("shape:") for event in got.events) == count, got.stderr


def test_a_tail_call_to_itself_counts_as_a_call():
    assert probed(shapes(), "calls_itself_last", probes=["calls_itself_last@both"]).counts == {
        "calls_itself_last_entry": 55, "calls_itself_last_return": 55}


def test_a_site_with_no_safe_jump_is_refused_by_name():
    command = [shapes(), "cramped", "uncountable", "with_endbr"]
    got = probed(*command, probes=["cramped", "uncountable", "with_endbr"])
    assert got.stdout == build.run(*command).stdout
    assert got.counts == {"with_endbr_entry": 10}
    cramped, uncountable = sorted(line for line in got.stderr.splitlines() if "refused" in line)
    assert "cramped" in cramped and "--probe-traps" in cramped
    assert "uncountable" in uncountable and "--probe-traps" not in uncountable


def test_a_trap_serves_on_request():
    got = probed(shapes(), "cramped", probes=["cramped@both"], options=["--probe-traps"])
    assert got.counts == {"cramped_entry": 10, "cramped_return": 10}


@pytest.mark.parametrize("name", ["_start", "dlsym"])
def test_a_return_that_cannot_be_caught_is_refused(name):
    got = probed(shapes(), "with_endbr", probes=[f"{name}@both"])
    assert f"refused to probe {name}" in got.stderr and not got.events


@pytest.mark.parametrize("fields, options", [
    ("(ptr text)", ["--subbuf-size", "4k", "--num-subbuf", "256"]),
    ("(str text)", ["--filter", 'text == "long*" || retval != 0.5', "--context", "procname"]),
    ("(str text)", [])])
def test_registers_flags_red_zone_and_errno_survive(fields, options):
    got = probed(plain("registers.c", "registers.S"), options=options,
                 probes=[f"untouched{fields}@both"], sites=[f"state:inside{fields}"])
    if "--filter" not in options:
        assert got.counts == {"untouched_entry": 3000, "untouched_return": 3000,
                              "state:inside": 3000}


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -fno-pie -no-pie", "-Os -fPIC",
                                   "-O0 -masm=intel", "-O2 -masm=intel -fno-pie -no-pie"])
def test_the_operands_that_compilers_write(cc, flags):
    if cc == "gcc" and "intel -fno-pie" in flags and build.version_of(cc) >= (16, 0):
        pytest.skip("this GCC puts quotes around symbols, which sys/sdt.h cannot hold")
    program = plain("sdt.c", cc=cc, flags=flags.split())
    got = probed(program, sites=["demo:sizes", "demo:places", "demo:reals(double a, double b)",
                                 "sdt:demo:guarded(u8 i)", "demo:never_read", "demo:cases"],
                 options=["--probe-traps"] if "-no-pie" in flags else [])
    assert got.stdout == build.run(program).stdout

    def arguments(name):
        (event,) = got.named(name)
        return list(event.fields.values())

    assert arguments("demo:sizes")[:5] == [-1, 255, -300, 4000000000, -5000000000]
    assert list(got.named("demo:sizes")[0].fields) == [f"arg{i}" for i in range(1, 7)]
    assert arguments("demo:places") == [-40, -40, -4, -4, 11, 22, 23, -7, 0x123456789a]
    assert arguments("demo:reals") == [1.5, -2.25]
    assert arguments("demo:never_read") == [0]
    assert got.values("demo:guarded", "i") == list(range(7))
    assert got.counts["demo:cases"] == 6, got.stderr


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_the_notes_of_discarded_code_are_ignored(linker):
    flags = [f"-fuse-ld={linker}", "-ffunction-sections", "-Wl,--gc-sections"]
    got = probed(plain("sdt.c", flags=flags), sites=["demo:[dg]*()"])
    assert got.counts == {"demo:guarded": 7} and len(got.stderr.splitlines()) == 1, got.stderr


def test_an_operand_whose_symbol_was_stripped_is_left_out():
    got = probed(plain("sdt.c", flags=["-s"]), sites=["demo:places"])
    (event,) = got.events
    assert "arg5" not in event.fields and event["arg8"] == -7
    assert "argument 5 of demo:places" in got.stderr and "no symbol named file_local" in got.stderr


def test_more_names_than_arguments_are_refused():
    got = probed(plain("sdt.c"), sites=["demo:guarded(int a, int b)"])
    assert "2 arguments were named, but it has 1" in got.stderr and not got.events
