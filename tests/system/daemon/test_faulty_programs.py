"""Whatever one program sends, the daemon lives, and serves and records the others."""
import subprocess

import pytest

from tests.support import build, puppet, trace
from tests.support.puppet import ticks
from tests.support.sessiond import subscribe
from tests.system.daemon.test_triggers import add_trigger


@pytest.mark.parametrize("fault", ["bad_greetings", "bad_replies", "bad_requests",
                                   "odd_declarations", "bad_notifications"])
def test_others_are_still_traced(sessiond, fault):
    folder = sessiond.start_session("*", channel=["--subbuf-size=64k"])
    add_trigger(sessiond, "app:tick", "--capture=n")
    receive = subscribe(sessiond)
    impostor = sessiond.spawn("/usr/bin/python3", build.ROOT / puppet.FOLDER / "impostor.py", fault,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert impostor.stdout.readline() == b"done\n"
    puppet.run(sessiond, "tick=2")
    assert [receive(), receive()] == [[0], [1]]
    sessiond.lttng("list", "--userspace", "--fields")
    sessiond.lttng("destroy")
    assert ticks(folder) == [0, 1]


def test_a_programs_name_cannot_spoil_its_metadata(sessiond, tmp_path):
    folder = sessiond.start_session("app:tick", channel=["--buffers-pid"])
    (tmp_path / 'a"\\\nb').symlink_to(puppet.program())
    sessiond.run(tmp_path / 'a"\\\nb', "tick=1", env=puppet.PATIENT)
    sessiond.lttng("destroy")
    assert ticks(folder) == [0] and list(folder.glob("ust/pid/a___b-*"))


@pytest.mark.parametrize("ownership", ["--buffers-uid", "--buffers-pid"])
def test_many_events_with_enums_each_get_their_own_id(sessiond, ownership):
    """Several windows of requests, with more enums than one window holds."""
    folder = sessiond.start_session("many:*", channel=[ownership, "--subbuf-size=64k"])
    sessiond.run(build.program(f"{puppet.FOLDER}/many.c"), 1000, env=puppet.PATIENT)
    sessiond.lttng("destroy")
    assert [(event.name, event["value"]) for event in trace.read(folder)] == [
        (f"many:e{n}", (f"e{n // 2}", n // 2)) for n in range(1000)]
