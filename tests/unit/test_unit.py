"""Runs each CMocka program."""
import fcntl

import pytest

from tests.support.build import BUILD, run

PROGRAMS = run("make", "-s", "-C", BUILD, "list-unit-programs").stdout.split()


@pytest.mark.parametrize("name", PROGRAMS)
def test_unit(name):
    with open(BUILD / "make.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run("make", "-s", "-C", BUILD, name, timeout=600)
    assert "PASSED" in run(BUILD / name, timeout=300).stderr
