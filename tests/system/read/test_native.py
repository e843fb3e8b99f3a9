"""Our own decoder and its index. Without the index, libbabeltrace2 reads the same files."""
import json
import random
import shutil
import struct
import sys
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.reading import Trace, cli, view, view_json

HERE = "tests/system/read/"
HEADER_SIZE = 84


def without_index(path):
    return shutil.copytree(path, f"{path}-plain", ignore=shutil.ignore_patterns(".index"))


def loads_the_plugin(path):
    return "babeltrace-plugin-ctf" in cli("stats", path, env={"LD_DEBUG": "files"}).stderr


def wander(seed=1, threads=1, steps=20000, options=(), output="trace"):
    return trace.record(build.program(HERE + "wander.c"), seed, threads, steps, output=output,
                        options=["--subbuf-size", "32k", *(options or ["--blocking"])])[0]


def packet_offsets(stream):
    data, offsets = stream.read_bytes(), [0]
    while offsets[-1] < len(data):
        offsets.append(offsets[-1] + struct.unpack_from("<Q", data, offsets[-1] + 56)[0] // 8)
    return offsets[:-1]


def largest_stream(path):
    return max(path.glob("channel0_*"), key=lambda stream: stream.stat().st_size)


def overwrite(path, offset, data):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(data)


def time_of(line):
    return line.split()[0]


@pytest.mark.campaign
def test_random_events_read_as_libbabeltrace2_reads_them(rounds):
    contexts = ["vtid,procname,$app.some:thing,ip", "none", "vpid,pthread_id"]
    # Babeltrace 2.1 forgets the order of labels, which decides where their ranges overlap.
    ranges = "apart" if build.version_of("babeltrace2") >= (2, 1) else "overlapping"
    for seed in range(rounds(2, 60)):
        path, _ = trace.record(
            sys.executable, "-m", "tests.system.read.random_payloads", seed, ranges,
            output=f"trace{seed}", options=["-c", contexts[seed % 3]],
            env={"PYTHONPATH": str(build.ROOT)})
        plain = without_index(path)
        assert not loads_the_plugin(path) and loads_the_plugin(plain)
        assert len(view(path)) > 700
        for command in (["view"], ["view", "--json"], ["list"], ["stats", "--json"]):
            ours, theirs = (cli(*command, each).stdout.replace(str(each), "").split("\n")
                            for each in (path, plain))
            assert ours == theirs, (seed, command)


def test_losses_read_as_libbabeltrace2_reads_them():
    path = wander(threads=2, options=["--num-subbuf", "2"], steps=100000)

    def losses(folder):
        records = view_json(folder, "-e", "app:life_*")
        return sorted((each["time_ns"], json.dumps(each["fields"])) for each in records)

    assert losses(path) == losses(without_index(path))


def test_an_event_larger_than_the_decoder_reads_at_once():
    code = ("import ctypes; ctypes.CDLL('liblttng-ust.so.1')"
            ".lttng_ust__tracef(b'%s', b'x' * 700000)")
    path, _ = trace.record(sys.executable, "-c", code)
    assert [len(each["fields"]["msg"]) for each in view_json(path, "-e", "*tracef*")] == [700000]


def test_both_kinds_of_trace_in_one_folder():
    ours = len(view(wander(steps=100, output="all/ours")))
    Trace().declare("app:other").add(0, "app:other").write("all/other")
    assert len(view("all")) == ours + 1


@pytest.mark.campaign
def test_from_prints_what_a_whole_reading_does(rounds):
    choices = (["-c", "vpid,vtid,procname"], ["--probe", "dive@both"], ["-c", "none"])
    for seed in range(rounds(2, 60)):
        path = wander(seed, 1 + seed % 4, options=["--blocking", *choices[seed % 3]],
                      output=f"trace{seed}")
        unindexed = Path(shutil.copytree(path, f"{path}-unindexed"))
        for index in (unindexed / ".index").iterdir():
            index.unlink()
        lines = view(path)
        for line in random.Random(seed).sample(lines[len(lines) // 2:], 4):
            assert view(path, "--from", time_of(line)) == view(
                unindexed, "--from", time_of(line)), (seed, line)


def test_from_passes_over_earlier_packets():
    path = wander()
    last = view(path)[-1]
    stream = largest_stream(path)
    offsets = packet_offsets(stream)
    for offset in offsets[1:4]:
        original = stream.read_bytes()
        overwrite(stream, offset + HEADER_SIZE, b"\x7f" * 4)
        assert stream.name in cli("view", path, check=False).stderr
        result = cli("view", path, "--from", time_of(last), check=False)
        stream.write_bytes(original)
        if result.returncode == 0:
            assert result.stdout.split("\n")[-2] == last
            return
    pytest.fail("every packet was read")


def test_a_damaged_or_stale_index_changes_nothing():
    path, other = wander(), wander(seed=2, output="other")
    start = time_of(view(path)[-50])
    expected = view(path, "--from", start)
    index = path / ".index" / largest_stream(path).name
    sound, generator = index.read_bytes(), random.Random(1)
    versions = [b"", sound[:len(sound) // 2], sound[24:], sound * 2, b"\xff" * len(sound),
                (other / ".index" / largest_stream(other).name).read_bytes()]
    for at in generator.sample(range(len(sound)), 10):
        versions.append(sound[:at] + bytes([sound[at] ^ 1 << at % 8]) + sound[at + 1:])
    for version in versions:
        index.write_bytes(version)
        assert view(path, "--from", start) == expected


FAULTS = {
    "magic number": (0, b"junk"),
    "another trace": (4, b"junk"),
    "out of order": (32, bytes(8)),
    "impossible size": (48, bytes(8)),
    "does not follow": (64, bytes(8)),
    "middle of a packet": (61, b"\x01"),
    "metadata lacks": (HEADER_SIZE, b"\x7f"),
}


def test_damage_is_named_and_hides_nothing_before_it():
    path = wander()
    stream = largest_stream(path)
    original, first = stream.read_bytes(), view(path)[0]
    offset = packet_offsets(stream)[2]
    for cause, (field, data) in FAULTS.items():
        overwrite(stream, offset + field, data)
        result = cli("view", path, check=False)
        assert result.returncode == 1 and stream.name in result.stderr and cause in result.stderr
        assert result.stdout.startswith(first) and "!! lost some" in result.stdout
        stream.write_bytes(original)


def test_a_stray_file_is_named_and_left_out():
    path = wander(steps=100)
    expected = view(path)
    (path / "notes.txt").write_text("remember this\n")
    result = cli("view", path)
    assert result.stdout.split("\n")[:-1] == expected and "notes.txt" in result.stderr


def test_metadata_that_was_edited_goes_to_libbabeltrace2():
    path = wander(steps=100)
    expected = view(path)
    with open(path / "metadata", "a") as metadata:
        metadata.write("/* a remark */\n")
    assert loads_the_plugin(path) and view(path) == expected
