"""The commands of doc/switching.md, on a machine that runs LTTng-UST."""
import re
import textwrap
from pathlib import Path

from tests.support import trace
from tests.support.build import LIB, ROOT, peer_include, peer_lib, program

HERE = Path(__file__).parent
PAGE = (ROOT / "doc/switching.md").read_text()


def blocks(language):
    return list(map(textwrap.dedent, re.findall(rf"```{language}\n(.*?) *```", PAGE, re.S)))


def service():
    return program(HERE / "service.c", include=peer_include(), libs=(
        f"-L{peer_lib()}", f"-Wl,-rpath-link,{peer_lib()}", "-llttng-ust", "-llttng-ust-common"))


def on_a_machine(sandbox, script):
    """In the sandbox's own /opt and /etc/systemd, with LTTng-UST as the default tracer."""
    sandbox.run("bash", "-ec", f"""
        mount -t tmpfs tmpfs /opt; mount -t tmpfs tmpfs /var/tmp; mount -t tmpfs tmpfs /etc/systemd
        mkdir /opt/lttng-ust-fast /etc/systemd/system; ln -s {LIB} /opt/lttng-ust-fast/lib
        PATH={HERE}:$PATH
        lttng() {{ command lttng --group=root "$@"; }}
        {script}""", env={"LD_LIBRARY_PATH": peer_lib()})


def messages(folder):
    return [event["msg"] for event in trace.read(folder, "lttng_ust_tracef:")]


def test_a_machine_switches_and_back_and_keeps_every_event(sandbox):
    _, functions, *there, back = blocks("sh")
    on_a_machine(sandbox, f"""
        echo 'ExecStart=lttng-sessiond --no-kernel --group=root' \\
            >/etc/systemd/system/lttng-sessiond.service
        printf '%s\\n' '{blocks("ini")[-1]}' 'ExecStart={service()} stay' \\
            >/etc/systemd/system/shop.service
        started() {{
            until [ "$(grep -c started /run/shop.service.log)" = $1 ]; do sleep 0.01; done
        }}
        export LTTNG_UST_REGISTER_TIMEOUT=-1
        lttng-relayd --background --output="$PWD/relay" >/dev/null 2>&1
        systemctl restart lttng-sessiond.service
        until lttng --no-sessiond list; do sleep 0.01; done
        lttng create local --output=local
        lttng create remote --set-url=net://localhost
        lttng create ring --snapshot --output=ring
        for session in local remote ring; do
            lttng enable-event --session=$session --userspace 'lttng_ust_tracef:*'
            lttng start $session
        done
        systemctl restart shop.service; started 1
        {functions}
        {"".join(there)}
        started 2
        {back}
        started 3
        lttng snapshot record --session=ring
        lttng destroy --all
        [ "$(sort -u /run/shop.service.log)" = started ]
    """)
    for folder in ("local", "relay", "ring"):
        assert messages(folder) == ["peer", "ours", "peer"], folder


def test_a_user_tries_it(sandbox):
    """The sandbox's user is root, whose daemon keeps its PID elsewhere."""
    Path("app").symlink_to(service())
    Path("home/.lttng").mkdir(parents=True)
    Path("home/.lttng/lttng-sessiond.pid").symlink_to("/run/lttng/lttng-sessiond.pid")
    on_a_machine(sandbox, 'mktemp() { echo "$PWD/home"; }\n' + blocks("sh")[0])
    assert messages("home/lttng-traces") == ["ours"]
