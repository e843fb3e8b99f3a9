"""Guards the fast path by what it executes, which the machine's load cannot change."""
import platform

import pytest

from tests.support import trace
from tests.support.build import HAS_TSC, ROOT, program


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has the fast path")
@pytest.mark.parametrize("event,options,most", [
    ("one", (), 118), ("five", (), 176), ("one", ("--clock", "tsc"), 107),
    ("one", ("--filter", "id < 0"), 60), ("one", ("-x", "bench:one"), 4)])
def test_an_event_takes_few_instructions(event, options, most):
    binary = program("tests/system/core/steps.c", "tests/bench/programs/provider.c",
                     flags=(f"-I{ROOT}", f"-I{ROOT}/tests/bench/programs"))
    if "tsc" in options and not HAS_TSC:
        pytest.skip("the kernel does not trust the time stamp counter")
    _, result = trace.record(binary, event, options=options, check=False)
    if result.returncode == 77:
        pytest.skip("this machine lacks rseq or ptrace")
    assert 0 < int(result.stdout) <= most
