"""Event notifiers, their captures and their error counters."""
import re
import signal

from tests.support import puppet
from tests.support.puppet import Puppet, ticks
from tests.support.sessiond import subscribe,  until


def add_trigger(sessiond, event, *options, action=("notify",), name="trigger"):
    sessiond.lttng("add-trigger", f"--name={name}", "--condition=event-rule-matches", "--type=user",
                   f"--name={event}", *options, "--action", *action)


def errors(sessiond):
    listing = sessiond.lttng("list-triggers").stdout
    return sum(int(n) for n in re.findall(r"discarded tracer messages: (\d+)", listing))


def test_captures_arrive_from_a_program_that_exits_at_once(sessiond):
    captured = ["small", "large", "eighth", "text", "colour", "array", "sequence[1]", "secret",
                "missing", "$ctx.procname"]
    add_trigger(sessiond, "app:kinds", *(f"--capture={name}" for name in captured))
    receive = subscribe(sessiond)
    for steps, text in [(["others=one"], "one"), (["fork", "others=two"], "two"),
                        (["others=" + "x" * 5000], None)]:
        puppet.run(sessiond, *steps)
        assert receive() == [-5, 2**64 - 1, 0.125, text, {"enum": 7}, [-1, 2, 300], 2, 42, None,
                             "puppet"]
    assert errors(sessiond) == 0


def test_a_trigger_can_be_added_and_removed_while_the_program_runs(sessiond):
    app = Puppet(sessiond.sandbox, "closefrom")
    add_trigger(sessiond, "app:t*", "--filter=n > 1", "--capture=n")
    receive = subscribe(sessiond)
    assert app("enabled")
    app("tick=4")
    assert [receive(), receive()] == [[2], [3]]
    sessiond.lttng("remove-trigger", "trigger")
    assert not app("enabled")


def test_an_event_just_before_a_crash_takes_a_snapshot(sessiond):
    folder = sessiond.start_session("app:tick", create=["--snapshot"])
    add_trigger(sessiond, "app:alarm", action=("snapshot-session", "session"))
    assert puppet.run(sessiond, "tick=3", "others=x", "crash", check=False).returncode != 0
    until(lambda: list(folder.rglob("metadata")), "the snapshot")
    sessiond.lttng("destroy")
    assert ticks(folder) == [0, 1, 2]


def test_notifications_keep_their_order(sessiond):
    attempted = 4000
    add_trigger(sessiond, "app:tick", "--capture=n")
    receive = subscribe(sessiond)
    app = Puppet(sessiond.sandbox)
    # Several laps of the queue, at a pace that the daemon follows.
    for start in range(0, attempted, 50):
        app("tick=50")
        assert [receive() for _ in range(50)] == [[n] for n in range(start, start + 50)]
    assert errors(sessiond) == 0


def test_what_a_stopped_daemon_cannot_take_is_counted_exactly(sessiond):
    attempted, queue_capacity = 20000, 1365
    add_trigger(sessiond, "app:tick")
    app = Puppet(sessiond.sandbox)
    sessiond.sandbox.pause(sessiond.pid)
    assert app(f"flood={attempted // 4}") == attempted
    sessiond.sandbox.signal(sessiond.pid, signal.SIGCONT)
    assert errors(sessiond) == attempted - queue_capacity


def test_the_daemon_keeps_nothing_for_a_program_that_has_ended(sessiond):
    def holdings():
        process = sessiond.sandbox.path(f"/proc/{sessiond.pid}")
        return (len(list((process / "fd").iterdir())),
                (process / "maps").read_text().count("lttng-ust-notifications"))

    add_trigger(sessiond, "app:tick")
    Puppet(sessiond.sandbox)
    before = holdings()
    for _ in range(5):
        puppet.run(sessiond, "tick=10")
    until(lambda: all(now <= then for now, then in zip(holdings(), before)), "the clean-up")
