"""Right programs compile in silence, and wrong ones fail with a first error that helps."""
import itertools
from pathlib import Path

import pytest

from tests.support import build
from tests.support.headers import compile_here, write_provider

STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Wundef", "-Wshadow", "-Werror")
STRICTER_C = ("-Wstrict-prototypes", "-Wmissing-prototypes", "-Wmissing-declarations")
DIALECTS = [*itertools.product(("gcc", "clang"), ("c99", "c11", "gnu17", "c2x")),
            *itertools.product(("g++", "clang++"), ("c++11", "c++14", "gnu++17", "c++20"))]

EVERYTHING = """
#include <lttng/tracelog.h>
#include "fields_tp.h"
#include <lttng/tracef.h>
#include "geo_tp.h"
#include "guest_tp.h"
int main(void)
{
    struct point p = {1, 2, "p"};

    lttng_ust_tracepoint(fields, empty);
    tracepoint(fields, constant);
    do_tracepoint(geo, jump, &p);
    lttng_ust_do_tracepoint(geo, deep);
    lttng_ust_tracef("alone");
    tracelog(TRACE_INFO, "alone");
    return tracepoint_enabled(geo, draw) ? 0 : 1;
}
"""
CREATE = ("-DLTTNG_UST_TRACEPOINT_DEFINE", "-DLTTNG_UST_TRACEPOINT_CREATE_PROBES")


def dialect(cc, standard):
    return (f"-std={standard}", "-xc++") if "++" in cc else (f"-std={standard}", *STRICTER_C)


@pytest.mark.parametrize("cc, standard", DIALECTS)
def test_no_diagnostic(cc, standard):
    Path("all.c").write_text(EVERYTHING)
    level = "-O2" if standard in ("c99", "c++11") else "-O0"
    for flags in (CREATE, ("-D_LGPL_SOURCE",)):
        result = compile_here(*dialect(cc, standard), *STRICT, level, *flags, "-c", "all.c", cc=cc)
        assert not result.stderr


@pytest.mark.parametrize("cc, standard", [("gcc", "c99"), ("clang++", "c++11")])
def test_a_provider_may_be_empty(cc, standard):
    write_provider("")
    assert not compile_here(*dialect(cc, standard), *STRICT, "-c", "app.c", cc=cc).stderr


def test_every_header_of_the_peer_exists():
    names = {path.relative_to(build.peer_include()) for path in build.peer_include().rglob("*.h")}
    assert len(names) > 30
    assert not [name for name in names if not (build.INCLUDE / name).exists()]


@pytest.mark.parametrize("cc", ["gcc", "g++"])
@pytest.mark.parametrize("backwards", [False, True])
def test_headers_come_in_any_order(cc, backwards):
    names = sorted((path.name for path in (build.INCLUDE / "lttng").glob("*.h")), reverse=backwards)
    Path("all.c").write_text("".join(f"#include <lttng/{name}>\n" for name in names))
    assert not compile_here("-Wall", "-Wextra", "-Wundef", "-fsyntax-only", "all.c", cc=cc).stderr


def test_a_provider_may_be_wrapped_in_extern_c():
    Path("wrapped.cpp").write_text('extern "C" {\n#include "geo_tp.h"\n}\n')
    assert not compile_here(*STRICT, *CREATE, "-c", "wrapped.cpp", cc="g++").stderr


def test_version_1_of_the_api_leaves_the_short_names_free():
    Path("names.c").write_text("""
        #include <lttng/tracef.h>
        #include <lttng/tracelog.h>
        #include "fields_tp.h"
        #if defined(tracepoint) || defined(tracef) || defined(tracelog) || defined(ctf_string) || \\
            defined(TP_ARGS) || defined(TRACE_INFO) || defined(TRACEPOINT_EVENT)
        #error short names
        #endif
        """)
    compile_here("-DLTTNG_UST_COMPAT_API_VERSION=1", *CREATE, "-fsyntax-only", "names.c")
    assert "short names" in compile_here("-fsyntax-only", "names.c", check=False).stderr


def test_sdt_integration_adds_a_note_for_each_call():
    Path("all.c").write_text(EVERYTHING)
    compile_here("-DLTTNG_UST_HAVE_SDT_INTEGRATION", "-c", "all.c")
    notes = build.run("readelf", "-n", "all.o").stdout
    assert notes.count("NT_STAPSDT") == 4 and "Name: constant" in notes


def event(fields, arguments="int, n"):
    return f"TRACEPOINT_EVENT(app, send, TP_ARGS({arguments}), TP_FIELDS({fields}))"


POINT = """TRACEPOINT_STRUCT(app, point, TP_ARGS(const struct point *, p),
                             TP_FIELDS(ctf_integer(int, x, p->x)))"""
WRONG = {
    "duplicate": (event('ctf_integer(int, size, n) ctf_string(size, "")'),
                  "duplicate_field_name___size"),
    "duplicate member": ("TRACEPOINT_STRUCT(app, s, TP_ARGS(), "
                         "TP_FIELDS(ctf_integer(int, x, 1) ctf_integer(int, x, 2)))",
                         "duplicate_field_name___x"),
    "double as integer": (event("ctf_integer(double, ratio, n)"),
                          "field ratio: double is not an integer type"),
    "too wide": (event("ctf_integer(__int128, big, n)"), "field big: __int128 is not an integer"),
    "integer as float": (event("ctf_float(int, ratio, n)"), "field ratio: int is neither float"),
    "array of doubles": (event("ctf_array(double, all, &n, 1)"), "field all: the element type"),
    "length as double": (event("ctf_sequence(int, all, &n, double, 1)"), "field all: the length"),
    "missing comma": (event("", "int, n, char *text"), "app:send: each argument needs a type"),
    "no comma": (event("", "int n"), "app:send: each argument needs a type"),
    "21 arguments": (event("", ", ".join(f"int, a{i}" for i in range(21))),
                     "app:send: more than 20 arguments"),
    "long name": (event("").replace("send", "e" * 252), "longer than 255 characters"),
    "other provider": (event("").replace("app", "ap"), "differs_from_TRACEPOINT_PROVIDER___ap"),
    "unknown enum": (event("ctf_enum(app, colour, int, c, n)"), "enum___app___colour"),
    "unknown struct": (event("ctf_struct(app, pont, at, n)"), "struct___app___pont"),
    "pointer to another type": (POINT + event("ctf_struct(app, point, at, &n)"), "point"),
    "integer for a pointer": (POINT + event("ctf_struct(app, point, at, n)"), "point"),
    "wrong elements": (POINT + event("ctf_struct_array(app, point, at, &n, 1)"), "point"),
    "too few arguments": (POINT + event("ctf_struct(app, point, at)"), "point|too few arguments"),
}


@pytest.mark.parametrize("cc, standard", [("gcc", "c99"), ("clang", "gnu17"), ("g++", "c++17")])
@pytest.mark.parametrize("mistake", WRONG)
def test_the_first_error_names_the_mistake(mistake, cc, standard):
    """Even from a system folder, where compilers keep quiet about what they would only warn of."""
    declarations, expected = WRONG[mistake]
    write_provider(declarations, before="struct point { int x; };")
    result = compile_here(*dialect(cc, standard), "-isystem", build.INCLUDE, "-fsyntax-only",
                          "app.c", cc=cc, check=False)
    assert result.returncode
    first = next(line for line in result.stderr.splitlines() if "error: " in line)
    assert any(words in first.split("error: ")[1] for words in expected.split("|")), first


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_a_struct_takes_arguments_that_convert(cc):
    write_provider("""
        TRACEPOINT_STRUCT(app, s,
            TP_ARGS(const char *, text, const void *, any, struct opaque *, handle, long, n,
                    const struct point, at, const int *, none), TP_FIELDS())""" + event(
        'ctf_struct(app, s, s, p->name, p, handle, p->bits, *p, NULL)',
        "struct point *, p, struct opaque *, handle"),
        before="struct opaque; struct point { char name[4]; unsigned bits : 3; };")
    assert not compile_here(*STRICT, "-c", "app.c", cc=cc).stderr


def test_in_c_an_instance_takes_the_arguments_of_its_class():
    write_provider("TRACEPOINT_EVENT_CLASS(app, base, TP_ARGS(int, n), TP_FIELDS())"
                   "TRACEPOINT_EVENT_INSTANCE(app, base, send, TP_ARGS(long, n))")
    assert ("error: conflicting types for 'lttng_ust_arguments_of_class___app___base'"
            in compile_here("-fsyntax-only", "app.c", check=False).stderr)


@pytest.mark.parametrize("cc, standard", [("gcc", "c99"), ("clang++", "c++11")])
def test_compiled_out_tracepoints_need_no_library_and_are_still_checked(cc, standard):
    Path("all.c").write_text(EVERYTHING)
    flags = (*dialect(cc, standard), *STRICT, *CREATE, "-DLTTNG_UST_DISABLE", "all.c")
    compile_here(*flags, "-s", cc=cc)
    assert b"lttng" not in Path("a.out").read_bytes()
    assert build.run("./a.out", check=False).returncode == 1
    for right, wrong in [("jump, &p", "jump, 1.5"), ("geo, draw", "geo, drew"),
                         ('tracef("alone"', 'tracef("%d"')]:
        Path("all.c").write_text(EVERYTHING.replace(right, wrong))
        assert compile_here(*flags, "-fsyntax-only", cc=cc, check=False).returncode


@pytest.mark.parametrize("header, used", [
    ("ust-events.h", "PTHREAD_MUTEX_NORMAL + EEXIST + true + sizeof(struct urcu_ref)"),
    ("tracepoint.h", "uatomic_read(&n) + CMM_LOAD_SHARED(n)"), ("ust-tracer.h", "caa_likely(n)"),
    ("ust-ringbuffer-context.h", 'strlen("") + CAA_CACHE_LINE_SIZE + EINVAL'),
    ("ust-ctl.h", "sizeof(struct cds_list_head)"), ("urcu/pointer.h", "uatomic_read(&n)")])
def test_a_header_brings_along_what_the_peers_does(header, used):
    Path("own.c").write_text(f"#include <lttng/{header}>\nlong f(long n) {{ return {used}; }}\n")
    for include in (build.peer_include(), build.INCLUDE):
        compile_here("-Wall", "-Werror", "-c", "own.c", include=include)


def test_a_site_has_the_peers_type():
    Path("own.c").write_text("""#include "link_tp.h"
        struct lttng_ust_tracepoint own = {sizeof(own), "a", "b", 0, NULL, NULL, ""};
        struct lttng_ust_tracepoint *made = &lttng_ust_tracepoint_link___step;""")
    for include in (build.peer_include(), build.INCLUDE):
        compile_here("-Wall", "-Wextra", "-Werror", CREATE[0], "-c", "own.c", include=include)
