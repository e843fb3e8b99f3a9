"""Every loaded object is probed, however it came and whatever became of its file."""
import os
import shutil
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.probe import FOLDER, LIBRARY, options_for, plain, probed, x86_64_only

pytestmark = x86_64_only

SPECS = ["plugin_work(long n)@both", "plugin_pick@return"]


def copy_of_plugin(*flags):
    return Path(shutil.copy(build.shared_object(f"{FOLDER}/plugin.c", flags=flags, libs=()), "."))


def check_calls(got):
    assert got.values("plugin_work_entry", "n") == [-1, 0, -1, 1], got.stderr
    assert got.values("plugin_pick_return") == [0, 2]


@pytest.mark.parametrize("how, name, flags", [
    ("plainly", "plugin.so", []), ("small-stack", "./plugin.so", []), ("memory", "plugin.so", []),
    ("namespace", "./plugin.so", []),
    ("plainly", "./plugin.so", ["-DTEXT_RELOCATION", "-Wl,-z,notext"])])
def test_a_library_that_comes_in_an_unusual_way(how, name, flags):
    copy_of_plugin(*flags)
    got = probed(plain("loads.c"), how, name, probes=SPECS, sites=["plugin:working"],
                 env={"LD_LIBRARY_PATH": "/absent:"})
    check_calls(got)
    assert got.counts["plugin:working"] == 4 and len(got.stderr.splitlines()) == 1


def test_a_library_without_section_headers():
    plugin = copy_of_plugin()
    data = plugin.read_bytes()
    plugin.write_bytes(data[:40] + bytes(8) + data[48:60] + bytes(4) + data[64:])
    got = probed(plain("loads.c"), "plainly", "./plugin.so", probes=SPECS)
    check_calls(got)
    assert "only the exported functions" in got.stderr


def test_a_program_that_is_started_through_the_loader():
    got = probed("/lib64/ld-linux-x86-64.so.2", plain("loads.c"), "plainly",
                 copy_of_plugin().resolve(), probes=[*SPECS, "main"])
    check_calls(got)
    assert got.counts["main_entry"] == 1


@pytest.mark.parametrize("upgrade, is_whole", [
    ("mv plugin.so moved.so; mv outlives moved", True), ("rm plugin.so outlives", False),
    ("rm plugin.so outlives; cp /bin/true plugin.so; cp /bin/true outlives", False)])
def test_files_that_were_replaced_before_the_probes_came(upgrade, is_whole):
    copy_of_plugin()
    shutil.copy(plain("outlives.c"), ".")
    # Root could still open the deleted library, through /proc.
    without_privileges = ["setpriv", "--bounding-set=-all"] if os.geteuid() == 0 else []
    got = probed(*without_privileges, "env", "LTTNG_UST_PROBES=local_work;" + ";".join(SPECS),
                 "./outlives", "./plugin.so", upgrade, LIBRARY)
    assert got.counts == dict.fromkeys(["local_work_entry", "plugin_work_entry",
                                        "plugin_work_return", "plugin_pick_return"], 1)
    assert ("only the exported functions" in got.stderr) != is_whole


def test_a_process_that_may_not_write_code_is_told_why():
    script = ("import ctypes, os, sys\n"
              "if ctypes.CDLL(None).prctl(65, 1, 0, 0, 0): sys.exit(77)\n"  # PR_SET_MDWE
              "os.execv('/bin/true', ['true'])")
    _, result = trace.record("/usr/bin/python3", "-c", script, options=options_for(["getenv"]),
                             check=False)
    if result.returncode == 77:
        pytest.skip("needs Linux 6.3")
    assert result.returncode == 0 and "MemoryDenyWriteExecute" in result.stderr
