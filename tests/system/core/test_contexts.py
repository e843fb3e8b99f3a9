import os
from collections import Counter
from itertools import permutations

import pytest

from tests.support import trace
from tests.support.build import program


def record(scenario, contexts, **options):
    return trace.record(program("tests/system/core/contexts.c"), scenario,
                        options=("-e", "core:*", "-c", contexts), **options)


@pytest.mark.parametrize("contexts", [
    "vpid,vtid", "vtid,pthread_id", "vpid,vtid,pthread_id", "vpid,vtid,pthread_id,procname",
    "procname,pthread_id,vtid,vpid", "vtid,ip,procname,vpid"])
def test_contexts_follow_threads_and_every_kind_of_fork(contexts):
    events = trace.read(record("forks", contexts)[0], "core:")
    assert Counter(event["where"] for event in events) == {
        "vfork": 3, "parent": 6, "thread": 1, "fork": 3, "_Fork": 3, "clone": 3, "renamed": 2,
        "daemon": 1, "daemon's thread": 1}
    assert len({event["vpid"] for event in events}) == 11
    for event in events:
        for name in set(contexts.split(",")) - {"ip"}:
            assert event.context[name] == event[name], event


def test_the_identity_is_recorded_in_every_order():
    """Orders of two and of three are each the start of one of these."""
    for number, order in enumerate(permutations(("vpid", "vtid", "pthread_id", "procname"))):
        event, = trace.read(record("once", ",".join(order), output=f"trace{number}")[0], "core:")
        assert [event.context[name] for name in order] == [event[name] for name in order]


def test_a_namespace_context_follows_unshare():
    path, result = record("namespaces", "uts_ns,net_ns", check=False)
    if result.returncode == 77:
        pytest.skip("this machine refuses user namespaces")
    before, after = trace.read(path)
    assert before.context["uts_ns"] == before["n"] != after["n"] == after.context["uts_ns"]
    assert after.context["net_ns"] == os.stat("/proc/self/ns/net").st_ino


@pytest.mark.skipif(os.geteuid() != 0, reason="changing ids needs root")
def test_id_contexts_follow_setuid():
    names = ["vuid", "veuid", "vsuid", "vgid", "vegid", "vsgid"]
    events = trace.read(record("ids", ",".join(names))[0])
    assert [[event.context[name] for name in names] for event in events] == [
        [*os.getresuid(), *os.getresgid()], [1, 0, 3, 4, 5, 6], [1, 3, 3, 4, 5, 6]]


def test_ip_lies_in_the_calling_function():
    event, = trace.read(record("ip", "ip")[0], "core:")
    assert 0 < event.context["ip"] - event["n"] < 256
