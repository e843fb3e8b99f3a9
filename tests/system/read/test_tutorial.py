"""The commands of doc/tutorial.md find the request that holds the lock."""
import re
import shutil

from tests.support.build import LIB, ROOT, program, run


def test_three_commands_find_the_request_that_holds_the_lock():
    shutil.copy(program("doc/examples/slow-server/server.c"), "server")
    commands = re.findall(r"^\$ (lttng-ust .*)", (ROOT / "doc/tutorial.md").read_text(), re.M)
    assert len(commands) == 3
    _, overview, slowest = (run(LIB / command.split()[0], *command.split()[1:]).stdout
                            for command in commands)
    assert re.search(r"^server:request +400 ", overview, re.M)
    holds = re.findall(r"(\d+) ms  server:lock_hold: (id=\d+ path=\S+)", slowest)
    assert holds and max(holds, key=lambda hold: int(hold[0]))[1] == "id=137 path=/report"
