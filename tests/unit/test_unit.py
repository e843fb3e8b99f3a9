"""Runs each CMocka program: as built, under the sanitizers, and on aarch64."""
import fcntl
import os
import platform

import pytest

from tests.support.build import BUILD, ROOT, packages_of, run, unpacked
from tests.support.emulator import IS_EMULATED

SANITIZE = "-fsanitize=address,undefined -fno-sanitize-recover=all"
SYSROOT = "/usr/aarch64-linux-gnu"


def programs(folder):
    listed = run("make", "-s", "-C", folder, "list-unit-programs").stdout.split()
    return [name for name in listed if name.startswith("tests/unit/")]


def make(folder, *targets, configure=()):
    folder.mkdir(exist_ok=True)
    with open(folder / "make.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "Makefile").exists():
            run(ROOT / "configure", "--quiet", *configure, cwd=folder, timeout=600)
        for target in targets:
            run("make", "-s", f"-j{os.cpu_count()}", "-C", folder, target, timeout=1200)


def built(name):
    """The host has built it for the emulated machine."""
    if not IS_EMULATED:
        make(BUILD, name)
    return name


def check(folder, name, *runner):
    """libtool leaves a script in the place of a program that uses our libraries."""
    script = folder / name
    binary = script.parent / ".libs" / script.name
    result = run(*runner, binary if binary.exists() else script, timeout=600,
                 env={"LD_LIBRARY_PATH": str(folder / ".libs")})
    assert "PASSED" in result.stdout + result.stderr, name
    assert not IS_EMULATED or "SKIPPED" not in result.stdout + result.stderr, result.stdout


@pytest.mark.parametrize("name", programs(BUILD))
def test_unit(name):
    check(BUILD, built(name))


@pytest.mark.unemulated
def test_units_under_the_sanitizers():
    folder = BUILD / "sanitized"
    make(folder, "unit-programs", configure=[f"CFLAGS=-O1 -g1 {SANITIZE}"])
    for name in programs(folder):
        # The runtime predates kernels that randomise more address bits.
        check(folder, name, "setarch", platform.machine(), "-R")


@pytest.mark.unemulated
def test_units_on_aarch64():
    folder = BUILD / "aarch64"
    root = unpacked("arm64", *packages_of("libcmocka"), *packages_of("liburcu"), "libuuid1",
                    "uuid-dev", architecture="arm64")
    libraries = f"{root}/usr/lib/aarch64-linux-gnu"
    make(folder, "all", "unit-programs", configure=[
        "--host=aarch64-linux-gnu", "--disable-tools", "CFLAGS=-O1 -Werror",
        f"CPPFLAGS=-isystem {root}/usr/include -isystem {root}/usr/include/aarch64-linux-gnu",
        f"LDFLAGS=-L{libraries} -Wl,-rpath,{libraries}", "URCU_CFLAGS= ", "URCU_LIBS=-lurcu-cds",
        "UUID_CFLAGS= ", "UUID_LIBS=-luuid", "CMOCKA_CFLAGS= ", "CMOCKA_LIBS=-lcmocka"])
    for name in programs(folder):
        check(folder, name, "qemu-aarch64", "-L", SYSROOT)


@pytest.mark.campaign
def test_closers_race_with_writers(rounds):
    """Each of a flush, a rotation and a snapshot, so many times. test_unit has the short form."""
    print(run(BUILD / built("tests/unit/ring/seal"), rounds(16, 30000), timeout=3000).stdout)
