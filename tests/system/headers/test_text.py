"""tracef and tracelog."""
import pytest

from tests.support import build, trace
from tests.support.headers import HERE, build_program, recorded

LEVEL = "lttng_ust_tracelog:LTTNG_UST_TRACEPOINT_LOGLEVEL_"


def messages(events):
    assert all(fields["_msg_length"] == len(fields["msg"]) for _, fields in events)
    return [(name, fields["msg"]) for name, fields in events]


@pytest.mark.parametrize("headers", ["ours", "peer's"])
def test_messages_of_any_length(headers):
    include = build.INCLUDE if headers == "ours" else build.peer_include()
    events = recorded(build.program(HERE / "text.c", include=include))
    texts = ["plain", *("1".zfill(width) for width in range(510, 514)), "2".zfill(50000)]
    assert messages(events) == [
        *(("lttng_ust_tracef:event", text) for text in texts), (LEVEL + "WARNING", "number 3"),
        (LEVEL + "DEBUG", "quiet"), ("lttng_ust_tracef:event", "4.5"), (LEVEL + "ERR", "4.5")]
    origin = events[6][1]
    assert (origin["file"], origin["func"]) == (str(HERE / "text.c"), "main")
    assert "_WARNING" in (HERE / "text.c").read_text().splitlines()[origin["line"] - 1]


def test_a_program_linked_against_the_peer_has_room_for_our_sites():
    program = build.program(HERE / "text.c", include=build.peer_include(),
                            libs=(f"-L{build.peer_lib()}", f"-Wl,-rpath-link,{build.peer_lib()}",
                                  "-llttng-ust"))
    assert not build.run(program, env={"LD_LIBRARY_PATH": str(build.LIB)}).stderr
    assert len(recorded(program)) == 10


def test_levels_select_messages():
    events = recorded(build.program(HERE / "text.c"), options=("--loglevel", "warning"))
    assert [text for _, text in messages(events)] == ["number 3", "4.5"]


@pytest.mark.parametrize("where", ["before", "after"])
def test_tracef_beside_a_provider(where):
    include = "#include <lttng/tracef.h>\n"
    program = build_program(
        (include if where == "after" else "") + "TRACEPOINT_EVENT(app, e, TP_ARGS(), TP_FIELDS())",
        'tracepoint(app, e); errno = EDOM; tracef("%600s%m", "");',
        before=include if where == "before" else "")
    text = " " * 600 + "Numerical argument out of domain"
    assert recorded(program) == [
        ("app:e", {}), ("lttng_ust_tracef:event", {"_msg_length": len(text), "msg": text})]


def test_a_message_that_cannot_be_formatted_is_counted_as_lost():
    program = build_program("", r'tracef("a"); tracef("%ls", L"\x20ac"); tracef("b");',
                            before="#include <lttng/tracef.h>")
    path, _ = trace.record(program, options=("-e", "lttng_ust_tracef:*"))
    assert trace.balance(path) == (2, 1)
