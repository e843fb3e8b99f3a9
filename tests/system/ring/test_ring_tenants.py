"""The rings leave a program its locked memory and its rseq slot."""
import os
import re

import pytest

from tests.support import trace
from tests.support.build import program, run

NO_GLIBC_RSEQ = {"GLIBC_TUNABLES": "glibc.pthread.rseq=0"}


def record(claim, env, *options, output="trace"):
    tenant = program("tests/system/ring/tenant.c")
    if run(tenant, claim, env=env, check=False).returncode:
        pytest.skip("that fails untraced too")
    path, result = trace.record("taskset", "-c", max(os.sched_getaffinity(0)), tenant, claim,
                                options=("--strict", *options), env=env, output=output,
                                check=False)
    assert [event["n"] for event in trace.read(path)] == [1, 2]
    return result


def test_the_slot_stays_free_where_glibc_leaves_it():
    assert record("rseq", NO_GLIBC_RSEQ).returncode == 0


# A CPU that has no ring of its own makes the program map a second lane, at its first event.
@pytest.mark.parametrize("env", [{}, NO_GLIBC_RSEQ, {"LTTNG_UST_RING_COUNT": "1"}],
                         ids=["rseq", "portable", "no ring of its own"])
def test_the_summary_names_sizes_that_let_mlockall_succeed(env):
    env = {"LTTNG_UST_RING_COUNT": "2", **env}
    refused = record("lock", env)
    assert refused.returncode == 1 and "--strict fails" not in refused.stderr
    sizes = re.search(r"mlockall\(\) failed .* use (--subbuf-size .*), or", refused.stderr)
    assert sizes, refused.stderr
    fitting = record("lock", env, *sizes[1].split(), output="fitting")
    assert fitting.returncode == 0 and "mlockall" not in fitting.stderr


def test_a_ring_maps_no_more_than_its_size():
    assert record("lock", {"LTTNG_UST_RING_COUNT": "2"}, "--subbuf-size", "256k", "--num-subbuf",
                  "4").returncode == 0
