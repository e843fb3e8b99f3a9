"""Real programs give the same output with every function and SDT site under probes."""
import glob
import itertools
import json
import os
import random
import re
import shutil
from collections import Counter

import pytest

from tests.support import build
from tests.support.probe import options_for, unprivileged_folder, x86_64_only
from tests.system.probe.sweep import SUBJECTS

pytestmark = x86_64_only

FEW = 400
MANY = 12000  # with two events each, well below what a trace can hold
RECORDING = ("--snapshot", "--subbuf-size", "64k", "--num-subbuf", "2")


def pytest_generate_tests(metafunc):
    is_full = metafunc.config.getoption("--campaign")
    metafunc.parametrize("name", SUBJECTS if is_full else ["python"])


def functions_of(binary):
    listing = "".join(build.run("nm", "--defined-only", *table, binary).stdout
                      for table in ([], ["-D"]))
    names = re.findall(r"^\w+ [TtWi] ([\w.$]+)", listing, re.MULTILINE)
    return sorted({name for name in names if ".cold" not in name})


def patterns_for(names, limit, depth=1):
    """(pattern, how many it matches) for sorted names, by the shortest prefixes that fit."""
    for prefix, group in itertools.groupby(names, lambda name: name[:depth]):
        group = list(group)
        if len(group) == 1:
            yield group[0], 1
        elif len(group) <= limit and prefix != "_":
            yield prefix + "*", len(group)
        else:
            yield from patterns_for(group, limit, depth + 1)


def batches_of(binary, names, limit):
    batch, size = [], 0
    for pattern, count in patterns_for(names, min(limit, FEW)):
        if size + count > limit:
            yield batch
            batch, size = [], 0
        batch.append(f"{binary}:{pattern}@both")
        size += count
    yield batch


@pytest.mark.campaign
def test_the_output_is_unchanged(name, rounds):
    subject = SUBJECTS[name]
    binaries = sorted({os.path.realpath(path) for pattern in subject.binaries
                       for path in glob.glob(pattern)})
    functions = {binary: functions_of(binary) for binary in binaries}
    site_counts = {binary: build.run("readelf", "-n", binary).stdout.count("NT_STAPSDT")
                   for binary in binaries}
    sites = [f"{binary}:*:*" for binary in binaries if site_counts[binary]]
    few, many = ([batch for binary, names in functions.items() if names
                  for batch in batches_of(binary, names, limit)] for limit in (FEW, MANY))
    refused, fired = {}, set()
    with unprivileged_folder() as (folder, as_user):
        as_user.update(timeout=1800, env={**as_user["env"], "PATH": "/usr/bin:/bin"})
        build.run("sh", "-ec", subject.setup, **as_user)
        expected = build.run("sh", "-ec", subject.script, **as_user).stdout
        assert expected
        for batch in rounds([], many) + random.Random(1).sample(few, min(len(few), rounds(1, 6))):
            shutil.rmtree(folder / "trace", ignore_errors=True)
            result = build.run(folder / "lttng-ust", "record", "-o", "trace",
                               *options_for(batch, sites, RECORDING), "--", "sh", "-ec",
                               subject.script, **as_user)
            assert result.stdout == expected, batch
            refused.update(re.findall(r"refused to probe (.+? in \S+): (.{,40})", result.stderr))
            stats = json.loads(build.run(build.CLI, "stats", "--json", folder / "trace").stdout)
            fired.update(event["name"] for event in stats["events"])
    total = sum(map(len, functions.values()))
    print(f"{name}: {total} functions, {sum(site_counts.values())} SDT sites,",
          f"{len(refused)} refused, {len(fired)} kinds of event in the snapshots",
          *(f"\n  {count} {why}..." for why, count in Counter(refused.values()).most_common()))
    assert fired and len(refused) < total / 20
