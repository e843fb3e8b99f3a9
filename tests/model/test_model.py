"""Checks ring.pml exhaustively, then shows that it fails without each of its guards."""
import fcntl
import hashlib
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.build import BUILD, run

MODEL = Path(__file__).with_name("ring.pml")
GUARDS = dict(re.findall(r"#define (\w+) (\d+)", MODEL.read_text().split("#define has(")[0]))


class Scene(NamedTuple):
    writers: str  # twice: r (rseq), l (rseq with the lock) or p (portable), then its events
    slots: int = 1
    overwrite: int = 0
    latest: int = 0  # the clock returns 0 to this
    flushes: int = 0
    capacity: int = 2  # events in a packet
    reclaims: int = 0


RSEQ_AND_FLUSH = Scene("r2r1", flushes=1)
STORE_BUFFER = Scene("r3r0", flushes=1, capacity=3)
LENT_AND_PORTABLE = Scene("r2p1")
RSEQ_CLOCKS = Scene("r2r1", latest=2)
TWO_PACKETS = Scene("r3r0", slots=2, latest=1, flushes=1)
LAPPING = Scene("r5r0", slots=2, overwrite=1, latest=1)
PORTABLE = Scene("p1p1")
RECLAIM = Scene("r2r0", flushes=1, reclaims=1)
QUICK = [RSEQ_AND_FLUSH, STORE_BUFFER, RSEQ_CLOCKS, TWO_PACKETS, LAPPING, PORTABLE,
         LENT_AND_PORTABLE, Scene("l3l0", flushes=1, capacity=3),
         Scene("p1p0", latest=1, flushes=1), RECLAIM, Scene("p2p0", flushes=1, reclaims=1)]
LONG = [Scene("r2l2", flushes=1, capacity=3), Scene("l2l1", flushes=1), Scene("r3p1", capacity=3),
        Scene("r1p1", flushes=1), Scene("r1r1", latest=2, flushes=1),
        Scene("p1p1", slots=2, overwrite=1), Scene("r1p0", slots=2, latest=1, flushes=1),
        Scene("r2r1", flushes=1, reclaims=1), Scene("r5r0", slots=2, overwrite=1, reclaims=2)]

NEEDED_IN = {
    "CLOSE_RECHECK": TWO_PACKETS,
    "OPEN_RECHECK": RSEQ_CLOCKS,
    "FLOOR": RSEQ_CLOCKS,
    "ONLY_RISE": RSEQ_CLOCKS,
    "TWO_NOTES": RSEQ_AND_FLUSH,
    "SEPARATE_LANES": LENT_AND_PORTABLE,
    "SPARE_LANES": PORTABLE,
    "PIN_RECHECK": PORTABLE,
    "ATOMIC_COMMIT": RSEQ_AND_FLUSH,
    "RESTART": RSEQ_AND_FLUSH,
    "COPY_RECHECK": LAPPING,
    "CLOSE_ON_PIN": PORTABLE,
    "ROOM": RSEQ_AND_FLUSH,
    "DOUBLE_DESCRIPTORS": LAPPING,
    "IDLE_FLUSH": TWO_PACKETS,
    "FENCE": STORE_BUFFER,
    "OWN_FENCE": RSEQ_AND_FLUSH,
    "SEAL_RECHECK": STORE_BUFFER,
    "FREEZE_TAIL": STORE_BUFFER,
    "COMPARE_TAIL": STORE_BUFFER,
    "ON_CPU": LENT_AND_PORTABLE,
    "LOCAL_RESET": RSEQ_AND_FLUSH,
    "HEAD_CHECK": RSEQ_AND_FLUSH,
    "CLAIM": RECLAIM,
    "CLAIM_RECHECK": RECLAIM,
    "CLAIM_STIRS_HEAD": RECLAIM,
}


@pytest.fixture(scope="module")
def verifier():
    folder = BUILD / "model" / hashlib.sha1(MODEL.read_bytes()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "pan").exists():
            run("spin", "-a", MODEL, cwd=folder)
            run("gcc", "-O1", "-w", "-DSAFETY", "-DNOREDUCE", "-DNOFAIR", "-DHC4", "pan.c", "-o",
                "pan", cwd=folder)
    return folder / "pan"


def search(verifier, scene, without="0", table_bits=21):
    settings = {name.upper(): str(value) for name, value in scene._asdict().items()}
    # -E: halted writers are where the model means to end.
    return run(verifier, "-E", "-n", "-m20000", f"-w{table_bits}", timeout=3000, check=False,
               env={**settings, "WITHOUT": without}).stdout


def assert_holds(report):
    assert "errors: 0" in report, report
    assert "too small" not in report and "not completed" not in report, report
    states = int(float(re.search(r"(\S+) states, stored", report)[1]))
    print(f"{states} states")
    assert states > 10000


@pytest.mark.parametrize("scene", QUICK, ids=lambda scene: "-".join(map(str, scene)))
def test_the_promises_hold(verifier, scene):
    assert_holds(search(verifier, scene))


@pytest.mark.campaign
def test_the_promises_hold_in_larger_scenes(verifier, rounds):
    for scene in rounds([Scene("r1r1", latest=2)], LONG):
        assert_holds(search(verifier, scene, table_bits=rounds(21, 26)))


@pytest.mark.parametrize("guard", GUARDS)
def test_each_guard_is_needed(verifier, guard):
    assert NEEDED_IN[guard] in QUICK
    report = search(verifier, NEEDED_IN[guard], without=GUARDS[guard])
    assert "assertion violated" in report and "invalid array index" not in report, report
