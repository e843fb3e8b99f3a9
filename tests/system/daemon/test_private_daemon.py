"""The manual's minimal daemon, and the program's side of its conversation."""
import re

from tests.support import build, puppet, trace
from tests.support.puppet import Puppet, ticks


def mini_daemon():
    return build.program("doc/examples/mini-daemon.c", flags=["-Wall", "-Wextra", "-Werror"], libs=(
        f"-L{build.LIB}", f"-Wl,-rpath,{build.LIB}", "-llttng-ust-ctl", "-llttng-ust-common"))


def test_the_program_has_no_thread_or_descriptor_of_ours_and_ignores_session_daemons(sessiond):
    ignored = sessiond.start_session("app:*")
    plugin = build.shared_object(f"{puppet.FOLDER}/plugin.c")
    app = Puppet(sessiond.sandbox, "tick=2", "closefrom", "fork", f"plugin={plugin}", "tick=1",
                 prefix=[mini_daemon(), "trace"])
    assert app.threads() == [app.pid] and app.descriptors() == list(range(35))
    app.finish()
    sessiond.lttng("destroy")
    assert ticks("trace") == [0, 1, 2] and len(trace.read("trace", "plugin:")) == 1
    assert not list(ignored.rglob("metadata"))


def test_closed_standard_streams_stay_closed():
    build.run(mini_daemon(), "trace", "strace", "-o", "calls", "-e", "sendmsg,recvmsg,mmap", "sh",
              "-c", 'exec "$0" tick=1 <&- >&- 2>&-', puppet.program(), env=puppet.PATIENT)
    with open("calls") as calls:
        used = re.findall(r"(?:msg\(|MAP_SHARED\S*, )(\d+)", calls.read())
    assert used and min(map(int, used)) > 2
    assert ticks("trace") == [0]


def test_events_are_declared_in_batches():
    build.run(mini_daemon(), "trace", "strace", "-o", "calls", "-e", "connect,recvmsg",
              build.program(f"{puppet.FOLDER}/many.c"), 10000, env=puppet.PATIENT)
    with open("calls") as calls:
        id_lists = [line for line in calls if re.search(r"= \d{4,}$", line)]
    assert 1 < len(id_lists) < 10
    assert len(trace.read("trace", "many:")) == 10000


def test_a_wrong_token_is_refused_and_the_program_runs_on():
    result = build.run(mini_daemon(), "trace", "env", f"LTTNG_UST_RECORDER_TOKEN={'0' * 32}",
                       puppet.program(), "tick=1", env=puppet.PATIENT)
    assert "Permission denied" in result.stderr
    assert ticks("trace") == []
