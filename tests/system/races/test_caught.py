"""A thread that stays inside the tracer holds up no load, fork or exit of the others."""
import subprocess

import pytest

from tests.support import build, trace
from tests.support.sessiond import until

FOLDER = "tests/system/races"
SCENARIOS = ["load_beside_loader", "load_after_jump", "exit_after_jump", "exit_inside",
             "clone_beside_probe", "clone_beside_lock"]


def command(scenario):
    modules = [build.shared_object(f"{FOLDER}/module.c", flags=["-Wl,-Bsymbolic", f"-DCOPY={copy}"])
               for copy in (1, 2)]
    program = build.program(f"{FOLDER}/caught.c",
                            libs=[*build.TRACER_LIBS, "-llttng-ust-tracepoint"])
    return [program, scenario, *modules]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_under_the_recorder(scenario):
    trace.record(*command(scenario), timeout=60)


def test_under_the_session_daemon(sessiond):
    sessiond.start_session("race:*")
    for scenario in SCENARIOS:
        # With no timeout, a listener that waits for the caught thread would hang the load.
        sessiond.run(*command(scenario), env={"LTTNG_UST_REGISTER_TIMEOUT": "-1"})


def test_fork_with_an_allocator_that_has_fork_handlers():
    allocator = build.shared_object(f"{FOLDER}/allocator.c", libs=[])
    trace.record("env", f"LD_PRELOAD={allocator}", *command("fork_beside_lock"), timeout=60)


def test_a_child_that_inherits_the_loaders_lock_is_still_served(sessiond):
    folder = sessiond.start_session("race:*", "lttng_ust_statedump:*", contexts=["vpid"])
    process = sessiond.spawn(*command("fork_beside_loader"), stdin=subprocess.PIPE)
    until(lambda: len(sessiond.listed_pids()) == 2, "both to register")
    process.communicate(b"x", timeout=60)
    assert process.returncode == 0
    sessiond.lttng("destroy")
    described = {event.context["vpid"] for event in trace.read(folder, "lttng_ust_statedump:bin")}
    assert len(described) == 2
