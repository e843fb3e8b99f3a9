"""Builds each tests/fuzz/NAME.c with libFuzzer, ASan and UBSan, and runs it.

Each target gets what it needs of common/. Its opening comment names the rest, in lines such as
` * Sources: a.c b.c` and ` * Libraries: -liberty`. NAME.seeds holds one input a line, with Python's
escapes.
"""
import codecs
import fcntl
import hashlib
import math
import os
import re
from pathlib import Path

import pytest

from tests.support.build import BUILD, INCLUDE, ROOT, run

TARGETS = sorted(Path(__file__).parent.glob("*.c"))
COMMON = [*sorted(ROOT.glob("common/*/*.c")), ROOT / "liblttng-ust-common/process.c"]
FOLDER = BUILD / "fuzz"
QUICK_RUNS = 20000
CAMPAIGN_SECONDS = 600
SANITIZERS = ("-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all")
FLAGS = ("-std=gnu11", "-D_GNU_SOURCE", "-pthread", "-g", f"-I{ROOT}", f"-I{INCLUDE}",
         f"-I{BUILD}")


def declared(target, key):
    """The words after each `key:` of the opening comment, and on indented lines below it."""
    comment = target.read_text().split("*/")[0]
    entries = re.findall(rf"^ \* {key}:(.*(?:\n \*(?:\s\s+\S.*| \S+\.[cS]\b.*))*)", comment, re.M)
    return [word for entry in entries for word in entry.split() if word != "*"]


def sources(target):
    found = [target]
    for pattern in declared(target, "Sources"):
        matches = sorted(ROOT.glob(pattern))
        assert matches, f"{target.name} names {pattern}, which does not exist"
        found += matches
    return found


def is_fresh(output, dependencies):
    if not output.exists() or not dependencies.exists():
        return False
    inputs = map(Path, dependencies.read_text().replace("\\\n", " ").split()[1:])
    return all(path.exists() and path.stat().st_mtime < output.stat().st_mtime for path in inputs)


def compiled(source, level):
    """Targets share their objects."""
    stem = FOLDER / f"{source.stem}{level}-{hashlib.sha1(bytes(source)).hexdigest()[:8]}"
    output, dependencies = Path(f"{stem}.o"), Path(f"{stem}.d")
    with open(f"{stem}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_fresh(output, dependencies):
            run("clang", level, *FLAGS, *SANITIZERS, "-MMD", "-MF", dependencies, "-c", source,
                "-o", output, timeout=600)
    return output


def write_seeds(target, corpus):
    corpus.mkdir()
    for number, line in enumerate(target.with_suffix(".seeds").read_bytes().splitlines()):
        (corpus / str(number)).write_bytes(codecs.escape_decode(line)[0])


def children_cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def fuzz(fuzzer, *length):
    """Carries on from the corpus. Returns the number of runs, and of edges that they reach."""
    result = run(fuzzer, *length, "-timeout=30", "-print_funcs=0",
                 f"-artifact_prefix={FOLDER}/{fuzzer.name}-", "corpus",
                 timeout=CAMPAIGN_SECONDS + 300)
    return tuple(map(int, re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", result.stderr, re.M).groups()))


@pytest.mark.campaign
@pytest.mark.parametrize("target", TARGETS, ids=lambda path: path.stem)
def test_fuzz(target, rounds, tmp_path):
    FOLDER.mkdir(exist_ok=True)
    fuzzer = tmp_path / target.stem
    level = rounds("-O0", "-O1")
    run("ar", "rcsT", "common.a", *(compiled(source, level) for source in COMMON))
    run("clang", "-pthread", *SANITIZERS, *(compiled(source, level) for source in sources(target)),
        "common.a", *declared(target, "Libraries"), "-o", fuzzer)
    write_seeds(target, tmp_path / "corpus")

    if rounds(True, False):
        runs, _ = fuzz(fuzzer, "-seed=1", f"-runs={QUICK_RUNS}")
        assert runs >= QUICK_RUNS
        return
    # libFuzzer goes by the wall clock, so a busy machine would cut the campaign short.
    start, runs = children_cpu_seconds(), 0
    while (spent := children_cpu_seconds() - start) < CAMPAIGN_SECONDS:
        more, edges = fuzz(fuzzer, f"-max_total_time={math.ceil(CAMPAIGN_SECONDS - spent)}")
        runs += more
    print(f"{target.stem}: {runs} runs in {spent:.0f} s of CPU time, {edges} edges")
    assert runs >= QUICK_RUNS
