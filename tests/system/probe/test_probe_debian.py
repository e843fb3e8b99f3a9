"""Debian's own binaries, stripped as they are."""
import shutil
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.probe import (Recording, event_names, options_for, plain, probed,
                                 unprivileged_folder, x86_64_only)

pytestmark = x86_64_only

SQL = """
create table t(id integer primary key, name text, score real);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 40)
  insert into t select i, printf('name%03d', i * 7 % 13), i / 3.0 from n;
create index by_name on t(name);
select name, count(*), round(avg(score), 3), group_concat(id) from t group by name;
select json_group_array(upper(a.name)) from t a join t b on a.id = b.id + 30;
begin; delete from t where id % 2; rollback;
select sum(score) over (order by id rows 2 preceding) from t limit 5;
pragma integrity_check;
"""
# The sqlite3 command of a newer Debian has the library linked in.
SQL_SHELL = """
import sqlite3, sys
database = sqlite3.connect(":memory:", isolation_level=None)
for statement in sys.argv[1].split(";"):
    print(database.execute(statement).fetchall())
"""


@pytest.fixture
def unprivileged():
    """probed(), as a user without privileges."""
    with unprivileged_folder() as (folder, as_user):
        def run(program, *arguments, **specs):
            if isinstance(program, Path):
                program = shutil.copy(program, folder)
            result = build.run(folder / "lttng-ust", "record", "-o", "trace", *options_for(**specs),
                               "--", program, *arguments, **as_user)
            return Recording(trace.read(folder / "trace"), result.stdout, result.stderr)

        yield run


def test_bash(unprivileged):
    got = unprivileged("/bin/bash", "-c", "for i in {1..100}; do echo $i; done; (echo sub)",
                       probes=["echo_builtin->int@both"])
    assert got.counts["echo_builtin_entry"] == 101
    assert got.values("echo_builtin_return") == [0] * 101


def test_zlib(unprivileged):
    script = "import zlib\nfor i in range(50): print(zlib.crc32(b'x' * i))"
    got = unprivileged("/usr/bin/python3", "-c", script,
                       probes=["libz.so.1:crc32(u64 crc, ptr data, u32 size)@both", "crc32_z@both"])
    sums = [int(line) for line in got.stdout.split()]
    assert got.values("crc32_entry", "size") == list(range(50))
    assert got.values("crc32_return") == got.values("crc32_z_return") == sums


def test_libstdcxx(unprivileged):
    got = unprivileged(plain("throws.cpp"), sites=["libstdcxx:throw", "libstdcxx:catch"])
    assert got.counts["libstdcxx:throw"] == got.counts["libstdcxx:catch"] == 50


def test_python(unprivileged):
    script = ("import gc, os, sys\ngc.disable()\nfor i in range(25):\n"
              " sys.audit('marked'); gc.collect(1)\nos._exit(0)")
    got = unprivileged("/usr/bin/python3", "-c", script, sites=[
        "python:gc__start", "python:audit(str name)", "python:gc__done()"])
    marks = [i for i, event in enumerate(got.events) if event.fields.get("name") == "marked"]
    assert len(marks) == 25 and "refused" not in got.stderr
    assert [event["arg1"] for event in got.events[marks[0]:]
            if event.name == "python:gc__start"] == [1] * 25


def test_getenv_in_ls(unprivileged):
    got = unprivileged("env", "QUOTING_STYLE=literal", "ls",
                       probes=["libc.so.6:getenv(str name)->str@both"])
    pairs = zip(got.values("getenv_entry", "name"), got.values("getenv_return"))
    assert {("QUOTING_STYLE", "literal"), ("BLOCK_SIZE", "(null)")} <= set(pairs)


@pytest.mark.parametrize("library, least", [("libz.so.1", 25), ("libsqlite3.so.0", 400)])
def test_every_exported_function_at_once(library, least):
    command = (["/usr/bin/python3", "-c", SQL_SHELL, SQL] if "sqlite" in library
               else [plain("squeeze.c", libs=["-lz"])])
    path, result = trace.record(*command, options=options_for([f"{library}:*@both"]))
    assert result.stdout == build.run(*command).stdout
    assert "refused" not in result.stderr
    names = event_names(path)
    stack = []
    for name in names:
        if name.endswith("_entry"):
            stack.append(name)
        else:
            assert stack.pop() == name.replace("_return", "_entry")
    assert not stack and len(set(names)) >= 2 * least


def test_valgrind_has_nothing_to_say():
    got = probed("valgrind", "-q", plain("calls.c", flags=["-rdynamic"]), "recursion", 10,
                 probes=["descend(long n)@both"])
    assert got.values("descend_return") == list(range(11))
    assert len(got.stderr.splitlines()) == 1, got.stderr


def test_every_function_of_libc_at_once():
    command = ["bash", "-c", "printf '%s\\n' c a b | sort -r; echo $((6 * 7))"]
    path, result = trace.record(*command, options=options_for(["libc.so.6:*@both"]))
    assert result.stdout == build.run(*command).stdout
    names = event_names(path)
    assert (names.count("fork_entry"), names.count("fork_return")) == (2, 4)
