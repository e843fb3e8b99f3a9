"""The ORDER pairs in the source, in the manual's index and in pairs.txt are the same."""
import re
from collections import Counter

from tests.litmus.litmus import executions
from tests.support.build import ROOT

CHECKED = ("common/ring/*.[ch]", "common/processor/*/*.h", "common/trigger/*.[ch]",
           "liblttng-ust-common/rcu.[ch]", "liblttng-ust/emit/*.[ch]",
           "liblttng-ust/session/route.c")
BOTH = r"SEQ_CST|ACQ_REL|ring_(swap|raise|load|head|read_note|is_pinned)\(|_fence\(|futex_post\("
BARRIERS = {"release": BOTH + r"|__ATOMIC_RELEASE|stlxr|cmpxchg",
            "acquire": BOTH + r"|__ATOMIC_ACQUIRE", "first": BOTH, "second": BOTH}


def halves():
    """Each `ORDER(name), KIND half`, with the statement or macro that its comment stands over."""
    for path in (path for pattern in CHECKED for path in ROOT.glob(pattern)):
        text = path.read_text()
        for found in re.finditer(r"ORDER\(([\w-]+)\), (\w+) half", text):
            code = re.match(r".*?\*/\n(.*?)(;\n|\n\n)", text[found.end():], re.S)[1]
            yield found[1], found[2], code


def test_each_pair_has_both_halves_an_entry_and_a_litmus_test():
    counts = Counter(name for name, _, _ in halves())
    index = (ROOT / "doc/internals/ordering.md").read_text()
    assert set(counts) == set(re.findall(r"^\| `([\w-]+)` \|", index, re.M))
    assert set(counts) == {execution.pair for execution in executions()}
    assert [name for name, count in counts.items() if count < 2] == []


def test_each_half_still_has_its_barrier():
    assert [(name, code) for name, kind, code in halves()
            if not re.search(BARRIERS[kind], code)] == []
