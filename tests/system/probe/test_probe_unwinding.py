"""Unwinders find their way out of every instruction of a probe."""
import re

import pytest

from tests.support import trace
from tests.support.probe import options_for, plain, probed, x86_64_only

pytestmark = x86_64_only

FUNCTIONS = ["leaf", "caller", "by_relay", "by_overlap", "after_pushes", "calls_at_once"]


@pytest.mark.parametrize("when, flags", [("@both", []), ("(str text)", []),
                                         ("@both", ["-static-libgcc", "-static-libstdc++"])])
def test_a_backtrace_at_each_instruction_is_whole(when, flags):
    got = probed(plain("unwinds.cpp", flags=["-fnon-call-exceptions", *flags]), "step",
                 probes=[name + when for name in FUNCTIONS], sites=["demo:inside"])
    steps, lost = map(int, re.search(r"(\d+) steps, (\d+) lost", got.stdout).groups())
    assert steps > 1000 and lost == 0, got.stdout
    assert all(got.counts[f"{name}_entry"] >= 2 for name in FUNCTIONS), got.stderr


def test_cancellation_inside_probes_runs_destructors():
    options = options_for([f"{name}@both" for name in FUNCTIONS], ["demo:inside"], ["--snapshot"])
    _, result = trace.record(plain("unwinds.cpp", flags=["-fnon-call-exceptions"]), "cancel",
                             options=options)
    assert result.stdout == "100 destructors\n"


def test_a_fault_in_a_displaced_instruction_can_throw():
    got = probed(plain("unwinds.cpp", flags=["-fnon-call-exceptions"]), "fault",
                 probes=["loads@both"])
    assert got.stdout == "caught 7\n" and got.counts == {"loads_entry": 1}
