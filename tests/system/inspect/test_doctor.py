"""lttng-ust doctor, in namespaces where only the test's own daemon can be running."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.build import BUILD, CLI, INCLUDE, LIB, TRACER_LIBS, peer_lib, program, run
from tests.support.shop import HERE, peer_shop, plain, shop


def diagnose(inside, *arguments, status=0, wrapper=(), library_path=""):
    """The findings, each with the advice below it."""
    result = inside.run(*wrapper, CLI, "doctor", *arguments, check=False,
                        env={"LD_LIBRARY_PATH": library_path})
    assert result.returncode == status, result.stdout + result.stderr
    assert not list(Path().glob("*-ran"))
    findings = result.stdout.replace("\n         ->", " ->").splitlines()
    assert all(" -> " in finding for finding in findings if finding.startswith("PROBLEM"))
    return findings


def finding(findings, words):
    [found] = [line for line in findings if words in line]
    return found


def test_a_healthy_program(sandbox):
    findings = diagnose(sandbox, shop())
    assert finding(findings, "would load").endswith(f"this tracer: {LIB}/liblttng-ust.so.1")
    assert finding(findings, "no session daemon runs").startswith("ok")
    assert finding(findings, "rseq") and finding(findings, "TSC")


def test_without_a_program_the_library_path_decides(sandbox):
    assert finding(diagnose(sandbox, library_path=LIB), "would load this tracer")


def test_a_program_on_the_other_tracer(sandbox):
    line = finding(diagnose(sandbox, peer_shop()), "would load LTTng-UST's tracer")
    assert str(peer_lib()) in line and f"LD_LIBRARY_PATH={LIB}" in line


def test_libraries_of_both_tracers(sandbox):
    Path("mixed").mkdir()
    shutil.copy(peer_lib() / "liblttng-ust.so.1", "mixed")
    findings = diagnose(sandbox, shop(), status=1, library_path=f"mixed:{LIB}")
    assert "liblttng-ust-common" in finding(findings, "PROBLEM  it would mix")


def test_programs_without_a_tracer(sandbox):
    assert "--probe" in finding(diagnose(sandbox, plain()), "is not linked with a tracer")
    assert "statically" in finding(diagnose(sandbox, plain("-static"), status=1), "PROBLEM")


def test_a_setuid_program(sandbox):
    if os.geteuid() != 0:
        pytest.skip("only root can give a file away")
    shutil.copy(shop(), "shop")
    os.chown("shop", 54321, 0)
    os.chmod("shop", 0o4700)
    assert "setuid" in finding(diagnose(sandbox, "shop", status=1), "PROBLEM")


@pytest.mark.parametrize("sessiond, library, matching, other", [
    ("ours", "this tracer's", shop, peer_shop), ("peer", "LTTng-UST's", peer_shop, shop),
], indirect=["sessiond"], ids=["ours", "peer"])
def test_a_daemon_must_match_the_program(sessiond, library, matching, other):
    line = finding(diagnose(sessiond, matching()), "session daemon runs")
    assert f"(PID {sessiond.pid}), on {library} library" in line
    assert "cannot trace" in finding(diagnose(sessiond, other(), status=1), "PROBLEM")


def test_a_stale_pid_file_is_no_daemon(sandbox):
    sandbox.path("/run/lttng").mkdir()
    sandbox.path("/run/lttng/lttng-sessiond.pid").write_text("1\n")
    assert finding(diagnose(sandbox), "no session daemon runs")


@pytest.mark.parametrize("setting", ["LTTNG_UST_WITHOUT_RSEQ=1",
                                     "GLIBC_TUNABLES=glibc.pthread.rseq=0"])
def test_an_environment_that_turns_rseq_off(sandbox, setting):
    assert "portable path" in finding(diagnose(sandbox, wrapper=("env", setting)), "rseq")


def test_a_kernel_that_refuses_rseq(sandbox):
    findings = diagnose(sandbox, wrapper=(program(f"{HERE}/without-rseq.c", libs=()),))
    assert "portable path" in finding(findings, "rseq")


def test_wrong_arguments(sandbox):
    Path("text").write_text("#!/bin/sh\n" * 20)
    for arguments, status, cause in [(["gone"], 1, "No such file"), (["text"], 1, "ELF"),
                                     (["a", "b"], 2, "at most one"), (["-x"], 2, "no option")]:
        result = sandbox.run(CLI, "doctor", *arguments, check=False)
        assert result.returncode == status and cause in result.stderr


def with_markers(*flags):
    """A library with a marker from the installed header."""
    Path("marked.c").write_text('#include <lttng/marker.h>\nvoid f(void) { trace_mark(a, b, ""); }')
    run("gcc", "-shared", "-fPIC", f"-I{INCLUDE}", "marked.c", "-o", "libmarked.so", *flags)
    return Path("libmarked.so").resolve()


def host_of(*libraries):
    Path("host.c").write_text("int main(void) { return 0; }")
    run("gcc", "host.c", "-o", "host", "-Wl,--no-as-needed,--allow-shlib-undefined", *libraries)
    return "./host"


def test_a_tracer_that_lacks_a_symbol(sandbox):
    findings = diagnose(sandbox, shop(), status=1, library_path=peer_lib())
    assert "undefined symbol: lttng_ust_" in finding(findings, "PROBLEM")


def test_a_plugin_may_leave_its_tracepoints_to_the_host(sandbox):
    plugin = program(f"{HERE}/shop.c", flags=("-shared", "-fPIC", "-Wl,--no-as-needed"))
    assert finding(diagnose(sandbox, plugin), "would load this tracer")


def test_libraries_that_are_linked_with_different_tracers(sandbox):
    ours = with_markers(*TRACER_LIBS)
    Path("empty.c").write_text("")
    run("gcc", "-shared", "empty.c", "-o", "libstock.so", "-Wl,--no-as-needed", f"-L{peer_lib()}",
        f"-Wl,-rpath,{peer_lib()},--disable-new-dtags", "-llttng-ust")
    stock = Path("libstock.so").resolve()
    findings = diagnose(sandbox, host_of(ours, stock), status=1)
    assert "libstock.so is linked with LTTng-UST" in finding(findings, "PROBLEM")
    findings = diagnose(sandbox, host_of(stock, ours), status=1)
    assert finding(findings, "libmarked.so is linked with this tracer")
    assert finding(findings, f"undefined symbol: lttng_ust_markers_load, for {ours}")


def test_a_library_that_copied_the_header(sandbox):
    library = program("tests/system/marker/guest.c", flags=("-shared", "-fPIC", f"-I{BUILD}"),
                      libs=())
    assert finding(diagnose(sandbox, host_of(library)), "has markers").startswith("ok")


def test_a_program_with_file_capabilities(sandbox):
    shutil.copy(shop(), "shop")
    if sandbox.run("setcap", "cap_net_bind_service=ep", "shop", check=False).returncode:
        pytest.skip("this file system keeps no capabilities")
    assert "capabilities" in finding(diagnose(sandbox, "shop", status=1), "PROBLEM")


def test_processes_on_the_other_tracer_are_listed(sandbox):
    assert finding(diagnose(sandbox), "no process runs on LTTng-UST")
    for name, folder in [("stock", peer_lib()), ("switched", LIB)]:
        shutil.copy(shutil.which("cat"), name)
        process = sandbox.spawn(f"./{name}", stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={
            "LD_LIBRARY_PATH": folder, "LD_PRELOAD": "liblttng-ust.so.1"}, bufsize=0)
        process.stdin.write(b"\n")
        process.stdout.readline()
    assert f"process {sandbox.pids('stock')[0]} (stock)" in finding(diagnose(sandbox), "runs on")


@pytest.mark.parametrize("version, words", [
    ("2.13.15", "liblttng-ust-ctl.so.5 fits it"), ("2.16.0", "liblttng-ust-ctl.so.6 fits it"),
    ("2.15.1", "--with-lttng-tools=2.15"), ("2.14.2", "fits only 2.13 and 2.16")])
def test_names_the_daemons_version_and_whether_we_fit_it(tmp_path, version, words):
    (daemon := tmp_path / "lttng-sessiond").write_text(f"#!/bin/sh\necho {version} - Name\n")
    daemon.chmod(0o755)
    report = run(CLI, "doctor", env={"PATH": str(tmp_path)}, check=False).stdout
    assert f"version {version}," in report and words in report
