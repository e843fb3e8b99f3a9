"""Recording programs under probes."""
import os
import re
import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support import build, trace

FOLDER = "tests/system/probe"
LIBRARY = build.LIB / "liblttng-ust-userspace-probe.so.0"
API_LIBS = ("-llttng-ust-userspace-probe", *build.TRACER_LIBS)
NOBODY = 65534
ROOMY = ("--subbuf-size", "4M", "--num-subbuf", "8")
x86_64_only = pytest.mark.x86_64


@dataclass
class Recording:
    events: list
    stdout: str
    stderr: str

    @property
    def counts(self):
        return dict(Counter(event.name.removeprefix("probe:") for event in self.events))

    def named(self, name):
        return [event for event in self.events if event.name.removeprefix("probe:") == name]

    def values(self, name, field="retval"):
        return [event[field] for event in self.named(name)]


def plain(*sources, libs=(), **options):
    """A program that knows nothing of the tracer."""
    return build.program(*(f"{FOLDER}/{source}" for source in sources), libs=libs, **options)


@contextmanager
def unprivileged_folder():
    """A folder with a copy of the product, and run()'s options for a plain user to work there."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o777)
        for file in [build.CLI, *build.LIB.glob("liblttng-ust*.so*")]:
            shutil.copy(file, folder, follow_symlinks=False)
        user = dict(user=NOBODY, group=NOBODY, extra_groups=[]) if os.geteuid() == 0 else {}
        yield folder, dict(user, cwd=folder, env={"HOME": name, "LTTNG_HOME": name, "TMPDIR": name})


def options_for(probes=(), sites=(), sizes=ROOMY):
    return [*sizes, *(word for spec in probes for word in ("--probe", spec)),
            *(word for spec in sites for word in ("--sdt", spec))]


def event_names(path):
    """Far quicker than reading the fields too."""
    result = build.run("babeltrace2", "--no-delta", "--names=none", path)
    assert not result.stderr, result.stderr
    return re.findall(r" probe:(\S+): ", result.stdout)


def probed(*command, probes=(), sites=(), options=(), **run_options):
    """Records a command. The field that ties a return to its entry moves to the context."""
    asked = options_for(probes, sites, () if "--subbuf-size" in options else ROOMY)
    path, result = trace.record(*command, options=[*asked, *options], **run_options)
    events = [event for event in trace.read(path) if not event.name.startswith("lttng_ust_")]
    for event in events:
        event.context["frame"] = event.fields.pop("lttng_frame", None)
    return Recording(events, result.stdout, result.stderr)
