"""Puts a run's figures into the manual and the README.

A page keeps a place for them between two lines, `<!-- bench NAME -->` and `<!-- end -->`. NAME is a
section's, or `machine` or `headline`.
"""
import os
import platform
import re
import textwrap
from pathlib import Path

from tests.bench import chart
from tests.bench.results import HEADER
from tests.support.build import ROOT, run, version_of

PAGES = (ROOT / "doc/performance.md", ROOT / "README.md")
CHARTED = ("events", "daemon")


def _place(name):
    return re.compile(rf"(<!-- bench {name} -->\n).*?(<!-- end -->)", re.S)


def machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (f"Measured on {os.cpu_count()} CPUs ({model[1] if model else platform.machine()}), "
            f"with GCC {run('gcc', '-dumpversion').stdout.strip()}, beside Debian's LTTng-UST "
            f"{'.'.join(map(str, version_of('lttng')))}.")


def obstacle(sections, every_section):
    """Why these sections' figures cannot go into the manual, or None."""
    text = PAGES[0].read_text()
    for name in sections:
        if not _place(name).search(text):
            return f"doc/performance.md needs the lines <!-- bench {name} --> and <!-- end -->"
    if set(sections) != set(every_section) and machine() not in " ".join(text.split()):
        return "the manual's other figures are from another machine; measure every section"
    return None


def _headline(rows):
    lines = [f"| {row.title} | {row.ours.median:.0f} ns | {row.other.median:.0f} ns "
             f"| {row.gain:.1f} times |" for row in rows if row.charted]
    return "\n".join(["| Event | This tracer | LTTng-UST | Cheaper by |", "|---|--:|--:|--:|",
                      *lines])


def update(measured):
    """`measured` has the rows of each section so far."""
    texts = {name: "\n".join([HEADER, *map(str, rows)]) for name, rows in measured.items()}
    texts["machine"] = textwrap.fill(machine(), 100)
    if "events" in measured:
        texts["headline"] = _headline(measured["events"])
    for page in PAGES:
        content = page.read_text()
        for name, text in texts.items():
            content = _place(name).sub(lambda ends: f"{ends[1]}\n{text}\n\n{ends[2]}", content)
        page.write_text(content)
    if all(name in measured for name in CHARTED):
        (ROOT / "doc/benchmark.svg").write_text(
            chart.draw([row for name in CHARTED for row in measured[name] if row.charted]))
