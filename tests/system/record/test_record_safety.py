"""Bad clients, damaged buffers, a killed recorder, a full disk, and `lttng-ust recover`."""
import os
import random
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.recorder import (HERE, TINY, attempted, audit, finish, numbers,
                                    running, subject, summary)


def recover(path):
    return build.run(build.CLI, "recover", path, check=False)


@pytest.mark.parametrize("silent", [3, 300])
def test_silent_and_garbled_clients_harm_no_one(silent):
    path, _ = trace.record(sys.executable, build.ROOT / HERE / "clients.py", silent, subject(),
                           "small=3", env={"LTTNG_UST_REGISTER_TIMEOUT": "60000"})
    assert numbers(path) == [0, 1, 2]


def test_wrong_token_is_refused():
    path, result = trace.record("env", "LTTNG_UST_RECORDER_TOKEN=" + "0" * 32, subject(), "small=3")
    assert numbers(path) == []
    assert "refused" in result.stderr


def test_process_outside_the_tree_is_refused_despite_the_token():
    with running("small=1", "pause") as recorder:
        variables = Path(f"/proc/{recorder.subject_pid}/environ").read_text().split("\0")
        build.run("env", *(v for v in variables if v.startswith("LTTNG_UST_RECORDER")), subject(),
                  "small=3")
        assert "refused" in finish(recorder)
    assert numbers("trace") == [0]


@pytest.mark.parametrize("byte", [0x00, 0x03, 0x7f, 0xff])
def test_damaged_packet_is_cut_and_counted(byte):
    path, result = trace.record("taskset", "-c", min(os.sched_getaffinity(0)), subject(),
                                "small=5", "text=9", "small=5", f"scribble={byte}",
                                options=["--snapshot", *TINY])
    assert "1 damaged packet cut" in result.stderr
    assert numbers(path, lossy=True)[:5] == [0, 1, 2, 3, 4]
    assert trace.balance(path) == summary(result.stderr)
    assert sum(summary(result.stderr)) == 11


@pytest.mark.campaign
@pytest.mark.parametrize("mode", [(), ("--snapshot",)], ids=["discard", "snapshot"])
def test_garbled_buffers_leave_a_trace_that_opens(rounds, mode):
    for seed in range(rounds(12, 500)):
        path, result = trace.record(subject(), "small=700", "text=20", f"garble={seed}",
                                    options=[*mode, "--subbuf-size", "4k", "--num-subbuf", "4"],
                                    timeout=30)
        assert build.run("babeltrace2", path).stdout.count("\n") == summary(result.stderr)[0], seed
        shutil.rmtree(path)


def test_killed_recorder_leaves_what_it_had_flushed():
    with running("small=3", "pause") as recorder:
        build.until(lambda: sum(f.stat().st_size for f in Path("trace").glob("channel*")) >= 132)
        assert "still being recorded" in recover("trace").stderr
        recorder.kill()
    assert numbers("trace") == [0, 1, 2]


@pytest.mark.campaign
def test_recorder_killed_while_writing(rounds):
    generator = random.Random(7)
    for _ in range(rounds(2, 50)):
        size = generator.randrange(1, 4 << 20)
        with running("pause", "threads=300000", "report", options=[
                "--blocking", "--subbuf-size", "256k", "--num-subbuf", "2"]) as recorder:
            recorder.stdin.close()
            build.until(lambda: sum(f.stat().st_size for f in Path("trace").glob("chan*")) > size)
            recorder.kill()
            assert attempted(recorder.stderr.read()) == 8 * 300000
        assert recover("trace").returncode == 0
        found = audit("trace")
        assert (found.torn, found.disordered) == (0, 0)
        shutil.rmtree("trace")


def test_full_disk():
    if build.run("unshare", "-rm", "true", check=False).returncode:
        pytest.skip("no namespaces here")
    os.mkdir("disk")
    script = 'mount -t tmpfs -o size=256k none disk; "$@"; status=$?; cp -r disk/t .; exit $status'
    result = build.run("unshare", "-rm", "sh", "-c", script, "sh", build.CLI, "record", "-o",
                       "disk/t", "--blocking", "--subbuf-size", "64k", subject(), "threads=10000",
                       check=False)
    assert result.returncode == 125 and "No space left on device" in result.stderr
    recorded, lost = summary(result.stderr)
    assert recorded == audit("t").read > 0 and recorded + lost == 80000


def test_file_size_limit_is_an_error_not_a_signal():
    result = build.run("prlimit", "--fsize=1000000", build.CLI, "record", "-o", "trace", *TINY,
                       "--blocking", subject(), "threads=20000", check=False)
    assert result.returncode == 125 and "File too large" in result.stderr
    assert summary(result.stderr)[0] == audit("trace").read > 0


@pytest.fixture
def stream():
    """The only stream file of a trace of several packets."""
    path, _ = trace.record("taskset", "-c", min(os.sched_getaffinity(0)), subject(), "small=1000",
                           options=[*TINY, "--blocking"])
    return next(path.glob("channel*"))


@pytest.mark.parametrize("packets, extra", [(0, 10), (1, 1), (1, 84), (2, 90)])
def test_recover_cuts_a_torn_packet(stream, packets, extra):
    data, end = stream.read_bytes(), 0
    for _ in range(packets):
        end += int.from_bytes(data[end + 56:end + 64], sys.byteorder) // 8
    stream.write_bytes(data[:end + extra])
    assert "is repaired" in recover("trace").stderr
    assert stream.read_bytes() == data[:end]
    assert Path(f"trace/.{stream.name}.cut").read_bytes() == data[end:end + extra]
    kept = numbers("trace")
    assert kept == list(range(len(kept))) and bool(kept) == bool(packets)


def test_recover_cuts_zeros_and_half_a_block(stream):
    with open(stream, "ab") as data, open("trace/metadata", "a") as metadata:
        data.write(bytes(4096))
        metadata.write('event {\n\tname = "rec:half";\n\tfields := struct {\n\t};\n')
    assert build.run("babeltrace2", "trace", check=False).returncode
    assert recover("trace").returncode == 0
    assert numbers("trace") == list(range(1000))
    assert "nothing to repair" in recover("trace").stderr


@pytest.mark.parametrize("metadata, message", [
    (None, "not a trace"),
    (b"", "nothing can be recovered"),
    (b"/* CTF 1.8 */\n\ntrace {\n};\n\n", "nothing can be recovered"),
    (b"\x57\x1d\xd1\x75 in packets", "nothing can be recovered"),
])
def test_recover_leaves_alone_what_it_cannot_repair(metadata, message):
    Path("channel0_0").write_text("data")
    if metadata is not None:
        Path("metadata").write_bytes(metadata)
    result = recover(".")
    assert result.returncode == 1 and message in result.stderr
    assert Path("channel0_0").read_text() == "data"


def test_recorder_is_clean_under_valgrind():
    build.run("valgrind", "-q", "--error-exitcode=9", "--leak-check=full",
              "--errors-for-leak-kinds=definite", build.CLI, "record", "-o", "trace", "-e",
              "rec,rce", "--filter", "m == 1 || n == 1", *TINY, subject(), "small=1",
              env={"LTTNG_UST_REGISTER_TIMEOUT": "-1"})
