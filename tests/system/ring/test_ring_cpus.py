"""Which ring an event goes to, and what the others cost."""
import os
import re
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.ring import DAEMONS, balance, decode, program, tracer


@pytest.mark.parametrize("kind", DAEMONS)
def test_misreported_cpus_lose_nothing(kind):
    cpus = [0, 1, 255, 4096, 2**31 - 1, -1, -2, -2**31]
    with tracer(kind, num_subbuf=16) as daemon:
        with daemon.actor() as actor:
            for cpu in cpus:
                actor.do("cpu", cpu)
                actor.do("emit", 50)
            actor.finish()
        assert decode(*daemon.finish()) == (list(range(50 * len(cpus))), "")


def test_a_cpu_without_a_ring_loses_nothing():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        with tracer("recorder", "blocking", env={"LTTNG_UST_RING_COUNT": "1"}) as daemon:
            with daemon.actor() as actor:
                actor.do("emit", 1000)
                actor.finish()
    finally:
        os.sched_setaffinity(0, allowed)
    assert balance("trace") == (1000, 0)


def test_memory_follows_the_cpus_that_trace():
    subbuf_size, tracing = 1 << 20, (3, 200)
    with tracer("recorder", "blocking", subbuf_size, env={"LTTNG_UST_RING_COUNT": "256"}) as daemon:
        with daemon.actor() as actor:
            for cpu in tracing:
                actor.do("cpu", cpu)
                actor.do("emit", 20000)
            files = {path.stat().st_ino: path.stat().st_blocks * 512
                     for path in Path(f"/proc/{daemon.process.pid}/fd").iterdir()
                     if "lttng-ust-ring" in os.path.realpath(path)}
            actor.finish()
    sizes = sorted(files.values())
    assert len(sizes) == 256
    assert sizes[-3] <= os.sysconf("SC_PAGESIZE")
    assert subbuf_size < sizes[-2] <= sizes[-1] < 3 * subbuf_size
    printed = build.run("babeltrace2", "trace").stdout
    assert sorted(map(int, re.findall(r"cpu_id = (\d+)", printed))) == sorted(tracing * 20000)


def test_an_event_can_be_single_stepped():
    Path("commands").write_text("emit 3\n")
    Path("script").write_text("""
        break emit_one
        ignore 1 1
        run < commands
        set suppress-cli-notifications on
        set $vdso = vdso_start
        set $outer = $sp
        set $steps = 0
        while $sp <= $outer && $steps < 10000
            stepi
            # The kernel's clock code starts again at each tick, which comes sooner than we step.
            if (unsigned long)$pc - $vdso < 0x2000
                finish
            end
            set $steps = $steps + 1
        end
        printf "took %d steps\\n", $steps
        delete
        continue
        """)
    path, result = trace.record("gdb", "-nx", "-batch", "-x", "script", program(), timeout=600)
    assert 50 < int(re.search(r"took (\d+) steps", result.stdout)[1]) < 10000
    assert decode(path) == ([0, 1, 2], "")
