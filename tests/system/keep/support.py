"""Running jobs.c under the recorder, and commands beside it."""
import os
import select
import signal
import subprocess
from contextlib import contextmanager, suppress

from tests.support import build, trace


def jobs():
    return build.program("tests/system/keep/jobs.c")


def record(steps, *options, **settings):
    return trace.record(jobs(), *steps.split(), options=options, **settings)


@contextmanager
def started(*words, stdout=subprocess.PIPE):
    """A running `lttng-ust`, with unbuffered pipes."""
    with subprocess.Popen([build.CLI, *words], stdin=subprocess.PIPE, stdout=stdout, bufsize=0,
                          stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def recording(steps, *options, **settings):
    return started("record", *options, "--", jobs(), *steps.split(), **settings)


def read_until(fd, wanted):
    text = b""
    while wanted not in text:
        assert select.select([fd], [], [], 60)[0], text[-1000:]
        text += (more := os.read(fd, 1 << 16))
        assert more, text[-1000:]
    return text


def finish(process):
    """Lets it run to its end. Returns the rest of its two outputs."""
    return [(each or b"").decode() for each in process.communicate(timeout=120)]
