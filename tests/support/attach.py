"""Attaching to running programs, and seeing what that leaves in them."""
import os
import select
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import build

YAMA = Path("/proc/sys/kernel/yama/ptrace_scope")
SCOPE = int(YAMA.read_text()) if YAMA.exists() else 0
NOBODY = 65534
needs_ptrace = pytest.mark.skipif(SCOPE > 2 or (SCOPE > 1 and os.geteuid() != 0),
                                  reason="Yama forbids ptrace")


def host_program(marker=False, **options):
    return build.program("tests/system/attach/host.c", flags=["-DWITH_MARKER"] if marker else [],
                         **{"libs": build.TRACER_LIBS if marker else (), **options})


def line_of(pipe):
    assert select.select([pipe], [], [], 60)[0], "no answer came"
    return pipe.readline().decode().strip()


class Host(subprocess.Popen):
    """tests/system/attach/host.c, running. Calling it gives it a line, and returns its answer."""

    def __init__(self, *command, **options):
        super().__init__(command or [host_program()], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                         bufsize=0, **options)
        assert line_of(self.stdout) == "ready"

    def __call__(self, line):
        self.stdin.write(line.encode() + b"\n")
        return line_of(self.stdout)

    def __exit__(self, kind, *failure):
        if kind:
            self.kill()
        self.stdin.close()
        self.wait(60)
        super().__exit__(kind, *failure)
        assert kind or self.returncode == 0


def start_recorder(pid, *options, cli=(build.CLI,), output="trace", **popen):
    return subprocess.Popen([*cli, "record", "-p", str(pid), "-o", output, *options],
                            stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, bufsize=0, **popen)


@contextmanager
def attached(pid, *options, **keywords):
    """Records while the block runs. The recorder then has its `summary`."""
    with start_recorder(pid, *options, **keywords) as recorder:
        try:
            recorder.greeting = line_of(recorder.stderr)
            assert "attached to" in recorder.greeting, recorder.greeting
            yield recorder
            recorder.send_signal(signal.SIGINT)
            recorder.summary = recorder.communicate(timeout=60)[1].decode()
            assert recorder.returncode == 0, recorder.summary
        finally:
            recorder.kill()


def changed_code(pid):
    """The files whose code in the process is not what is on disk."""
    changed = []
    with open(f"/proc/{pid}/mem", "rb") as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            span, permissions, offset, _, _, *path = line.split(maxsplit=5)
            if "x" not in permissions or not path or not os.path.isfile(path[0]):
                continue
            start, end = (int(word, 16) for word in span.split("-"))
            with open(path[0], "rb") as file:
                original = os.pread(file.fileno(), end - start, int(offset, 16))
            if os.pread(memory.fileno(), len(original), start) != original:
                changed.append(path[0])
    return changed


def status(pid, key):
    return next(line.split()[1] for line in Path(f"/proc/{pid}/status").read_text().splitlines()
                if line.startswith(key + ":"))


def footprint(pid):
    """What an attach must leave as it found it."""
    return {"threads": len(os.listdir(f"/proc/{pid}/task")),
            "descriptors": sorted(os.listdir(f"/proc/{pid}/fd")),
            "handles SIGTRAP": bool(int(status(pid, "SigCgt"), 16) & 1 << signal.SIGTRAP - 1),
            "rings": Path(f"/proc/{pid}/maps").read_text().count("memfd:lttng"),
            "code": changed_code(pid)}


def await_footprint(pid, expected):
    try:
        build.until(lambda: footprint(pid) == expected, timeout=20)
    except AssertionError:
        assert footprint(pid) == expected


def unprivileged(folder):
    """Copies the product to a folder that all may use. Returns (its command, Popen's options)."""
    folder.chmod(0o777)
    for file in [build.CLI, *build.LIB.glob("liblttng-ust*.so.?")]:
        shutil.copy(file, folder)
    as_user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    return folder / "lttng-ust", {"cwd": folder, **as_user, "env": {
        **os.environ, "TMPDIR": str(folder), "LD_LIBRARY_PATH": str(folder)}}
