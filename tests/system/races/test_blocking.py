"""A writer that waits for room, beside the listener's work."""
import signal

from tests.support import trace
from tests.support.puppet import Puppet, ticks
from tests.support.sessiond import until

BLOCKING = ["--subbuf-size=4096", "--num-subbuf=2", "--blocking-timeout=inf"]
CONSENT = {"LTTNG_UST_ALLOW_BLOCKING": "1"}
COUNT = 3000


def is_blocked(app):
    """Whether the main thread sleeps with work left."""
    return "futex" in app.proc("wchan").read_text()


def test_other_sessions_come_and_go_and_its_own_stops(sessiond):
    # No one reads a snapshot session's rings, so this writer would wait for ever.
    sessiond.start_session("app:tick", name="full", create=["--snapshot"],
                           channel=["--discard", *BLOCKING])
    app = Puppet(sessiond.sandbox, env=CONSENT)
    app.begin(f"tick={COUNT}")
    until(lambda: is_blocked(app), "the writer to block")
    sessiond.start_session("app:tick", name="brief")
    sessiond.lttng("destroy", "brief")
    until(lambda: is_blocked(app), "the writer to be still blocked")
    sessiond.lttng("stop", "full")
    assert app.result() == COUNT
    assert app.pid in sessiond.listed_pids()
    assert "timed out" not in sessiond.log and "unavailable" not in sessiond.log

    sessiond.lttng("start", "full")
    app.begin(f"tick={COUNT}")
    until(lambda: is_blocked(app), "the writer to block again")


def test_a_child_that_registers_while_it_is_blocked_loses_nothing(sessiond):
    folder = sessiond.start_session("app:tick", channel=BLOCKING)
    app = Puppet(sessiond.sandbox, env=CONSENT)
    consumer = sessiond.sandbox.pids("lttng-consumerd")[0]
    for pid in (consumer, sessiond.pid):
        sessiond.sandbox.signal(pid, signal.SIGSTOP)
    app.pid = app("fork")
    app.begin(f"tick={COUNT}")
    until(lambda: is_blocked(app), "the child to block")
    sessiond.sandbox.signal(sessiond.pid, signal.SIGCONT)
    app.await_listed(sessiond)
    sessiond.sandbox.signal(consumer, signal.SIGCONT)
    assert app.result() == COUNT
    sessiond.lttng("destroy")
    assert trace.balance(folder) == (COUNT, 0)
    assert ticks(folder) == list(range(COUNT))
