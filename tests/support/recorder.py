"""What the recorder's tests share."""
import re
import signal
import subprocess
from collections import namedtuple
from contextlib import contextmanager, suppress
from os import killpg

from tests.support import build, trace
from tests.support.emulator import reads_on_host

HERE = "tests/system/record/"
TINY = ("--subbuf-size", "4k", "--num-subbuf", "2")
Audit = namedtuple("Audit", "read lost torn disordered skipped")


def subject():
    return build.program(HERE + "subject.c")


def record(*steps, **options):
    """Records the subject as it takes these steps."""
    return trace.record(subject(), *steps, **options)


def summary(text):
    """(recorded, lost), from the recorder's standard error."""
    found = re.search(r"([\d,]+) events? recorded, ([\d,]+) lost", text)
    assert found, text
    return tuple(int(number.replace(",", "")) for number in found.groups())


def attempted(text):
    return sum(int(number) for number in re.findall(r"attempted (\d+)", text))


@reads_on_host
def audit(path):
    result = build.run(build.program(HERE + "audit.c", libs=["-lbabeltrace2"]), path, timeout=600)
    assert not result.stderr
    return Audit(*map(int, result.stdout.split()))


def numbers(path, **options):
    return [event["n"] for event in trace.read(path, "rec:small", **options)]


@contextmanager
def running(*steps, options=(), output="trace"):
    """A recorder whose subject has reached its first `pause`. Its ID is in `subject_pid`."""
    command = [build.CLI, "record", "-o", output, *options, "--", subject(), *steps]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                          stderr=subprocess.PIPE, start_new_session=True) as recorder:
        try:
            recorder.subject_pid = int(recorder.stdout.readline())
            yield recorder
        finally:
            with suppress(ProcessLookupError):
                killpg(recorder.pid, signal.SIGKILL)


def resume(recorder):
    """Lets the subject go on to its next `pause`."""
    recorder.stdin.write("\n")
    recorder.stdin.flush()
    assert recorder.stdout.readline()


def finish(recorder):
    """Lets the subject run to its end, and returns the recorder's standard error."""
    return recorder.communicate("", timeout=60)[1]
