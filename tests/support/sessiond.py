"""Debian's LTTng-tools on our libraries, or on the peer's, in namespaces of their own.

A test asks for the `sessiond` fixture:

    def test_something(sessiond):
        trace = sessiond.start_session("app:*")
        sessiond.run(program)
        sessiond.lttng("destroy")

Elsewhere: `with Sessiond(folder, peer=True) as sessiond: ...`.
"""
import json
import os
import select
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import build
from tests.support.build import until
from tests.support.emulator import IS_EMULATED

# The shell stays process 1 and reaps. When its input closes, everything inside ends with it.
_INIT = """set -e
PATH=$PATH:/usr/sbin:/sbin
ip link set lo up
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /dev/shm
mkdir /run/home
echo ready
cat >/dev/null
true"""

# Options for lttng create. An older daemon knows no other format.
CTF_1_8 = ["--trace-format=ctf-1.8"] if build.version_of("lttng") >= (2, 15) else []


class Unavailable(Exception):
    """This machine does not let us create namespaces."""


class Sandbox:
    """Private processes, network, /run and /dev/shm, where we are root. Process IDs are its own."""

    def __init__(self, peer=False):
        self.libraries = build.peer_lib() if peer else build.LIB
        self.env = {"LD_LIBRARY_PATH": str(self.libraries), "LTTNG_HOME": "/run/home",
                    "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}
        self.has_users = os.geteuid() == 0
        if peer:
            # Else the consumer loads the installed copy. Our library sees to this by itself.
            self.env["LTTNG_CONSUMERD64_LIBDIR"] = str(self.libraries)
        self._spawned = []
        self._init = subprocess.Popen(
            ["unshare", *([] if self.has_users else ["--map-root-user"]), "--pid", "--fork",
             "--kill-child", "--mount-proc", "--mount", "--net", "--ipc", "sh", "-c", _INIT],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        if self._init.stdout.readline() != "ready\n":
            raise Unavailable(self._init.communicate()[1].strip())
        outer = self._init.pid
        self._target = Path(f"/proc/{outer}/task/{outer}/children").read_text().strip()

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.close()

    def close(self):
        """Ends every process inside."""
        for process in self._spawned:
            process.send_signal(signal.SIGCONT)
        os.kill(int(self._target), signal.SIGKILL)
        for process in [*self._spawned, self._init]:
            process.kill()
            process.wait()
            for pipe in (process.stdin, process.stdout, process.stderr):
                if pipe:
                    try:
                        pipe.close()
                    except BrokenPipeError:
                        pass

    def path(self, inner):
        """Where we can reach a file that only the inside sees, as in /run or /proc."""
        return Path(f"/proc/{self._target}/root{inner}")

    def command(self, *command, env=None, uid=None):
        """The words that run a command inside, in our working directory."""
        words = ["nsenter", "--target", self._target, "--mount", "--net", "--ipc", "--pid",
                 f"--wdns={os.getcwd()}"]
        if not self.has_users:
            words += ["--user", "--preserve-credentials"]
        if uid is not None:
            words += [f"--setuid={uid}", f"--setgid={uid}"]
        settings = [f"{name}={value}" for name, value in {**self.env, **(env or {})}.items()]
        return [str(word) for word in (*words, "env", *settings, *command)]

    def run(self, *command, env=None, uid=None, **options):
        """build.run(), inside."""
        return build.run(*self.command(*command, env=env, uid=uid), **options)

    def spawn(self, *command, env=None, uid=None, **options):
        """subprocess.Popen, inside. The object's own `pid` is that of a go-between."""
        options.setdefault("stdin", subprocess.DEVNULL)
        process = subprocess.Popen(self.command(*command, env=env, uid=uid), **options)
        self._spawned.append(process)
        return process

    def signal(self, pid, number):
        handle = os.open(self.path(f"/proc/{pid}"), os.O_RDONLY)
        try:
            signal.pidfd_send_signal(handle, number)
        finally:
            os.close(handle)

    def pause(self, pid):
        """Sends SIGSTOP, and waits until every thread has stopped."""
        self.signal(pid, signal.SIGSTOP)
        until(lambda: all(self.state(f"{pid}/task/{task.name}") in ("T", None)
                          for task in self.path(f"/proc/{pid}/task").iterdir()), "it to stop")

    def state(self, pid):
        """The letter that ps shows, or None for a process that is gone."""
        try:
            return self.path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
        except (FileNotFoundError, ProcessLookupError):
            return None

    def pids(self, name):
        """The processes whose command has this name, oldest first."""
        found = []
        for entry in self.path("/proc").glob("[0-9]*"):
            try:
                if (entry / "comm").read_text() == name[:15] + "\n":
                    found.append(int(entry.name))
            except (FileNotFoundError, ProcessLookupError):
                pass
        return sorted(found)

    def tracer_folders(self, pid):
        """The folders of the tracer libraries that a process has mapped."""
        lines = self.path(f"/proc/{pid}/maps").read_text().splitlines()
        return {Path(line.split(maxsplit=5)[5]).parent for line in lines if "/liblttng-ust" in line}


class Daemon:
    """One lttng-sessiond in a sandbox: root's, or with `uid` that user's."""

    def __init__(self, sandbox, folder, env=None, uid=None):
        self.sandbox, self.folder, self.uid = sandbox, Path(folder).resolve(), uid
        self.env = dict(env or {})
        self.pid = None
        self._log = self.folder / f"sessiond-{uid or 0}.log"

    @property
    def log(self):
        """What the daemons have printed, but for a complaint that every container draws."""
        lines = self._log.read_text(errors="replace").splitlines(keepends=True)
        return "".join(line for line in lines if "failed to set open files limit" not in line)

    def start(self, *options):
        with open(self._log, "a") as log:
            status = self.sandbox.spawn(
                "lttng-sessiond", "--no-kernel", "--background", "--group=root", *options,
                env=self.env, uid=self.uid, stdout=log, stderr=log).wait(60)
        assert status == 0, self.log
        home = {**self.sandbox.env, **self.env}["LTTNG_HOME"]
        run_folder = f"{home}/.lttng" if self.uid else "/run/lttng"
        self.pid = int(self.sandbox.path(f"{run_folder}/lttng-sessiond.pid").read_text())
        self._check_libraries(self.pid)
        return self

    def _check_libraries(self, pid):
        wanted = Path(self.env.get("LD_LIBRARY_PATH", self.sandbox.libraries)).resolve()
        assert self.sandbox.tracer_folders(pid) == {wanted}

    def check_consumer(self):
        """Once a user-space channel exists: checks whose libraries the consumer has loaded."""
        self._check_libraries(self.sandbox.pids("lttng-consumerd")[0])

    def stop(self, number=signal.SIGTERM):
        self.sandbox.signal(self.pid, number)
        until(lambda: self.sandbox.state(self.pid) is None, "the session daemon to end")
        self.pid = None

    def lttng(self, *arguments, **options):
        """Runs the lttng command. Returns its CompletedProcess."""
        return self.sandbox.run("lttng", "--no-sessiond", "--group=root", *arguments, env=self.env,
                                uid=self.uid, **options)

    def listing(self, *arguments):
        """lttng list, as XML: unlike its text, that is the same in each version."""
        root = ElementTree.fromstring(self.lttng("--mi=xml", "list", *arguments).stdout)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
        return root

    def listed_pids(self):
        return {int(pid.text) for pid in self.listing("--userspace").findall(".//pid/id")}

    def listed_fields(self, event):
        """Each field's type, followed by " nowrite" if it is one of those."""
        fields = self.listing("--userspace", "--fields").findall(
            f".//event[name='{event}']//event_field")
        return {field.findtext("name"): field.findtext("type").lower()
                + " nowrite" * (field.findtext("nowrite") == "1") for field in fields}

    def start_session(self, *patterns, name="session", create=(), channel=(), contexts=(),
                      rule=(), start=True):
        """A session with one channel, named `channel`. Returns the folder of its trace.

        `create`, `channel` and `rule` are more options for lttng create, enable-channel and
        enable-event.
        """
        trace = self.folder / name
        remote = any(str(word).startswith(("--set-url", "--no-output")) for word in create)
        self.lttng("create", name, *([] if remote else [f"--output={trace}"]), *create)
        self.lttng("enable-channel", "--userspace", *channel, "channel")
        if contexts:
            self.lttng("add-context", "--userspace", *(f"--type={kind}" for kind in contexts))
        if patterns:
            self.lttng("enable-event", "--userspace", "--channel=channel", ",".join(patterns),
                       *rule)
        if start:
            self.lttng("start")
        return trace


class Sessiond(Daemon):
    """Root's daemon, started, in a sandbox of its own. `env` is for the daemons and lttng."""

    def __init__(self, folder, peer=False, env=None, options=()):
        super().__init__(Sandbox(peer), folder, env)
        self.run, self.spawn = self.sandbox.run, self.sandbox.spawn
        try:
            self.start(*options)
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.close()

    def close(self):
        self.sandbox.close()


def subscribe(sessiond):
    """Returns a function that gives the next notification's captures."""
    process = sessiond.spawn("/usr/bin/python3", Path(__file__).with_name("subscriber.py"),
                             stdout=subprocess.PIPE, bufsize=0)

    def receive():
        assert select.select([process.stdout], [], [], 60)[0], "no notification came"
        return json.loads(process.stdout.readline())

    assert receive() == "ready"
    return receive


def needs_tools(*version):
    """Marks a test that older daemons cannot run. ./dev check --on forky runs it."""
    is_older = build.version_of("lttng") < version
    if is_older and IS_EMULATED:
        return pytest.mark.unemulated
    return pytest.mark.skipif(is_older, reason="needs lttng-tools %d.%d" % version)


def formats():
    """The options of lttng create for each format that the daemon can write."""
    newer = [pytest.param(["--trace-format=ctf-2"], id="ctf-2")] if CTF_1_8 else []
    return [pytest.param(CTF_1_8, id="ctf-1.8"), *newer]


def or_skip(kind, *arguments, **options):
    """Creates a Sandbox or a Sessiond, or skips the test."""
    try:
        return kind(*arguments, **options)
    except Unavailable as refusal:
        pytest.skip(f"no namespaces for a session daemon: {refusal}")


@pytest.fixture
def sandbox():
    """Namespaces with no daemon in them yet."""
    with or_skip(Sandbox) as instance:
        yield instance


@pytest.fixture
def sessiond(request, tmp_path):
    """A running Sessiond. Parametrize it indirectly with "peer" for Debian's libraries."""
    with or_skip(Sessiond, tmp_path, peer=getattr(request, "param", None) == "peer") as instance:
        yield instance
        assert instance.pid is None or instance.sandbox.state(instance.pid), instance.log
