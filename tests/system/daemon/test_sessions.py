"""Sessions, channels and rules, through the lttng command."""
import re
import signal

import pytest

from tests.support import build, puppet, trace
from tests.support.puppet import Puppet, ticks
from tests.support.sessiond import until

OWNERSHIPS = ["--buffers-uid", "--buffers-pid"]
SMALL = ("--subbuf-size=4096", "--num-subbuf=2")


def names(folder):
    return [event.name for event in trace.read(folder, "app:")]


@pytest.mark.parametrize("ownership", OWNERSHIPS)
def test_every_field_and_context_arrives(sessiond, ownership):
    folder = sessiond.start_session("app:*", channel=[ownership],
                                    contexts=["vpid", "vtid", "procname"])
    for _ in range(2):
        puppet.run(sessiond, "tick=1", "others=héllo")
    sessiond.check_consumer()
    sessiond.lttng("destroy")
    events = trace.read(folder)
    assert [event.name for event in events] == ["app:tick", "app:alarm", "app:kinds"] * 2
    for tick, kinds in (events[0:3:2], events[3:6:2]):
        assert tick.context["vpid"] == tick.context["vtid"] == tick["pid"]
        assert tick.context["procname"] == "puppet"
        assert kinds["letters"].encode(errors="surrogateescape") == b"h\xc3"
        assert kinds.fields == {
            "small": -5, "large": 2**64 - 1, "port": 80, "half": 0.5, "eighth": 0.125,
            "text": "héllo", "colour": ("blue", 7), "array": [-1, 2, 300], "_sequence_length": 2,
            "sequence": [-1, 2], "letters": kinds["letters"]}
    assert len(list(folder.rglob("metadata"))) == (1 if ownership == "--buffers-uid" else 2)
    assert sessiond.log == ""


def test_start_stop_enable_and_disable_take_effect_when_the_command_returns(sessiond):
    app = Puppet(sessiond.sandbox)
    folder = sessiond.start_session("app:tick", start=False)
    recorded = []
    for command, is_on in [(["start"], True), (["stop"], False), (["start"], True),
                           (["disable-event", "-u", "-cchannel", "app:tick"], False),
                           (["enable-event", "-u", "-cchannel", "app:tick"], True),
                           (["disable-channel", "-u", "channel"], False),
                           (["enable-channel", "-u", "channel"], True), (["destroy"], False)]:
        sessiond.lttng(*command)
        assert app("enabled") == is_on, command
        number = app("tick=1") - 1
        recorded += [number] * is_on
    assert ticks(folder) == recorded


def test_sessions_and_channels_each_follow_their_own_rules(sessiond):
    rules = {
        "glob": (["a*:*k*"], ["app:tick", "app:kinds"]),
        "exclusions": (["app:*", "--exclude=app:tick,app:k*"], ["app:alarm"]),
        "range": (["app:*", "--loglevel=INFO"], ["app:alarm", "app:kinds"]),
        "level": (["app:*", "--loglevel-only=INFO"], ["app:kinds"]),
        "filter": (["app:*", "--filter=secret == 42"], ["app:kinds"]),
        "overlapping": (["app:tick,app:t*"], ["app:tick"]),
    }
    folders = {name: sessiond.start_session(rule[0], name=name, rule=rule[1:], channel=SMALL)
               for name, (rule, _) in rules.items()}
    both = sessiond.start_session("app:tick", name="both", start=False)
    sessiond.lttng("enable-channel", "-u", "second")
    sessiond.lttng("enable-event", "-u", "--channel=second", "app:tick,app:alarm")
    sessiond.lttng("start")
    puppet.run(sessiond, "tick=1", "others=x")
    sessiond.lttng("destroy", "--all")
    assert {name: names(folder) for name, folder in folders.items()} == {
        name: expected for name, (_, expected) in rules.items()}
    assert names(both) == ["app:tick", "app:tick", "app:alarm"]


def test_list_shows_events_with_their_levels_and_fields(sessiond):
    app = Puppet(sessiond.sandbox)
    assert sessiond.listed_pids() == {app.pid}
    events = sessiond.listing("--userspace")
    assert events.findtext(".//event[name='app:alarm']/loglevel") == "TRACE_WARNING"
    assert sessiond.listed_fields("app:kinds") == {
        "small": "integer", "large": "integer", "port": "integer", "secret": "integer nowrite",
        "half": "float", "eighth": "float", "text": "string", "colour": "enum", "array": "other",
        "sequence": "other", "_sequence_length": "integer", "letters": "string"}
    assert sessiond.listed_fields("app:alarm") == {}


@pytest.mark.parametrize("ownership", OWNERSHIPS)
def test_stop_prints_the_exact_loss(sessiond, ownership):
    folder = sessiond.start_session("app:tick", channel=[ownership, *SMALL])
    app = Puppet(sessiond.sandbox)
    attempted = app("flood=50000")
    stop = sessiond.lttng("stop")
    printed = int(re.search(r"(\d+) events were discarded", stop.stdout + stop.stderr)[1])
    sessiond.lttng("destroy")
    assert printed > 0
    assert trace.balance(folder) == (attempted - printed, printed)


def test_blocking_needs_the_programs_consent(sessiond):
    folder = sessiond.start_session("app:tick", channel=["--blocking-timeout=inf", *SMALL])
    puppet.run(sessiond, "tick=20000", env={"LTTNG_UST_ALLOW_BLOCKING": "1"})
    sessiond.lttng("stop")
    assert ticks(folder) == list(range(20000))
    sessiond.lttng("start")
    app = Puppet(sessiond.sandbox)
    sessiond.sandbox.pause(sessiond.sandbox.pids("lttng-consumerd")[0])
    assert app("tick=20000") == 20000


def test_overwrite_keeps_the_newest_events(sessiond):
    folder = sessiond.start_session("app:tick", channel=["--overwrite", *SMALL])
    app = Puppet(sessiond.sandbox, "pin")
    consumer = sessiond.sandbox.pids("lttng-consumerd")[0]
    sessiond.sandbox.pause(consumer)
    app("tick=20000")
    sessiond.sandbox.signal(consumer, signal.SIGCONT)
    sessiond.lttng("destroy")
    numbers = ticks(folder, lossy=True)
    assert numbers[-200:] == list(range(19800, 20000)) and len(numbers) < 20000


@pytest.mark.parametrize("timer, count", [("--switch-timer=10000", 1),
                                          ("--read-timer=10000", 400)])
def test_timers_bring_events_to_disk_while_the_session_runs(sessiond, timer, count):
    folder = sessiond.start_session("app:tick", channel=[timer, *SMALL])
    Puppet(sessiond.sandbox, "pin", f"tick={count}")
    header_bytes = 84
    until(lambda: any(path.stat().st_size > header_bytes
                      for path in folder.rglob("channel_*[0-9]")), "a packet with an event")
    sessiond.lttng("destroy")
    assert ticks(folder) == list(range(count))


@pytest.mark.parametrize("ownership", OWNERSHIPS)
def test_snapshots_hold_the_newest_events_and_consume_nothing(sessiond, ownership):
    folder = sessiond.start_session("app:tick", create=["--snapshot"],
                                    channel=[ownership, "--subbuf-size=4096", "--num-subbuf=8"])
    app = Puppet(sessiond.sandbox, "pin", "tick=100")
    for name, count in [("first", 0), ("second", 50), ("third", 19850)]:
        app(f"tick={count}")
        sessiond.lttng("snapshot", "record", f"--name={name}")
    first, second, third = (ticks(next(folder.glob(f"{name}-*")))
                            for name in ("first", "second", "third"))
    assert first == list(range(100)) and second == list(range(150))
    assert 1000 < len(third) < 3000 and third == list(range(third[0], 20000))


@pytest.mark.parametrize("ownership", OWNERSHIPS)
def test_rotation_cuts_the_trace_between_two_events(sessiond, ownership):
    folder = sessiond.start_session("app:tick", channel=[ownership])
    app = Puppet(sessiond.sandbox, "tick=10")
    sessiond.lttng("rotate")
    sessiond.lttng("rotate")
    app("tick=5")
    sessiond.lttng("destroy")
    chunks = sorted((folder / "archives").iterdir(), key=lambda path: path.name.split("-")[-1])
    assert [ticks(chunk) for chunk in chunks] == [list(range(10)), [], list(range(10, 15))]


@pytest.mark.parametrize("ownership", OWNERSHIPS)
def test_clear_drops_what_came_before(sessiond, ownership):
    folder = sessiond.start_session("app:tick", channel=[ownership])
    app = Puppet(sessiond.sandbox, "tick=1000")
    sessiond.lttng("clear")
    app("tick=3")
    sessiond.lttng("destroy")
    assert ticks(folder) == [1000, 1001, 1002]


def test_regenerate_rewrites_the_metadata_and_repeats_the_state_dump(sessiond):
    folder = sessiond.start_session("app:tick", "lttng_ust_statedump:end")
    Puppet(sessiond.sandbox, "tick=2")
    sessiond.lttng("stop")
    next(folder.rglob("metadata")).write_bytes(b"")
    sessiond.lttng("start")
    sessiond.lttng("regenerate", "metadata")
    sessiond.lttng("regenerate", "statedump")
    sessiond.lttng("destroy")
    assert [event.name for event in trace.read(folder)] == [
        "lttng_ust_statedump:end", "app:tick", "app:tick", *["lttng_ust_statedump:end"] * 2]


def test_a_saved_configuration_loads(sessiond, tmp_path):
    folder = sessiond.start_session("app:tick", rule=["--filter=n > 1"], contexts=["vtid"],
                                    start=False)
    sessiond.lttng("save", f"--output-path={tmp_path}")
    sessiond.lttng("destroy")
    sessiond.lttng("load", f"--input-path={tmp_path}/session.lttng")
    sessiond.lttng("start", "session")
    puppet.run(sessiond, "tick=4")
    sessiond.lttng("destroy", "session")
    assert ticks(folder) == [2, 3]


def test_an_application_context_that_no_one_provides_is_empty(sessiond):
    folder = sessiond.start_session("app:tick", contexts=["$app.my.provider:name", "vpid"])
    puppet.run(sessiond, "tick=1")
    sessiond.lttng("destroy")
    event, = trace.read(folder)
    tag, = (value for name, value in event.context.items()
            if re.fullmatch(r".app.my.provider.name_tag", name))
    assert tag == ("_none", 0)
    assert event.context["vpid"] == event["pid"]


@pytest.mark.parametrize("ownership", OWNERSHIPS)
def test_a_provider_can_be_loaded_again_and_again(sessiond, ownership):
    folder = sessiond.start_session("plugin:*", channel=[ownership])
    plugin = build.shared_object(f"{puppet.FOLDER}/plugin.c")
    puppet.run(sessiond, *[f"plugin={plugin}"] * 3, "fork", f"plugin={plugin}")
    sessiond.lttng("destroy")
    assert [event.name for event in trace.read(folder)] == ["plugin:called"] * 4
    assert sessiond.log == ""


def test_the_daemons_keep_nothing_of_a_destroyed_session(sessiond):
    def holdings():
        return [(len(list(sessiond.sandbox.path(f"/proc/{pid}/fd").iterdir())),
                 sessiond.sandbox.path(f"/proc/{pid}/maps").read_text().count("memfd:"))
                for pid in (sessiond.pid, sessiond.sandbox.pids("lttng-consumerd")[0], app.pid)]

    app = Puppet(sessiond.sandbox)
    sessiond.start_session("app:*", name="idle", start=False)
    before = holdings()
    for ownership in OWNERSHIPS:
        sessiond.start_session("app:*", channel=[ownership])
        puppet.run(sessiond, "tick=1")
        assert holdings() != before
        sessiond.lttng("destroy", "session")
    until(lambda: holdings() == before, "the buffers to go")


@pytest.mark.campaign
def test_sessions_end_while_the_program_declares_events(sessiond, rounds, tmp_path):
    """The daemon never answers about a channel that it is destroying. No one may wait for that."""
    with open(tmp_path / "debug", "w") as debug:
        app = Puppet(sessiond.sandbox, env={"LTTNG_UST_DEBUG": "1"}, stderr=debug)
    app.begin("declare=enough")
    for number in range(rounds(4, 200)):
        sessiond.start_session("new:*", create=["--no-output"], channel=[OWNERSHIPS[number % 2]])
        sessiond.lttng("destroy", "--no-wait")
    (tmp_path / "enough").touch()
    assert app.result() > 0
    assert (tmp_path / "debug").read_text().count("registered with the session daemon") == 1
    assert "time out" not in sessiond.log


@pytest.mark.parametrize("policy, is_resident", [("none", False), ("cpu_possible", True)])
def test_a_program_can_fault_its_buffers_in_at_once(sessiond, policy, is_resident):
    sessiond.start_session("app:tick", channel=["--subbuf-size=1M", "--num-subbuf=4"])
    app = Puppet(sessiond.sandbox, env={"LTTNG_UST_MAP_POPULATE_POLICY": policy})
    status = dict(line.split(":") for line in app.proc("status").read_text().splitlines())
    assert (int(status["RssShmem"].split()[0]) >= 4096) == is_resident
