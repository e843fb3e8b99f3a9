"""Guards the fast path by what it executes, which the machine's load cannot change.

The limits are a few instructions above what GCC 12 makes of each path.
"""
import re

import pytest

from tests.support import build, trace
from tests.support.build import HAS_TSC, ROOT, program
from tests.support.sessiond import Sessiond, or_skip

SOURCES = ("tests/system/core/steps.c", "tests/bench/programs/provider.c")
FLAGS = (f"-I{ROOT}", f"-I{ROOT}/tests/bench/programs")


def check(result, most, stalls=0):
    if result.returncode == 77:
        pytest.skip("this machine lacks rseq or ptrace")
    counted = [int(word) for word in result.stdout.split()]
    print(counted)
    assert 0 < counted[0] <= most
    assert counted[1] == stalls, "an instruction locks the bus, fences or calls the kernel"


def skip_unless_unlocked():
    if "keep the bus lock" in build.run(build.CLI, "doctor", check=False).stdout:
        pytest.skip("this kernel cannot fence, so commits keep the bus lock")


@pytest.mark.x86_64
@pytest.mark.skipif(not HAS_TSC, reason="the kernel does not trust the counter")
@pytest.mark.parametrize("kind, options, most", [
    ("one", "", 70), ("five", "", 142), ("marker", "", 195), ("one", "--clock monotonic", 97),
    ("one", "--clock tsc", 70), ("one", "-c vpid,vtid,procname", 82),
    ("one", "-c procname,pthread_id,vtid,vpid", 82), ("five", "-c procname,vtid", 152),
    ("one", "--filter id<0", 43), ("five", "--filter id<0", 94), ("one", "--filter id>0", 86),
    ("late", "--filter id>0", 152), ("one", "-x bench:one", 4),
    ("call", "--probe work@both", 350), ("call", "--probe work(long_n)", 180),
    ("call", "--probe work(long_n) --filter n>0&&n!=5", 288),
    ("call", "--probe work(long_n)@both --filter n>0", 600)])
def test_an_event_under_the_recorder(kind, options, most):
    skip_unless_unlocked()
    _, result = trace.record(program(*SOURCES, flags=FLAGS), kind, most, check=False,
                             options=[word.replace("long_", "long ") for word in options.split()])
    check(result, most)


@pytest.mark.x86_64
def test_the_guard_sees_a_bus_lock():
    _, result = trace.record(program(*SOURCES, flags=FLAGS), "one", 150, check=False,
                             env={"LTTNG_UST_LOCKED_COMMIT": "1"})
    check(result, 150, stalls=1)


@pytest.mark.x86_64
def test_an_event_under_the_session_daemon(sessiond):
    skip_unless_unlocked()
    ours = program(*SOURCES, flags=FLAGS)
    prebuilt = program(*SOURCES, flags=(*FLAGS, "-DPEER", "-D_LGPL_SOURCE"),
                       include=build.peer_include())
    for name, limits in (("first", {ours: 90, prebuilt: 175}), ("second", {ours: 250})):
        sessiond.start_session("bench:*", name=name, contexts=("vpid", "vtid"))
        for binary, most in limits.items():
            check(sessiond.run(binary, "one", most, check=False), most)


@pytest.mark.aarch64
@pytest.mark.parametrize("kind, options, most", [
    ("one", "", 87), ("one", "--clock tsc", 87),
    # Stepping so far takes too long for a header that counts nanoseconds.
    ("five", "--clock tsc", 250), ("marker", "--clock tsc", 355)])
def test_an_event_on_aarch64(kind, options, most):
    """One integer may take a quarter more than on x86-64. The commit is the one that stalls."""
    _, result = trace.record(program(*SOURCES, flags=FLAGS), kind, most, check=False,
                             options=options.split())
    check(result, most, stalls=1)


@pytest.mark.aarch64
def test_an_event_on_aarch64_beside_lttng_ust(tmp_path):
    binaries = {False: program(*SOURCES, flags=FLAGS), True: program(
        *SOURCES, flags=(*FLAGS, "-DPEER", "-D_LGPL_SOURCE"), include=build.peer_include(),
        libs=(f"-L{build.peer_lib()}", f"-Wl,-rpath-link,{build.peer_lib()}", "-llttng-ust",
              "-llttng-ust-common", "-ldl"))}
    counts = {}
    for peer, most in ((False, 150), (True, 1500)):
        with or_skip(Sessiond, tmp_path, peer=peer) as sessiond:
            sessiond.start_session("bench:*", name=f"peer-{peer}", contexts=("vpid", "vtid"))
            result = sessiond.run(binaries[peer], "one", most,
                                  env={"LTTNG_UST_REGISTER_TIMEOUT": "-1"})
        counts[peer] = int(result.stdout.split()[0])
    print(counts)
    assert 50 < counts[False] <= 150 and 3 * counts[False] < counts[True]


@pytest.mark.x86_64
@pytest.mark.parametrize("source", ["liblttng-ust/emit/try-commit.c",
                                    "liblttng-ust-userspace-probe/hit/hit.c"])
def test_a_build_for_a_newer_processor_keeps_probes_fast(source):
    """A hit that touched any other vector register would have to save them all."""
    makefile = (build.BUILD / "Makefile").read_text()
    assert re.search(rf"{source[:-1]}lo[^:]*: override CFLAGS \+= \$\(HIT_PATH_CFLAGS\)", makefile)
    flags = re.search(r"^HIT_PATH_CFLAGS = (.*)", makefile, re.M)[1].split()
    code = build.run("gcc", "-S", "-o-", "-D_GNU_SOURCE", f"-I{ROOT}", f"-I{build.INCLUDE}", "-O3",
                     "-march=skylake-avx512", *flags, ROOT / source).stdout
    assert set(re.findall(r"%[xyz]mm\d+|\tv\w+", code)) <= {"%xmm0", "%xmm1"}
