"""Missing, empty and damaged traces, and wrong command lines."""
import os
import random
import shutil
from pathlib import Path

import pytest

from tests.support.build import CLI, run, version_of
from tests.support.reading import Trace, cli

COMMANDS = (["view"], ["stats", "--slowest", "1"], ["export", "-o", "out.json"], ["list"])


def sound():
    trace = Trace().declare("app:job_begin", form="n %d %s", n="s32", s="string")
    trace.declare("app:job_end")
    for n in range(40):
        trace.add(10 * n, "app:job_begin", n, "text", cpu=n % 2)
        trace.add(10 * n + 5, "app:job_end", cpu=n % 2)
        if n % 10 == 9:
            trace.next_packet(cpu=1)
    return trace.write()


def overwrite(path, offset, data):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(data)


FAULTS = {
    "No such file": shutil.rmtree,
    "the folder is empty": lambda trace: [path.unlink() for path in trace.iterdir()],
    "no metadata file": lambda trace: (trace / "metadata").unlink(),
    "metadata is empty": lambda trace: os.truncate(trace / "metadata", 0),
    "metadata is damaged": lambda trace: os.truncate(trace / "metadata", 300),
    "lttng-ust recover": lambda trace: os.truncate(trace / "stream_0", 100),
}
if version_of("babeltrace2") < (2, 1):  # a later one reads such a packet, and rightly
    FAULTS["magic number"] = lambda trace: overwrite(trace / "stream_0", 0, b"junk")


@pytest.mark.parametrize("cause", FAULTS)
def test_the_message_names_the_cause(cause):
    FAULTS[cause](sound())
    for command in COMMANDS:
        result = cli(*command, "trace", check=False)
        assert result.returncode == 1 and cause in result.stderr, result.stderr


def test_a_trace_without_events_says_so():
    Trace().declare("app:tick").write()
    for command in COMMANDS:
        assert "holds no events" in cli(*command, "trace").stderr


def test_a_damaged_stream_does_not_hide_the_others():
    overwrite(sound() / "stream_1", 52, b"\xff\xff")
    result = cli("view", "trace", check=False)
    assert result.returncode == 1 and "stream_1" in result.stderr
    assert result.stdout.count("app:job_begin") == 20


def test_a_sequence_length_that_would_exhaust_memory_is_damage():
    trace = Trace().declare("app:list", tsdl="u32 _n; u8 _items[_n];")
    trace.add(0, "app:list", raw=b"\xff\xff\xff\x00").write()
    result = run("prlimit", f"--data={200 << 20}", CLI, "view", "trace", check=False)
    assert result.returncode == 1 and "damaged" in result.stderr


def test_metadata_nested_without_end_is_damage():
    depth = 3000
    trace = Trace().declare("app:deep", tsdl="struct { " * depth + "u8 _x; " + "} _s; " * depth)
    trace.add(0, "app:deep", raw=b"x").write()
    result = run("prlimit", f"--stack={256 << 10}", CLI, "view", "trace", check=False)
    assert result.returncode == 1 and "damaged" in result.stderr


@pytest.mark.campaign
def test_random_damage_ends_in_a_result_or_a_message(rounds):
    generator = random.Random(1)
    files = {path: path.read_bytes() for path in sorted(sound().iterdir())}
    for _ in range(rounds(40, 3000)):
        path, original = generator.choice(list(files.items()))
        for _ in range(3):
            overwrite(path, generator.randrange(len(original)), generator.randbytes(1))
        result = cli(*generator.choice(COMMANDS), "trace", check=False)
        assert result.returncode == 0 or (result.returncode == 1 and "damaged" in result.stderr)
        assert "precondition" not in result.stderr
        path.write_bytes(original)


@pytest.mark.parametrize("words, message", [
    (["view", "--filtre", "n"], "did you mean '--filter'"),
    (["view", "--filter", "n =="], "column 5"),
    (["view", "--filter", "m == 1"], "no event of the trace has the field 'm'"),
    (["view", "--from", "soon"], "is not a time"),
    (["view", "--from", "2026-02-30 10:00"], "is not a time"),
    (["view", "--from", "2", "--to", "1"], "later than"),
    (["view", "--pid", "x"], "not a list of process IDs"),
    (["view", "--time", "local"], "relative, delta, wall, epoch"),
    (["view", "other"], "one trace"),
    (["stats", "--by", "m"], "n, s"),
    (["stats", "--by", "n>1"], "not the name of a field"),
    (["stats", "--slowest", "0"], "from 1 to 1000"),
    (["stats", "--span", "app:job_begin"], "BEGIN,END"),
    (["stats", "--span", "app:job_begin,app:job_ned"], "did you mean 'app:job_end'"),
    (["stats", "--span", "app:job_begin,app:job_end,n"], "app:job_end has no field 'n'"),
    (["export"], "needs -o"),
    (["export", "-o", "out.txt"], "neither .json nor .csv"),
])
def test_bad_usage(words, message):
    result = cli(*words, sound(), check=False)
    assert result.returncode == 2 and message in result.stderr, result.stderr
    assert not result.stdout and not list(Path().glob("out*"))


def test_a_pattern_that_matches_nothing_gets_a_suggestion():
    assert "did you mean 'app:job_end'" in cli("view", sound(), "-e", "app:job_edn").stderr


@pytest.mark.parametrize("command", ["view", "stats", "export", "list"])
def test_help_has_examples(command):
    assert f"Examples:\n  lttng-ust {command} " in cli(command, "--help").stdout
