"""Programs give the same events on our headers and libraries as on Debian's LTTng-UST."""
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import build
from tests.support.headers import HERE, own_events
from tests.support.sessiond import CTF_1_8, Sessiond, or_skip

CXX_EXAMPLE = """
$CXX $CPPFLAGS -I. -shared -fPIC tracepoint-provider.cpp -o libtp.so $LDFLAGS -llttng-ust
for name in aligner-lib tester-lib; do
    $CXX $CPPFLAGS -I. -shared -fPIC $name.cpp -o lib$name.so -L. -ltp $LDFLAGS
done
$CXX $CPPFLAGS -I. tester.cpp -o tester -L. -ltester-lib -laligner-lib -Wl,-rpath-link,. $LDFLAGS
"""
# Each example's folder, how to build it, and how to run it.
EXAMPLES = {
    "cmake-multiple-shared-libraries": (CXX_EXAMPLE, "LD_LIBRARY_PATH=$LD_LIBRARY_PATH:. ./tester"),
    "demo": ("make", "sh demo-trace"),
    "demo-tracef": ("make", "./demo-tracef && ./demo-vtracef"),
    "demo-tracelog": ("make", "./demo-tracelog && ./demo-vtracelog"),
    "easy-ust": ("make", "./sample"),
    "gen-tp": (f"make PYTHON={sys.executable} LTTNG_GEN_TP_PATH=$TOOLS/", "./sample"),
    "hello-static-lib": ("make", "./hello"),
}


def build_example(name, command, peer):
    root = build.peer_root()
    folder = Path("peer" if peer else "ours", name).resolve()
    shutil.copytree(root / "usr/share/doc/liblttng-ust-dev/examples" / name, folder)
    for source in folder.glob("*.c"):
        source.write_text(re.sub(r"i < 10{5,}", "i < 10", source.read_text()))
    include, lib = (build.peer_include(), build.peer_lib()) if peer else (build.INCLUDE, build.LIB)
    build.run("sh", "-ec", command, cwd=folder, env={
        "CC": "gcc", "CXX": "g++", "CPPFLAGS": f"-I{include}", "MAKEFLAGS": "",
        "LDFLAGS": f"-L{lib} -Wl,-rpath-link,{lib}",
        "TOOLS": str(root / "usr/bin" if peer else build.ROOT / "tools")})
    return folder


def events_under_the_daemon(folder, peer, *command):
    with or_skip(Sessiond, folder, peer=peer) as sessiond:
        path = sessiond.start_session("*", create=CTF_1_8)
        sessiond.run(*command)
        sessiond.lttng("destroy")
    return own_events(path)


@pytest.mark.parametrize("name", EXAMPLES)
def test_debians_examples(name):
    def events(peer):
        folder = build_example(name, EXAMPLES[name][0], peer)
        return events_under_the_daemon(folder, peer, "sh", "-c",
                                       f"cd {folder} && {EXAMPLES[name][1]}")

    expected = events(peer=True)
    assert expected and events(peer=False) == expected


@pytest.mark.parametrize("name", ["clock-override", "getcpu-override"])
def test_debians_plugins_build(name):
    assert list(build_example(name, "make", peer=False).glob("*.so"))


def test_every_field_and_the_metadata_that_describes_it():
    def declarations(folder):
        text = build.run("babeltrace2", "-o", "ctf-metadata",
                         next(folder.rglob("metadata")).parent).stdout
        # We spell out the values of automatic labels.
        text = text.replace('"zero" = 0', '"zero"').replace('"twenty" = 20', '"twenty"')
        return sorted(re.sub(r"\n\tid = \d+;", "", block) for block in
                      re.findall(r'^event \{\n\tname = "fields:.*?^\};', text, re.M | re.S))

    ours, theirs = Path("ours").resolve(), Path("peer").resolve()
    ours.mkdir()
    theirs.mkdir()
    on_peer = build.program(HERE / "fields.c", include=build.peer_include(), libs=(
        f"-L{build.peer_lib()}", f"-Wl,-rpath-link,{build.peer_lib()}", "-llttng-ust"))
    assert (events_under_the_daemon(ours, False, build.program(HERE / "fields.c"))
            == events_under_the_daemon(theirs, True, on_peer))
    assert len(declarations(ours)) == 9 and declarations(ours) == declarations(theirs)
