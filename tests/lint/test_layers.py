"""The table of which folder may include which. doc/internals/layers.md draws it."""
import posixpath
import re
from fnmatch import fnmatchcase

import pytest

from tests.support.build import ROOT

# A folder may use the folders that its patterns match, but only those in rows above its own, so no
# row can close a cycle. A `~` stands for the top folder of the row.
LAYERS = {
    "common/processor/other": "",
    "common/processor/x86_64": "",
    "common/processor/aarch64": "common/processor/other",
    "common/base": "",
    "common/ctf": "common/base",
    "common/schema": "common/base common/ctf",
    "common/ring": "common/base common/ctf",
    "common/trigger": "common/base",
    "common/wire": "common/base common/schema",
    "common/filter": "common/base common/schema",
    "common/marker": "common/base common/schema",
    "binary": "common/*",

    "liblttng-ust-common": "common/base common/ctf",
    "liblttng-ust-tracepoint": "common/base liblttng-ust-common",

    "liblttng-ust/own": "common/* ~-common",
    "liblttng-ust/context": "common/* ~-common ~/own",
    "liblttng-ust/filter": "common/* ~/context",
    "liblttng-ust/emit": "common/* ~-common ~-tracepoint ~/*",
    "liblttng-ust/session": "common/* ~-common ~-tracepoint ~/*",
    "liblttng-ust/events": "common/* ~-common ~/*",
    "liblttng-ust/events/compat": "common/* ~-common ~/*",
    "liblttng-ust/events/marker": "common/* ~-common ~/*",
    "liblttng-ust/events/statedump": "common/* ~-common ~/*",
    "liblttng-ust/control/link": "common/* ~-common ~/*",
    "liblttng-ust/control/listener": "common/* ~-common ~/*",
    "liblttng-ust/control": "common/* ~-common ~/*",
    "liblttng-ust/process": "common/* ~-common ~/*",
    "liblttng-ust/preload": "common/base common/wire ~/own ~/events ~/events/statedump ~/control "
                            "~/process",

    "liblttng-ust-userspace-probe/processor": "",
    "liblttng-ust-userspace-probe/patch": "common/base binary ~/processor",
    "liblttng-ust-userspace-probe/hit":
        "binary common/base common/ring common/schema ~/* liblttng-ust/own liblttng-ust/emit",
    "liblttng-ust-userspace-probe/arch/x86_64": "common/base binary ~/*",
    "liblttng-ust-userspace-probe/arch/unsupported": "~/patch",
    "liblttng-ust-userspace-probe/attach":
        "common/base binary ~/patch ~/hit liblttng-ust-common liblttng-ust/control "
        "liblttng-ust/process",
    "liblttng-ust-userspace-probe":
        "common/wire ~/attach liblttng-ust/control liblttng-ust/own",

    "liblttng-ust-ctl/core": "common/*",
    "liblttng-ust-ctl/filter": "common/*",
    "liblttng-ust-ctl/marker": "common/*",
    "liblttng-ust-ctl/metadata": "common/*",
    "liblttng-ust-ctl/abi": "common/* ~/core",
    "liblttng-ust-ctl/abi-2.13": "common/* ~/core ~/abi",
    "liblttng-ust-ctl/abi-2.16": "common/* ~/core ~/abi",

    "cli/base": "common/base",
    "cli/debug": "common/* binary ~/base",
    "cli/trace": "common/* ~/base",
    "cli/analysis": "common/* binary ~/base ~/debug ~/trace",
    "cli/report": "common/* ~/base ~/trace ~/analysis",
    "cli/loader": "common/* binary ~/base ~/debug ~/trace",
    "cli/record":
        "common/* binary liblttng-ust-ctl/core ~/base ~/debug ~/trace ~/analysis ~/report",
    "cli/attach": "common/* binary ~/base ~/loader ~/record",
    "cli/repair": "common/* ~/base ~/trace",
    "cli/commands": "common/* binary ~/*",
}

# Installed headers, ours and others', that only some files may know.
CONFINED = {
    r"babeltrace2/.*": "cli/trace/babeltrace*",
    r"lttng/ust-(abi|ctl|ctl-daemon|ctl-ring|sigbus)\.h": "liblttng-ust-ctl/abi*",
    r"lttng/ust-ctl-.*": "liblttng-ust-ctl/* cli/*",
}

SOURCES = sorted(str(path.relative_to(ROOT)) for top in ("binary", "cli", "common", "liblttng-ust*")
                 for path in ROOT.glob(f"{top}/**/*.[chS]"))


def matches(name, patterns):
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def may_use(folder, other):
    rows = list(LAYERS)
    return other == folder or other in rows[:rows.index(folder)] and matches(
        other, LAYERS[folder].replace("~", folder.split("/")[0]))


def offences(source, text):
    """The headers that a file includes against the table."""
    folder = posixpath.dirname(source)
    assert folder in LAYERS, f"{folder} needs a row in the table"
    for header in re.findall(r'^\s*#\s*include\s*["<]([^">]+)', text, re.M):
        beside = posixpath.normpath(f"{folder}/{header}")
        found = next((path for path in (beside, header) if (ROOT / path).is_file()), None)
        if found and not may_use(folder, posixpath.dirname(found)) or any(
                re.fullmatch(confined, header) and not matches(source, users)
                for confined, users in CONFINED.items()):
            yield header


def test_every_include_follows_the_table():
    assert {posixpath.dirname(source) for source in SOURCES} == set(LAYERS)
    assert [(source, header) for source in SOURCES
            for header in offences(source, (ROOT / source).read_text())] == []


@pytest.mark.parametrize("source,line", [
    ("common/base/x.c", '#include "common/schema/schema.h"'),
    ("common/base/x.c", '#include "../schema/schema.h"'),
    ("common/base/x.c", "# include <common/schema/schema.h>"),
    ("liblttng-ust/emit/x.c", '#include "liblttng-ust/session/session.h"'),
    ("liblttng-ust-userspace-probe/hit/x.c", '#include "liblttng-ust/session/session.h"'),
    ("liblttng-ust-ctl/core/x.c", "#include <lttng/ust-abi.h>"),
    ("cli/analysis/x.c", "#include <babeltrace2/babeltrace.h>"),
    ("cli/base/x.c", '#include "tests/unit/unit.h"')])
def test_an_include_against_the_table_is_found(source, line):
    assert len(list(offences(source, line))) == 1


def test_only_two_files_ask_which_processor_this_is():
    asking = re.compile(r"__(x86_64|amd64|i386|aarch64|arm|ARM_ARCH)_*\b")
    assert [source for source in SOURCES if asking.search((ROOT / source).read_text())] == [
        "common/base/processor.h", "liblttng-ust-userspace-probe/patch/arch.h"]
