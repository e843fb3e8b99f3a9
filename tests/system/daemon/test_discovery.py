"""How a program finds session daemons, and what it does when they stall, end or refuse it."""
import os
import shutil
import signal
import subprocess
import time

import pytest

from tests.support import build, puppet
from tests.support.puppet import Puppet, ticks
from tests.support.sessiond import Daemon, until

USER = 4242
SMALL = ("--subbuf-size=4096", "--num-subbuf=2")


@pytest.fixture
def user_home(sandbox):
    """A home for USER, who may not be able to read the checkout, with the puppet in it."""
    if not sandbox.has_users:
        pytest.skip("a second user needs root")
    home = sandbox.path("/run/user")
    home.mkdir()
    for library in build.LIB.glob("liblttng-ust*.so.?"):
        shutil.copy(library, home)
    shutil.copy(puppet.program(), home)
    os.chown(home, USER, USER)
    os.chdir("/")
    return {"LTTNG_HOME": "/run/user", "LD_LIBRARY_PATH": "/run/user"}


def record_one_tick(daemon, app, name):
    folder = daemon.start_session("app:tick", name=name, channel=SMALL)
    app.await_enabled()
    number = app("tick=1") - 1
    daemon.lttng("destroy")
    assert ticks(folder) == [number]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_program_finds_a_later_daemon_and_its_successor(sandbox, tmp_path, ending):
    app = Puppet(sandbox)
    daemon = Daemon(sandbox, tmp_path).start()
    record_one_tick(daemon, app, "first")
    daemon.start_session("app:tick", name="cut-short", channel=SMALL)
    daemon.stop(ending)
    app.await_enabled(False)
    until(lambda: not sandbox.pids("lttng-consumerd"), "the consumer to end")
    puppet.run(sandbox, "tick=1")
    record_one_tick(daemon.start(), app, "second")
    app.finish()


def test_a_program_finds_the_daemon_on_a_kernel_without_the_newer_calls(sandbox, tmp_path):
    old_kernel = build.program(f"{puppet.FOLDER}/old-kernel.c", libs=())
    app = Puppet(sandbox, prefix=[old_kernel])
    record_one_tick(Daemon(sandbox, tmp_path).start(), app, "session")
    assert app.descriptors() == [0, 1, 2]


@pytest.mark.parametrize("order", ["app root user", "user root app"])
def test_roots_daemon_and_the_users_trace_one_program(sandbox, tmp_path, user_home, order):
    root, user = Daemon(sandbox, tmp_path), Daemon(sandbox, tmp_path, env=user_home, uid=USER)
    starts = {"root": root.start, "user": user.start,
              "app": lambda: Puppet(sandbox, path="/run/user/puppet", env=user_home, uid=USER)}
    app = {name: starts[name]() for name in order.split()}["app"]
    for daemon in (root, user):
        app.await_listed(daemon)
    user.folder = user.folder.joinpath("/run/user")
    folders = [daemon.start_session("app:tick", channel=SMALL) for daemon in (root, user)]
    app("tick=2")
    user.lttng("destroy")
    app("tick=1")
    root.lttng("destroy")
    assert len(app.threads()) == 3
    assert ticks(folders[0]) == [0, 1, 2] and list(folders[0].glob(f"ust/uid/{USER}"))
    shutil.copytree(sandbox.path(folders[1]), tmp_path / "copy")
    assert ticks(tmp_path / "copy") == [0, 1]


def test_the_home_selects_the_users_daemon_unless_the_program_is_setuid(sandbox, tmp_path,
                                                                        user_home):
    user = Daemon(sandbox, tmp_path, env=user_home, uid=USER).start()
    user.start_session("app:tick", create=["--no-output"], channel=SMALL)
    setuid = sandbox.path("/run/user/setuid")
    shutil.copy(build.program(f"{puppet.FOLDER}/puppet.c", libs=(
        f"-L{build.LIB}", "-Wl,-rpath,/run/user", "-llttng-ust", "-llttng-ust-common")), setuid)

    def is_traced(path, *prefix, **env):
        return Puppet(sandbox, path=path, prefix=prefix, env={**user_home, **env},
                      uid=USER)("enabled")

    assert is_traced("/run/user/setuid")
    assert is_traced("/run/user/puppet", "env", "-u", "LTTNG_HOME", HOME="/run/user")
    assert not is_traced("/run/user/puppet", LTTNG_HOME="/run", HOME="/run/user")
    os.chown(setuid, USER + 1, USER + 1)
    setuid.chmod(0o4755)
    app = Puppet(sandbox, path="/run/user/setuid", uid=USER, env={
        **user_home, "LTTNG_UST_RECORDER": "/run/none", "LTTNG_UST_RECORDER_TOKEN": "0" * 32})
    if f"Uid:\t{USER}\t{USER + 1}" not in app.proc("status").read_text():
        pytest.skip("the setuid bit has no effect here")
    assert not app("enabled")
    assert len(app.threads()) == 2, "a program under a recorder would have no listener"


def test_a_stopped_daemon_delays_a_start_by_one_timeout_and_catches_up(sessiond):
    folder = sessiond.start_session("app:tick", channel=SMALL)
    running = Puppet(sessiond.sandbox, env={"LTTNG_UST_REGISTER_TIMEOUT": "3000"})
    sessiond.sandbox.pause(sessiond.pid)
    assert running("tick=2") == 2
    running.finish()

    # One wait for each of these 400 providers would outlast the puppet's patience.
    loads = [f"plugin={build.shared_object(f'{puppet.FOLDER}/plugin.c')}"] * 400
    before = time.monotonic()
    late = Puppet(sessiond.sandbox, *loads, "forks=3", env={"LTTNG_UST_REGISTER_TIMEOUT": "300"})
    assert time.monotonic() - before >= 0.3
    hasty = Puppet(sessiond.sandbox, env={"LTTNG_UST_REGISTER_TIMEOUT": "0"})
    patient = sessiond.spawn(puppet.program(), "tick=1", env={"LTTNG_UST_REGISTER_TIMEOUT": "-1"})
    assert not late("enabled") and not hasty("enabled") and patient.poll() is None

    sessiond.sandbox.signal(sessiond.pid, signal.SIGCONT)
    late.await_enabled()
    hasty.await_enabled()
    assert patient.wait(60) == 0
    sessiond.lttng("destroy")
    assert ticks(folder) == [0, 1, 0]


@pytest.mark.parametrize("victim", ["lttng-sessiond", "lttng-consumerd"])
def test_a_blocked_program_goes_on_once_a_daemon_is_killed(sessiond, victim):
    sessiond.start_session("app:tick", channel=["--blocking-timeout=inf", *SMALL])
    sandbox = sessiond.sandbox
    app = Puppet(sandbox, env={"LTTNG_UST_ALLOW_BLOCKING": "1"})
    sandbox.pause(sandbox.pids("lttng-consumerd")[0])
    app.begin("tick=100000")
    until(lambda: sandbox.state(app.pid) == "S" and "pipe" not in app.proc("wchan").read_text(),
          "the program to block")
    sandbox.signal(sandbox.pids(victim)[0], signal.SIGKILL)
    sessiond.pid = None
    assert app.result() == 100000
    app.finish()


def test_a_program_that_the_daemon_gave_up_on_registers_again(sandbox, tmp_path):
    daemon = Daemon(sandbox, tmp_path, env={"LTTNG_APP_SOCKET_TIMEOUT": "1"}).start()
    app = Puppet(sandbox)
    sandbox.pause(app.pid)
    folder = daemon.start_session("app:tick", channel=SMALL)
    sandbox.signal(app.pid, signal.SIGCONT)
    app.await_enabled()
    app("tick=1")
    daemon.lttng("destroy")
    assert ticks(folder) == [0]


def test_a_wrong_timeout_is_reported(sandbox):
    result = puppet.run(sandbox, "tick=1", env={"LTTNG_UST_REGISTER_TIMEOUT": "3s"})
    assert "LTTNG_UST_REGISTER_TIMEOUT is '3s'" in result.stderr


def test_the_peers_program_runs_untraced_and_our_daemon_says_why_once(sessiond):
    sessiond.start_session("app:tick", channel=SMALL)
    app = Puppet(sessiond.sandbox, path=puppet.program(peer=True), env={
        "LD_LIBRARY_PATH": build.peer_lib(), "LTTNG_UST_REGISTER_TIMEOUT": "-1"})
    assert not app("enabled")
    line = f"process {app.pid} runs untraced: it has loaded another tracer's liblttng-ust"
    until(lambda: line in sessiond.log, "the daemon's explanation")
    assert Puppet(sessiond.sandbox)("enabled")
    assert sessiond.log.count(line) == 1


@pytest.mark.parametrize("sessiond", ["peer"], indirect=True)
def test_our_program_runs_untraced_under_the_peers_daemon_and_both_say_why(sessiond):
    sessiond.start_session("app:tick", channel=SMALL)
    sessiond.check_consumer()
    app = Puppet(sessiond.sandbox, stderr=subprocess.PIPE, env={
        "LD_LIBRARY_PATH": build.LIB, "LTTNG_UST_REGISTER_TIMEOUT": "-1", "LTTNG_UST_DEBUG": "1"})
    assert not app("enabled")
    app.finish()
    assert b"may have loaded another tracer's liblttng-ust-ctl" in app.process.stderr.read()
    until(lambda: "1009" in sessiond.log, "the daemon's explanation")


def test_a_program_with_a_clock_plugin_of_its_own_takes_the_daemons_clock(sessiond):
    folder = sessiond.start_session("app:tick", channel=SMALL)
    plugin = build.shared_object("tests/system/record/slow-clock.c")
    puppet.run(sessiond, "tick=3", env={"LTTNG_UST_CLOCK_PLUGIN": plugin})
    sessiond.lttng("stop")
    assert ticks(folder) == [0, 1, 2]


def test_a_program_that_lacks_the_daemons_clock_is_reported(sandbox, tmp_path):
    plugin = {"LTTNG_UST_CLOCK_PLUGIN": build.shared_object("tests/system/record/slow-clock.c")}
    sessiond = Daemon(sandbox, tmp_path, env=plugin).start()
    folder = sessiond.start_session("app:tick", channel=SMALL)
    puppet.run(sandbox, "tick=3")
    puppet.run(sandbox, "tick=1", env=plugin)
    stop = sessiond.lttng("stop")
    assert "is not on this daemon's clock" in sessiond.log
    assert "3 events were discarded" in stop.stdout + stop.stderr
    assert ticks(folder, lossy=True) == [0]
