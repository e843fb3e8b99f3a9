"""The commands of the manual's guides find what the guides say."""
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import attach, servers
from tests.support.build import LIB, ROOT, program, run
from tests.support.probe import x86_64_only


def commands_of(page, pid=0):
    text = (ROOT / "doc" / page).read_text().replace("$(pidof redis-server)", str(pid))
    return [[LIB / "lttng-ust", *shlex.split(words)]
            for words in re.findall(r"^\$ lttng-ust (.*)", text, re.M)]


def test_three_commands_find_the_request_that_holds_the_lock():
    shutil.copy(program("doc/examples/slow-server/server.c"), "server")
    _, overview, slowest = (run(*command).stdout for command in commands_of("tutorial.md"))
    assert re.search(r"^server:request +400 ", overview, re.M)
    holds = re.findall(r"(\d+) ms  server:lock_hold: (id=\d+ path=\S+)", slowest)
    assert holds and max(holds, key=lambda hold: int(hold[0]))[1] == "id=137 path=/report"


@x86_64_only
def test_three_commands_find_the_guilty_function_and_its_argument():
    run("cc", "-g", ROOT / "doc/examples/slow-index/index.c", "-o", "index")
    _, tree, slowest = (run(*command).stdout for command in commands_of("profiling.md"))
    assert re.findall(r"(\d+) .*?(\d+) +[`| -]*probe:(\w+)", tree)[2][1:] == ("30", "drop_repeats")
    assert 'title="phone book"' in slowest


@x86_64_only
@pytest.mark.skipif(attach.SCOPE > 0, reason="Yama forbids ptrace")
def test_two_commands_find_a_stall_in_a_running_server():
    folder = Path(".")
    with servers.redis(folder) as server:
        servers.ask_redis(folder, "DEBUG POPULATE 500000")
        record, tree, _ = commands_of("attaching.md", server.pid)
        with subprocess.Popen(record, stderr=subprocess.PIPE, bufsize=0) as recorder:
            assert "attached to" in attach.line_of(recorder.stderr)
            for command in ["GET key:1"] * 50 + ["KEYS *x"] + ["GET key:1"] * 50:
                servers.ask_redis(folder, command)
            recorder.terminate()
            assert recorder.wait(60) == 0
    assert "probe:keysCommand" in run(*tree).stdout
