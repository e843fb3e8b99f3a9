"""Code that depends on its return address or its place, and code with hidden ways in."""
import re

import pytest

from tests.support import build
from tests.support.probe import FOLDER, plain, probed, x86_64_only

pytestmark = x86_64_only

READERS = {"reads_at_once", "reads_by_frame", "reads_in_a_case", "reads_in_an_early_case",
           "reads_with_aligned_stack", "reads_by_variable", "lends_its_frame",
           "has_its_frame_fetched"}
JUMPERS = {"jumps_to_a_reader", "jumps_to_libc", "jumps_through_a_pointer"}
INNOCENT = ["calls_a_reader", "aligns_its_stack", "fences", "takes_many", "jumps_to_plain_libc"]


def refused(got):
    return set(re.findall(r"refused to probe (\S+) in", got.stderr))


@pytest.mark.parametrize("cc, flags", [
    ("gcc", "-O0"), ("gcc", "-O2"), ("gcc", "-Os -fno-plt -fcf-protection"), ("clang", "-O2"),
    ("gcc", "-O2 -fno-asynchronous-unwind-tables -no-pie -fno-pie")])
def test_a_return_is_refused_by_what_the_code_does(cc, flags):
    program = plain("places.c", cc=cc, flags=flags.split())
    got = probed(program, probes=[f"{name}@both" for name in [*READERS, *JUMPERS, *INNOCENT]])
    assert got.stdout == build.run(program).stdout
    assert refused(got) == READERS | (set() if flags == "-O0" else JUMPERS)
    assert [got.counts[f"{name}_return"] for name in INNOCENT] == [5] * len(INNOCENT)


@pytest.mark.parametrize("flags", ["-pie", "-no-pie -fno-pie"])
def test_copied_code_is_served_in_the_copy_or_refused(flags):
    program = plain("places.c", flags=flags.split())
    got = probed(program, probes=["roomy(long n)@both", "tiny"])
    assert got.stdout == build.run(program).stdout
    assert got.values("roomy_return") == [1000, 1002, 1004, 1006, 1008]
    assert refused(got) == {"tiny"} and "may copy this code" in got.stderr


def test_an_instruction_whose_fault_is_expected_stays_in_place():
    got = probed(plain("places.c", flags=["-pie"]), probes=["tries_to_load"])
    assert got.stdout.startswith("-1\n") and "may expect a fault" in got.stderr


def test_every_function_of_a_program_with_its_own_unwinder():
    program = plain("throws.cpp", flags=["-static-libgcc", "-static-libstdc++"])
    got = probed(program, probes=["throws:*@both"], options=["-e", "probe:catcher*"])
    assert got.counts["catcher_return"] == 100 and "uw_init_context_1" in refused(got)


def test_libc_refuses_few_returns_and_serves_those_that_come_twice():
    names = refused(probed("true", probes=["libc.so.6:*@return"]))
    assert {"dlopen", "dlsym", "dl_iterate_phdr", "mcount"} <= names and len(names) < 30
    assert not names & {"vfork", "setjmp", "_setjmp", "getcontext", "swapcontext", "clone"}


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -mcmodel=medium", "-O2 -mcmodel=large",
                                   "-O2 -mcmodel=large -fno-pie -no-pie"])
def test_no_label_of_a_jump_table_is_overwritten(cc, flags):
    program = plain("switch.c", cc=cc, flags=flags.split())
    got = probed(program, sites=["vm:step"], probes=["step", "odd_table"],
                 options=["--probe-traps"])
    assert got.stdout == build.run(program).stdout
    assert got.counts == {"vm:step": 21, "step_entry": 7, "odd_table_entry": 7}


def test_generated_sdt_stubs_need_no_traps():
    stubs = build.shared_object(f"{FOLDER}/generated.S", flags=["-nostdlib"], libs=())
    script = f"import ctypes; s = ctypes.CDLL('{stubs}'); s.one(1); s.two(2); s.three(3)"
    got = probed("/usr/bin/python3", "-c", script, sites=["script:*"])
    assert [(event.name, event["arg1"]) for event in got.events] == [
        ("script:one", 1), ("script:two", 2), ("script:three", 3)]
