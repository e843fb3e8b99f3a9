import os
import platform
import shutil

import pytest

from tests.support import trace
from tests.support.build import TRACER_LIBS, program, run, shared_object


def lifecycle(*flags):
    return program("tests/system/core/lifecycle.c", flags=flags)


def module(*flags):
    return shared_object("tests/system/core/module.c", flags=("-Wl,-Bsymbolic", *flags))


@pytest.mark.campaign
def test_forks_beside_tracing_threads_never_hang(rounds):
    count = rounds(1000, 10000)
    path, _ = trace.record(lifecycle(), "forks", count, options=("--blocking",), timeout=900)
    assert [event["n"] for event in trace.read(path, "core:text")] == list(range(count))


@pytest.mark.campaign
def test_a_provider_reloads_beside_threads_that_run_its_probes(rounds):
    count = rounds(400, 5000)
    path, result = trace.record(lifecycle(), "reloads", module(), count, options=("--blocking",),
                                timeout=900)
    assert int(result.stdout) < 4096, "bytes leaked"
    # The program's provider and the module's both record the module's call site.
    assert [event["n"] for event in trace.read(path, "core:text")] == sorted([*range(count)] * 2)


@pytest.mark.campaign
def test_exit_while_threads_trace(rounds):
    path, _ = trace.record(lifecycle(), "exits", module(), rounds(100, 2000), timeout=900,
                           options=("--snapshot", "--subbuf-size", "16k"))
    assert trace.read(path, lossy=True)


@pytest.mark.parametrize("sanitizer", ["address,undefined", "thread"])
def test_a_traced_program_is_clean_under_a_sanitizer(sanitizer):
    flags = (f"-fsanitize={sanitizer}", "-fno-sanitize-recover=all")
    # These runtimes predate kernels that randomise more address bits.
    path, result = trace.record("setarch", platform.machine(), "-R", lifecycle(*flags), "ordinary",
                                module(*flags), options=("--blocking",))
    assert "Sanitizer" not in result.stderr
    assert len(trace.read(path)) == 802


def test_a_traced_program_is_clean_under_valgrind():
    path, _ = trace.record("valgrind", "-q", "--error-exitcode=9", "--leak-check=full",
                           lifecycle(), "ordinary", module(), options=("--blocking",))
    assert len(trace.read(path)) == 802


def test_no_signal_child_descriptor_or_environment_is_used():
    path, result = trace.record(lifecycle(), "untouched", module())
    assert result.stdout == ""
    assert len(trace.read(path)) == 2


def test_wrappers_reach_libc_even_where_it_comes_first():
    results = {"setuid": -1, "seteuid": -1, "setreuid": 0, "setresuid": 0, "setgid": -1,
               "setegid": -1, "setregid": 0, "setresgid": 0, "unshare": -1, "setns": -1,
               "prctl": -1}
    binary = program("tests/system/core/lifecycle.c", libs=("-lc", *TRACER_LIBS))
    assert run(binary, "wrappers", *results).stdout.split() == [*map(str, results.values())]


@pytest.mark.skipif(os.geteuid() != 0, reason="making a setuid program needs root")
def test_a_setuid_program_ignores_the_environment(tmp_path):
    binary = shutil.copy(lifecycle(), tmp_path)
    os.chown(binary, 65534, 0)
    os.chmod(binary, 0o4755)
    _, result = trace.record("env", "LTTNG_UST_CLOCK_PLUGIN=/missing.so",
                             "LTTNG_UST_GETCPU_PLUGIN=/missing.so", binary, "enabled", check=False)
    if result.returncode == 127 or result.stdout.startswith("0"):
        pytest.skip("a setuid program cannot run from here")
    assert result.stdout == "1 0\n" and "missing.so" not in result.stderr
