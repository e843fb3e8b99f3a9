"""What all commands have in common: patterns, repeated options, suggestions and messages."""
import pytest

from tests.support import build, trace
from tests.support.reading import Trace, cli, stats, view_json


def compiled(text):
    with open("main.c", "w") as source:
        source.write(text)
    build.run("gcc", f"-I{build.INCLUDE}", "main.c", *build.TRACER_LIBS, "-o", "main")
    return "./main"


def markers(*names):
    calls = "".join(f'lttng_ust_marker({name.replace(":", ",")}, "n=%d", 1);' for name in names)
    return compiled(f"#include <lttng/marker.h>\nint main(void) {{ {calls} }}")


def names(path, *words):
    return [event["event"] for event in view_json(path, *words)]


def test_a_pattern_selects_the_same_in_record_and_view():
    program = markers("shop:sale", "shop:salt", "shop:sold", "till:ring")
    whole, _ = trace.record(program, output="whole")
    for i, (words, expected) in enumerate([
            (["-e", "shop:sal?"], ["shop:sale", "shop:salt"]),
            (["-e", "shop:s[ao]l[de]"], ["shop:sale", "shop:sold"]),
            (["-e", "shop:sal[!e]", "-e", "t?ll"], ["shop:salt", "till:ring"]),
            (["-x", "shop:sal?", "-x", "[t]ill:*"], ["shop:sold"])]):
        path, _ = trace.record(program, options=words, output=f"trace{i}")
        assert names(path) == names(whole, *words) == expected


def test_a_name_matches_itself():
    name = "probe:C::operator[]_entry"
    assert names(Trace().declare(name).add(1, name).write(), "-e", name) == [name]


def test_the_suggestion_is_the_nearest_name():
    program = markers("bar:one", "bar:seq")
    path, _ = trace.record(program, output="whole")
    for result in (trace.record(program, options=["-e", "bar:sqe"])[1],
                   cli("view", path, "-e", "bar:sqe", check=False)):
        assert "bar:seq" in result.stderr and "bar:one" not in result.stderr


def test_by_twice_gives_a_row_for_each_pair():
    made = Trace().declare("app:x", a="s32", b="s32")
    for time_ns, values in enumerate([(1, 2), (1, 3), (1, 2)]):
        made.add(time_ns, "app:x", *values)
    words = made.write(), "--by", "a", "--by", "b"
    rows = stats(*words)["events"]["app:x"]["groups"]
    assert [(row["value"], row["count"]) for row in rows] == [([1, 2], 2), ([1, 3], 1)]
    assert "a=1 b=3" in cli("stats", *words).stdout


@pytest.mark.parametrize("words", [
    ["record", "-o", "a", "-o", "b", "true"],
    ["record", "--filter", "a == 1", "--filter", "b == 1", "true"],
    ["view", ".", "--from", "1", "--from", "2"],
    ["export", ".", "-o", "a.json", "-o", "b.json"]])
def test_a_repeat_that_cannot_add_up_is_refused(words):
    result = cli(*words, check=False)
    assert result.returncode == 2 and "twice" in result.stderr


def test_names_in_a_message_stay_text():
    made = Trace().declare("app:long_request\u202eb", n="s32")
    result = cli("view", made.add(1, "app:long_request\u202eb", 1).write(),
                 "-e", "app:long_requestb", check=False)
    assert "202e" in result.stderr.lower() and "\u202e" not in result.stderr


@pytest.mark.parametrize("words", [["record", "true"], ["view", "."]])
def test_the_caret_counts_characters(words):
    *_, text, caret = cli(words[0], "--filter", 's == "ééé" && )', words[1],
                          check=False).stderr.splitlines()
    assert caret.index("^") == text.index(")")


def test_a_message_that_cannot_be_formatted_is_lost_for_that_reason():
    _, result = trace.record(compiled(
        '#include <lttng/tracef.h>\nint main(void) { lttng_ust_tracef("%ls", L"caf\\xe9"); }'))
    assert "could not format" in result.stderr and "--subbuf-size" not in result.stderr


@pytest.mark.parametrize("command", ["view", "stats"])
def test_running_out_of_memory_is_a_plain_failure(command):
    path = Trace().declare("app:x").add(1, "app:x").write()
    refuser = build.shared_object("tests/system/read/no-memory.c", libs=())
    result = cli(command, path, env={"LD_PRELOAD": str(refuser)}, check=False)
    assert result.returncode == 1 and "memory" in result.stderr
