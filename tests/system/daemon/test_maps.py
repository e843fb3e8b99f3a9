"""Maps, where programs count their own events."""
import sqlite3

import pytest

from tests.support import puppet
from tests.support.puppet import Puppet, ticks
from tests.support.sessiond import needs_tools

pytestmark = needs_tools(2, 16)


def add_map(sessiond, name, *options):
    sessiond.lttng("add-map-channel", "--type=user", *options, name)


def count(sessiond, channel, pattern, key, *options, name=None):
    sessiond.lttng("add-trigger", *([f"--name={name}"] if name else []),
                   "--condition=event-rule-matches", "--type=user", f"--name={pattern}", *options,
                   "--action=incr-map-value", "--session=session", f"--channel={channel}",
                   "--type=user", f"--key={key}")


def totals(sessiond, channel):
    database = sqlite3.connect(":memory:")
    database.executescript(sessiond.lttng("export-maps").stdout)
    return dict(database.execute("SELECT key, sum(value) FROM vmap WHERE channel_name = ? "
                                 "GROUP BY key HAVING sum(value)", [channel]))


def test_threads_and_children_count_exactly(sessiond):
    sessiond.lttng("create", "session", "--no-output")
    add_map(sessiond, "map")
    count(sessiond, "map", "app:*", "{provider_name}/{event_name}")
    sessiond.lttng("start")
    puppet.run(sessiond, "flood=5000", "others=x", "fork", "tick=5")
    assert totals(sessiond, "map") == {"app/app:tick": 20005, "app/app:alarm": 1,
                                       "app/app:kinds": 1}


@pytest.mark.parametrize("policy, expected", [("per-event", 7), ("per-rule-match", 9)])
def test_rules_with_one_key_follow_the_policy(sessiond, policy, expected):
    sessiond.lttng("create", "session", "--no-output")
    add_map(sessiond, "map", f"--update-policy={policy}")
    count(sessiond, "map", "app:tick", "key", "--filter=n < 5")
    count(sessiond, "map", "app:t*", "key", "--filter=n > 2 && n < 7")
    sessiond.lttng("start")
    puppet.run(sessiond, "tick=10")
    assert totals(sessiond, "map") == {"key": expected}


def test_counting_follows_the_session_and_the_trigger(sessiond):
    sessiond.lttng("create", "session", "--no-output")
    add_map(sessiond, "map")
    app = Puppet(sessiond.sandbox)
    count(sessiond, "map", "app:tick", "key", name="trigger")
    app("tick=1")
    sessiond.lttng("start")
    app("tick=10")
    sessiond.lttng("remove-trigger", "trigger")
    app("tick=100")
    assert totals(sessiond, "map") == {"key": 10}


def test_a_full_map_costs_other_maps_and_channels_nothing(sessiond):
    folder = sessiond.start_session("app:tick", start=False)
    for name, size in [("before", 8), ("small", 1), ("after", 8)]:
        add_map(sessiond, name, f"--max-key-count={size}")
        count(sessiond, name, "app:*", "{event_name}")
    sessiond.lttng("start")
    puppet.run(sessiond, "tick=1", "others=x")
    whole = {"app:tick": 1, "app:alarm": 1, "app:kinds": 1}
    assert totals(sessiond, "before") == totals(sessiond, "after") == whole
    assert list(totals(sessiond, "small").values()) == [1]
    assert "a map is full" in sessiond.log
    sessiond.lttng("destroy")
    assert ticks(folder) == [0]
