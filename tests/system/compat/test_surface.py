"""Whatever a program could name in the distribution's LTTng-UST, it finds in ours."""
import ctypes
import os
import re
from pathlib import Path

import pytest

from tests.support import build

LIBRARIES = [f"liblttng-ust{suffix}.so.1" for suffix in (
    "", "-common", "-tracepoint", "-cyg-profile", "-cyg-profile-fast", "-dl", "-fd", "-fork",
    "-libc-wrapper", "-pthread-wrapper", "-python-agent")] + ["liblttng-ust-ctl.so.5"]
# No installed header declares these, yet Debian's agents call them.
UNDECLARED = {"lttng_ust_context_provider_register", "lttng_ust_context_provider_unregister",
              "lttng_ust_dl_update", "lttng_ust_loaded", "py_tracepoint"}
# Its macros paste these names together.
PASTED = re.compile(r"lttng_ust__v?tracelog_")


def exports(library):
    return {line.split()[-1].split("@")[0]
            for line in build.run("nm", "-D", "--defined-only", library).stdout.splitlines()}


def headers(include):
    return {path.relative_to(include) for path in (include / "lttng").rglob("*.h")}


def words_in_peer_headers():
    text = "".join((build.peer_include() / name).read_text()
                   for name in headers(build.peer_include()))
    return set(re.findall(r"\blttng_\w+", re.sub(r"/\*.*?\*/", "", text, flags=re.S)))


def test_the_list_of_libraries_is_complete():
    names = {path.name for path in build.peer_lib().glob("liblttng-ust*.so.?")}
    assert {name.replace("ctl.so.6", "ctl.so.5") for name in names} == set(LIBRARIES)


@pytest.mark.parametrize("name", LIBRARIES)
def test_library_has_the_same_names(name):
    assert f"soname: [{name}]" in build.run("readelf", "-d", build.LIB / name).stdout
    assert (build.LIB / Path(name).stem).resolve() == (build.LIB / name).resolve()


@pytest.mark.parametrize("name", ["liblttng-ust.so.1", "liblttng-ust-common.so.1",
                                  "liblttng-ust-tracepoint.so.1", "liblttng-ust-ctl.so.5",
                                  "liblttng-ust-libc-wrapper.so.1",
                                  "liblttng-ust-python-agent.so.1"])
def test_no_declared_symbol_is_missing(name):
    if not (build.peer_lib() / name).exists():
        pytest.skip("a newer control library is only for the daemons, which bind it as they start")
    declared = words_in_peer_headers() | UNDECLARED
    wanted = {symbol for symbol in exports(build.peer_lib() / name)
              if symbol in declared or PASTED.match(symbol)}
    assert wanted
    assert wanted - exports(build.LIB / name) == set()


def test_the_helpers_for_descriptors_close_what_they_are_asked_to():
    common = ctypes.CDLL(str(build.LIB / "liblttng-ust-common.so.1"))
    calls, limit = [], os.sysconf("SC_OPEN_MAX")

    def noting(count):
        return ctypes.CFUNCTYPE(*[ctypes.c_int] * (count + 1))(lambda *fds: calls.append(fds) or -1)

    assert common.lttng_ust_safe_closefrom_fd(limit - 2, noting(1)) == 0
    assert common.lttng_ust_safe_closefrom_fd(-1, noting(1)) == -1
    assert common.lttng_ust_safe_close_range_fd(3, 9, 4, noting(3)) == -1
    assert calls == [(limit - 2,), (limit - 1,), (3, 9, 4)]


def test_no_header_is_missing():
    wanted = headers(build.peer_include())
    assert len(wanted) > 30
    assert wanted - headers(build.INCLUDE) == set()


@pytest.mark.parametrize("compiler", [("gcc", "-std=gnu99", "-xc"), ("clang++", "-xc++")])
def test_descriptors_have_the_same_layout(compiler):
    """Compares the size of each struct, and the place of each member, as the compilers see it."""
    text = (build.INCLUDE / "lttng/ust-events.h").read_text()
    text += (build.INCLUDE / "lttng/ust-ringbuffer-context.h").read_text()
    facts, declared = [], words_in_peer_headers()
    for name, body in re.findall(r"^(struct \w+) \{(.*?)^\};", text, re.M | re.S):
        if name.endswith("_blob") and name.split()[1] not in declared:
            continue  # they came with LTTng-UST 2.16
        body = re.sub(r"/\*.*?\*/|\)\([^;]*|unsigned int \w+ : 1;", ";", body, flags=re.S)
        facts.append(f"sizeof({name})")
        facts += [f"offsetof({name}, {member})" for member in re.findall(r"(\w+) *[,;]", body)]
    assert len(facts) > 100
    Path("layout.c").write_text(
        "#include <lttng/ust-events.h>\n#include <lttng/ust-ringbuffer-context.h>\n"
        "#include <stdio.h>\nint main(void) {\n"
        + "".join(f'printf("{fact} %zu\\n", {fact});\n' for fact in facts) + "}\n")

    def layout(include):
        build.run(*compiler, f"-I{include}", "layout.c", "-o", "layout")
        return build.run("./layout").stdout.splitlines()

    assert layout(build.INCLUDE) == layout(build.peer_include())
