"""`recover` after a crash: if it succeeds the trace opens, with all that could be kept."""
import os
import random
import re
import shutil
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.recorder import record, subject
from tests.support.sessiond import formats

PAGE = 4096
ONE_CPU = ("taskset", "-c", str(min(os.sched_getaffinity(0))))


def recover(path="trace", **options):
    return build.run(build.CLI, "recover", path, check=False, **options)


def lines(path="trace"):
    """Each event as babeltrace2 prints it, which fails unless the trace opens."""
    return build.run("babeltrace2", "--clock-cycles", "--no-delta", path).stdout.splitlines()


def streams(path="trace"):
    return sorted(file for file in Path(path).rglob("channel*_[0-9]*")
                  if not file.parent.name.endswith("index") and file.stat().st_size)


def zero(path, start, size):
    with open(path, "r+b") as file:
        file.seek(start)
        file.write(bytes(min(size, path.stat().st_size - start)))


def packet_starts(data):
    starts = [0]
    while starts[-1] < len(data):
        starts.append(starts[-1] + int.from_bytes(data[starts[-1] + 56:][:8], "little") // 8)
    return starts


@pytest.fixture
def stream():
    trace.record(*ONE_CPU, subject(), "small=20000", options=["--blocking", "--subbuf-size", "64k"])
    return max(streams(), key=lambda file: file.stat().st_size)


def test_zeroed_page_costs_only_the_rest_of_its_packet(stream):
    before, data = lines(), stream.read_bytes()
    starts = packet_starts(data)
    page = (starts[1] + starts[2]) // 2 // PAGE * PAGE
    zero(stream, page, PAGE)
    assert recover().returncode == 0
    after = lines()
    assert set(after) < set(before) and after[-1] == before[-1]
    assert 0 <= len(data) - stream.stat().st_size - (starts[2] - page) < 32
    assert "discarded 1 packet" in build.run("babeltrace2", "trace").stderr
    assert "cut" in Path("trace/.state").read_text().split()


def test_packet_whose_size_is_zeroed_holds_up_no_command(stream):
    before, starts = lines(), packet_starts(stream.read_bytes())
    zero(stream, starts[1] + 24, PAGE)
    shutil.rmtree("trace/.index")
    assert "recover" in build.run(build.CLI, "stats", "trace", check=False).stderr
    assert recover().returncode == 0
    assert set(lines()) < set(before) and lines()[-1] == before[-1]


def test_trace_that_babeltrace2_converted_keeps_its_whole_packets(stream):
    build.run("babeltrace2", "trace", "-c", "sink.ctf.fs", "-p", 'path="converted"')
    before = lines("converted")
    file = max(streams("converted"), key=lambda file: file.stat().st_size)
    os.truncate(file, file.stat().st_size - 100)
    assert recover("converted").returncode == 0
    after = lines("converted")
    assert len(before) // 2 < len(after) < len(before) and after == before[:len(after)]


def test_torn_packet_keeps_its_whole_events_each_time(stream):
    before = lines()
    for kept in (19999, 19998):
        os.truncate(stream, stream.stat().st_size - 3)
        assert recover().returncode == 0
        assert lines() == before[:kept]
    assert len(list(Path("trace").glob(f".{stream.name}.cut*"))) == 2


def test_folder_of_several_traces():
    for name in ("first", "second"):
        record("small=100", output=f"trace/{name}")
    os.truncate(streams("trace/second")[0], streams("trace/second")[0].stat().st_size - 3)
    assert recover().returncode == 0
    assert len(lines()) == 199 and not list(Path("trace/first").glob(".*.cut"))


def test_stray_file_is_named_and_left(stream):
    Path("trace/notes.txt").write_text("These notes are no stream. " * 10)
    result = recover()
    assert result.returncode == 1 and "notes.txt" in result.stderr
    assert Path("trace/notes.txt").stat().st_size == 270


@pytest.mark.parametrize("is_torn", [False, True])
def test_read_only_file_system(stream, is_torn):
    if build.run("unshare", "-rm", "true", check=False).returncode:
        pytest.skip("no namespaces here")
    os.truncate(stream, stream.stat().st_size - is_torn)
    result = build.run("unshare", "-rm", "sh", "-c",
                       'mount --bind -o ro trace trace && "$0" recover trace', build.CLI,
                       check=False)
    assert result.returncode == is_torn and ("Read-only" in result.stderr) == is_torn


def test_nothing_is_cut_when_it_cannot_be_tried(stream):
    zero(stream, PAGE, PAGE)
    before = stream.read_bytes()
    result = build.run("prlimit", "--fsize=20000", build.CLI, "recover", "trace", check=False)
    assert result.returncode == 1 and stream.read_bytes() == before


def crash(generator, folder):
    """Damages a few files. Returns False if the start of the metadata is among the damage."""
    metadata = next(Path(folder).rglob("metadata"))
    text = metadata.read_bytes()
    vital = [found.start() for found in re.finditer(rb'\nevent {|event-record-class"', text)][1]
    files = [*streams(folder) * 3, metadata, *Path(folder).rglob("*index/*")]
    for file in generator.choices(files, k=generator.randint(1, 4)):
        size = file.stat().st_size
        place = generator.randrange(size + 1)
        block = generator.choice([512, PAGE])
        fault = generator.choice(["tear", "hole", "hole", "zeroed end", "grown"])
        if fault == "tear":
            os.truncate(file, place)
        elif fault == "grown":
            os.truncate(file, size + generator.randrange(1, 3 * PAGE))
        else:
            zero(file, place // block * block,
                 block * generator.randint(1, 20) if fault == "hole" else size)
    return metadata.read_bytes()[:vital] == text[:vital]


def crash_and_recover(seeds, zeros_decode=False):
    whole = set(lines("whole"))
    for seed in seeds:
        shutil.rmtree("trace", ignore_errors=True)
        shutil.copytree("whole", "trace")
        can_be_saved = crash(random.Random(seed), "trace")
        result = recover()
        assert result.returncode == 0 or not can_be_saved, (seed, result.stderr)
        if result.returncode == 0:
            # The last event of a file may have lost its last bytes to zeros, and still decode.
            invented = set(lines()) - whole
            assert zeros_decode or len(invented) <= len(streams("whole")), (seed, result.stderr)
            build.run(build.CLI, "stats", "trace")
            assert "nothing to repair" in recover().stderr, seed


@pytest.mark.campaign
def test_crashes_after_the_recorder(rounds):
    record("small=3000", "threads=500", output="whole",
           options=["--blocking", "--subbuf-size", "16k"])
    crash_and_recover(range(rounds(6, 300)))


@pytest.mark.campaign
@pytest.mark.parametrize("create", formats())
def test_crashes_after_the_session_daemon(sessiond, rounds, create):
    sessiond.start_session("rec:*", name="whole", create=create,
                           channel=["--subbuf-size=16k", "--num-subbuf=64"])
    sessiond.run(subject(), "small=3000", "threads=500")
    sessiond.lttng("destroy")
    crash_and_recover(range(1000, 1000 + rounds(6, 300)), zeros_decode=True)


def test_zeros_at_the_end_of_a_daemons_packet_become_no_events(sessiond):
    sessiond.start_session("rec:*", name="trace", channel=["--subbuf-size=16k", "--num-subbuf=64"])
    sessiond.run(*ONE_CPU, subject(), "threads=500")
    sessiond.lttng("destroy")
    whole, file = set(lines()), max(streams(), key=lambda file: file.stat().st_size)
    end = packet_starts(file.read_bytes())[2]
    os.truncate(file, end + 512)
    zero(file, end - 1024, PAGE)
    assert recover().returncode == 0
    assert len(lines()) > 500 and len(set(lines()) - whole) <= 1


def test_torn_metadata_of_a_daemon_holds_up_no_command(sessiond):
    sessiond.start_session("rec:*", name="trace")
    sessiond.run(subject(), "small=3")
    sessiond.lttng("destroy")
    os.truncate(next(Path("trace").rglob("metadata")), 891)
    assert "cut short" in build.run(build.CLI, "stats", "trace", check=False).stderr
    assert "nothing can be recovered" in recover().stderr
