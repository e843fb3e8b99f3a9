"""The header that projects copy: harmless without the tracer, and recorded wherever that is."""
import re
import shutil
from pathlib import Path

import pytest

from tests.support import trace
from tests.support.build import BUILD, INCLUDE, LIB, peer_include, peer_lib, run
from tests.support.headers import write_provider
from tests.system.marker.support import (COMPILERS, COPIED, EVERY, HERE, LINKED, compile_main,
                                         every, named)

TRACER = LIB / "liblttng-ust.so.1"
NOT_TOLD = ("env", "-u", "LTTNG_UST_MARKER_TRACER")
GCC = ("-Wall -Wextra -Wpedantic -Wundef -Wshadow -Wconversion -Wsign-conversion -Wcast-qual "
       "-Wformat=2 -Wvla -Wredundant-decls -Wmissing-declarations -Wdouble-promotion").split()
STRICT = {"gcc": (*GCC, "-std=c99", "-Wdeclaration-after-statement", "-Wc++-compat"),
          "g++": (*GCC, "-std=c++11", "-Wold-style-cast", "-Wuseless-cast", "-Weffc++",
                  "-Wzero-as-null-pointer-constant"),
          "clang": ("-Weverything", "-std=c99"),
          "clang++": ("-Weverything", "-Wno-c++98-compat-pedantic", "-std=c++20")}


def recorded(*command, options=()):
    shutil.rmtree("trace", ignore_errors=True)
    return named(trace.read(trace.record(*command, options=options)[0]))


def guest(*flags, name="guest"):
    run("gcc", "-shared", "-fPIC", *COPIED, HERE / "guest.c", "-o", f"lib{name}.so", *flags)
    return Path(f"lib{name}.so").resolve()


def host(*flags):
    run("gcc", *COPIED, HERE / "late.c", "-o", "late", *flags)
    return "./late"


@pytest.mark.parametrize("cc", COMPILERS)
def test_it_builds_in_silence_runs_alone_and_is_recorded(cc):
    shutil.copy(BUILD / "lttng-marker.h", ".")
    every("-DCOPIED", "-I.", "-O2", "-Werror", *STRICT[cc], cc=cc)
    assert run("./every").stdout == "0\n"
    assert recorded("./every") == EVERY


@pytest.mark.parametrize("cc", COMPILERS)
def test_compiled_out_it_leaves_nothing(cc):
    binary = every(f"-I{INCLUDE}", "-DLTTNG_UST_DISABLE", "-s", cc=cc)
    assert not re.search(b"lttng|shop", binary.read_bytes())
    every(*COPIED, "-DLTTNG_UST_DISABLE", "-Werror", *STRICT[cc], cc=cc)
    assert run(binary).stdout == "0\n"
    warned = compile_main('lttng_ust_span(a, b, "%d", 1.0);', "-DLTTNG_UST_DISABLE", "-Wall", cc=cc)
    assert "-Wformat" in warned.stderr


def test_alone_it_makes_no_system_call():
    def calls(*flags):
        log = run("strace", every(*COPIED, *flags)).stderr
        return re.findall(r"^\w+", log, re.M)

    assert calls() == calls("-DLTTNG_UST_DISABLE")


@pytest.mark.parametrize("flags", ["-static", "-static-pie"])
def test_a_static_program_is_left_alone(flags):
    assert not run("gcc", *COPIED, flags, HERE / "every.c").stderr
    result = run("strace", "./a.out", env={"LTTNG_UST_MARKER_TRACER": str(TRACER)})
    assert result.stdout == "0\n" and "lttng" not in result.stderr


@pytest.mark.parametrize("target", ["x86_64-apple-darwin", "x86_64-pc-windows-msvc", "wasm32",
                                    "x86_64-unknown-freebsd", "i686-linux-gnu"])
def test_other_systems_get_nothing(target):
    Path("stdio.h").write_text("int printf(const char *, ...);\n")
    for language in ("-xc", "-xc++"):
        code = run("clang", language, "-target", target, "-nostdinc", "-I.", *COPIED, "-Wall",
                   "-Werror", "-Wno-stdlibcxx-not-found", "-S", "-o-", HERE / "every.c").stdout
        assert "main" in code and "shop" not in code


@pytest.mark.parametrize("cc, flags", [
    ("gcc", "-no-pie -fno-pie -Wl,--gc-sections -s"), ("g++", "-O2 -flto -fvisibility=hidden"),
    ("gcc", "-fuse-ld=gold -Wl,--gc-sections"), ("gcc", "-fsanitize=address,undefined"),
    ("clang", "-O2 -flto=thin -fuse-ld=lld -Wl,--gc-sections")])
def test_however_it_is_built(cc, flags):
    assert recorded(every(*COPIED, *flags.split(), cc=cc)) == EVERY


def test_the_installed_header_keeps_the_tracer_linked_even_after_the_copy():
    binary = every("-include", BUILD / "lttng-marker.h", "-fuse-ld=lld", "-ffunction-sections",
                   "-Wl,--as-needed,--gc-sections", *LINKED)
    assert recorded(*NOT_TOLD, binary) == EVERY


@pytest.mark.parametrize("flags", [(), ("-no-pie", "-fno-pie")])
def test_a_preloaded_tracer_finds_the_program_and_later_libraries(flags):
    assert recorded(*NOT_TOLD, f"LD_PRELOAD={TRACER}", host(*flags), guest()) == [
        ("host:step", {"n": 1}), ("guest:step", {"n": 1})]


@pytest.mark.parametrize("edited", [False, True])
def test_a_tracer_that_comes_late_finds_what_came_before_it_and_after(edited):
    Path("name.map").write_text("{ global: run; local: *; };")
    early, later, program = guest("-Wl,--version-script=name.map"), guest(name="later"), host()
    if edited:
        run("patchelf", "--add-rpath", "/a/long/path" * 20, early, program)
    assert recorded(*NOT_TOLD, program, early, TRACER, later, early) == [
        ("host:step", {"n": 2}), ("host:step", {"n": 3}), ("guest:step", {"n": 3}),
        ("host:step", {"n": 4}), ("guest:step", {"n": 4})]


def test_a_variable_that_names_no_tracer_changes_nothing():
    compile_main('lttng_ust_marker(a, b, ""); if (errno || dlerror()) return 1;',
                 before="#include <dlfcn.h>\n#include <errno.h>")
    result = run("./a.out", env={"LTTNG_UST_MARKER_TRACER": "/nowhere.so"})
    assert not result.stdout + result.stderr


def test_the_session_daemon_records_it(sessiond):
    path = sessiond.start_session("shop:*")
    sessiond.run(every(*COPIED), env={"LTTNG_UST_MARKER_TRACER": TRACER})
    sessiond.lttng("destroy")
    assert named(trace.read(path)) == EVERY


@pytest.mark.parametrize("sessiond", ["peer"], indirect=True)
def test_a_host_on_lttng_ust_keeps_its_events(sessiond):
    write_provider("TRACEPOINT_EVENT(app, own, TP_ARGS(), TP_FIELDS())")
    with open("app.c", "a") as source:
        source.write('#include "lttng-marker.h"\nvoid run(int);\n'
                     'int main(void) { run(1); tracepoint(app, own); trace_mark(app, mark, ""); }')
    run("gcc", "app.c", "-I.", *COPIED, f"-I{peer_include()}", guest(), f"-L{peer_lib()}",
        f"-Wl,-rpath-link,{peer_lib()}", "-llttng-ust", "-llttng-ust-common")
    path = sessiond.start_session("app:*", "guest:*")
    for variables in ({}, {"LTTNG_UST_MARKER_TRACER": TRACER}):
        assert not sessiond.run("./a.out", env=variables).stderr
    sessiond.lttng("destroy")
    assert named(trace.read(path)) == 2 * [("app:own", {})]
    assert [name for name, _ in recorded("./a.out")] == ["guest:step", "app:own", "app:mark"]
