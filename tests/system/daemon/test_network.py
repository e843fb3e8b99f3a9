"""Streaming and live viewing through lttng-relayd."""
import select
import socket
import subprocess

import pytest

from tests.support import puppet
from tests.support.build import CLI
from tests.support.puppet import Puppet, ticks
from tests.support.sessiond import until

RELAY_PORTS = (5342, 5343, 5344)


def start_relay(sandbox, folder):
    sandbox.spawn("lttng-relayd", f"--output={folder}", "--group=root", stderr=subprocess.DEVNULL)

    def is_listening():
        table = sandbox.path("/proc/1/net/tcp").read_text()
        return all(f":{port:04X} 00000000:0000 0A" in table for port in RELAY_PORTS)

    until(is_listening, "the relay")
    return folder


@pytest.mark.parametrize("ownership", ["--buffers-uid", "--buffers-pid"])
def test_a_streamed_session_rotates_on_the_relay(sessiond, tmp_path, ownership):
    relayed = start_relay(sessiond.sandbox, tmp_path / "relayed")
    sessiond.start_session("app:tick", create=["--set-url=net://127.0.0.1"],
                           channel=[ownership, "--subbuf-size=128k"])
    app = Puppet(sessiond.sandbox, "tick=5000")
    sessiond.lttng("rotate")
    app("tick=3")
    sessiond.lttng("destroy")
    chunks = sorted(relayed.glob("*/*/archives/*"), key=lambda path: path.name.split("-")[-1])
    assert [ticks(chunk) for chunk in chunks] == [list(range(5000)), [5000, 5001, 5002]]


def test_a_live_viewer_sees_events_while_other_cpus_are_idle(sessiond, tmp_path):
    start_relay(sessiond.sandbox, tmp_path / "relayed")
    sessiond.start_session("app:*", create=["--live=20000", "--set-url=net://127.0.0.1"])
    app = Puppet(sessiond.sandbox, "pin")
    viewer = sessiond.spawn("stdbuf", "-oL", "babeltrace2", "--retry-duration=10000",
                            f"net://127.0.0.1/host/{socket.gethostname()}/session",
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0)
    # A viewer starts at the present, so keep tracing until it is there.
    until(lambda: app("tick=1") and select.select([viewer.stdout], [], [], 0.02)[0], "the viewer")
    app("others=live")
    while b'text = "live"' not in (line := viewer.stdout.readline()):
        assert line and select.select([viewer.stdout], [], [], 60)[0]
    assert not select.select([viewer.stderr], [], [], 0)[0], "the viewer has complained"


@pytest.mark.parametrize("ownership", ["--buffers-uid", "--buffers-pid"])
def test_view_prints_a_live_session_until_it_is_destroyed(sessiond, tmp_path, ownership):
    def complaint(address):
        result = sessiond.sandbox.run(CLI, "view", address, check=False)
        assert result.returncode == 1
        return result.stderr

    start_relay(sessiond.sandbox, tmp_path / "relayed")
    assert "has no live session" in complaint("net://127.0.0.1")
    sessiond.start_session("app:*", create=["--live=20000", "--set-url=net://127.0.0.1"],
                           channel=[ownership])
    app = Puppet(sessiond.sandbox, "pin", "tick=1")
    assert f"net://127.0.0.1/host/{socket.gethostname()}/session" in complaint("net://127.0.0.1/no")
    viewer = sessiond.spawn(CLI, "view", "net://127.0.0.1", stdout=subprocess.PIPE,
                            stderr=subprocess.PIPE, bufsize=0)
    until(lambda: app("tick=1") and select.select([viewer.stdout], [], [], 0.02)[0], "the viewer")
    app("others=live")
    while b'text="live"' not in (line := viewer.stdout.readline()):
        assert line, viewer.stderr.read().decode()
        assert select.select([viewer.stdout], [], [], 60)[0]
    sessiond.lttng("destroy")
    assert not viewer.communicate(timeout=60)[1] and viewer.returncode == 0


def test_two_machines_stream_to_one_relay(sandbox, tmp_path):
    """Each machine is a network namespace inside the relay's sandbox, at the end of a veth pair."""
    relayed = start_relay(sandbox, tmp_path / "relayed")
    if sandbox.run("ip", "link", "add", "probe", "type", "veth", check=False).returncode:
        pytest.skip("this machine has no veth links")
    machine = """
        mount -t tmpfs tmpfs /run; mount -t tmpfs tmpfs /dev/shm; mkdir /run/home
        hostname "machine$0"
        ip link add uplink type veth peer name "port$0" netns 1
        ip address add "10.0.$0.2/24" dev uplink; ip link set uplink up
        nsenter --target 1 --net sh -ec "
            ip address add 10.0.$0.1/24 dev port$0; ip link set port$0 up"
        lttng-sessiond --no-kernel --background --group=root >/dev/null 2>&1
        grep -q "$LD_LIBRARY_PATH/liblttng-ust-ctl" "/proc/$(cat /run/lttng/*sessiond.pid)/maps"
        lttng create fleet --set-url="net://10.0.$0.1"
        lttng enable-event --userspace app:tick
        lttng start
        "$1" "tick=${0}000"
        lttng destroy
    """
    machines = [sandbox.spawn("unshare", "--net", "--mount", "--uts", "--ipc", "sh", "-ec", machine,
                              number, puppet.program(), env=puppet.PATIENT) for number in (1, 2)]
    assert [process.wait(60) for process in machines] == [0, 0]
    for number in (1, 2):
        assert ticks(relayed / f"machine{number}") == list(range(number * 1000))
