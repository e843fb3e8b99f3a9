"""No arrangement, linker or order loses a tracepoint."""
import os
import re

import pytest

from tests.support import build, trace
from tests.support.headers import build_program, compile_here, recorded

DEFINE = "-DLTTNG_UST_TRACEPOINT_DEFINE"
DYNAMIC = "-DLTTNG_UST_TRACEPOINT_PROBE_DYNAMIC_LINKAGE"
SHARED = ("-shared", "-fPIC")
LOCAL = ("-L.", "-Wl,-rpath,$ORIGIN", f"-Wl,-rpath-link,{build.LIB}")
GC = ("-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections")
LIFE = ["constructor", "main", "destructor"]


def steps(*command, **options):
    return [fields["where"] for _, fields in recorded(*command, **options)]


def provider_library(*flags):
    compile_here(*SHARED, *flags, "link_tp.c", "-o", "libtp.so", *build.TRACER_LIBS)
    return os.path.abspath("libtp.so")


@pytest.mark.parametrize("linker", ["bfd", "gold", "lld"])
@pytest.mark.parametrize("cc, flags", [
    ("gcc", ("-O0", "-no-pie")), ("gcc", ("-O3", *GC, "-Wl,--as-needed", "-s")),
    ("clang", ("-Os", *GC, "-fvisibility=hidden")), ("g++", ("-O2", *GC))])
def test_linkers_and_levels(linker, cc, flags):
    compile_here(*flags, "-c", DEFINE, "link_hooks.c", cc=cc)
    compile_here(f"-fuse-ld={linker}", *flags, "link_hooks.o", "link_main.c", "link_tp.c",
                 *build.TRACER_LIBS, cc=cc)
    assert steps("./a.out") == LIFE


@pytest.mark.parametrize("cc, flags", [
    ("gcc", ("-flto", "-flto-partition=max")), ("g++", ("-flto", "-fuse-ld=gold")),
    ("clang", ("-flto", "-fuse-ld=lld")), ("clang", ("-flto=thin", "-fuse-ld=lld"))])
def test_link_time_optimisation(cc, flags):
    compile_here("-O2", *flags, *GC, DEFINE, "link_hooks.c", "link_main.c", "link_tp.c",
                 *build.TRACER_LIBS, cc=cc)
    assert steps("./a.out") == LIFE


@pytest.mark.parametrize("in_program, in_archive", [([DEFINE], []), ([], [DEFINE])])
def test_provider_in_an_archive(in_program, in_archive):
    compile_here("-c", *in_archive, "link_tp.c")
    build.run("ar", "rc", "libtp.a", "link_tp.o")
    compile_here(*in_program, "link_main.c", "link_hooks.c", "libtp.a", *build.TRACER_LIBS)
    assert steps("./a.out") == LIFE


@pytest.mark.parametrize("order", [("-lhooks", "-ltp"), ("-ltp", "-lhooks")])
@pytest.mark.parametrize("sites", ["program", "hooks", "provider"])
def test_constructors_in_shared_objects(sites, order):
    def define_in(place):
        return [DEFINE] if place == sites else []

    provider_library(*define_in("provider"))
    compile_here(*SHARED, *define_in("hooks"), "link_hooks.c", "-o", "libhooks.so")
    compile_here(*define_in("program"), "link_main.c", *LOCAL, "-Wl,--no-as-needed", *order)
    assert steps("./a.out") == LIFE


def test_a_shared_object_calls_a_provider_in_the_program():
    compile_here(*SHARED, "link_hooks.c", "-o", "libhooks.so")
    compile_here(DEFINE, *GC, "link_main.c", "link_tp.c", *LOCAL, "-Wl,--no-as-needed",
                 *build.TRACER_LIBS, "-lhooks")
    assert steps("./a.out") == LIFE


def test_dynamic_linkage_needs_no_tracer():
    compile_here(DEFINE, DYNAMIC, "link_main.c", "link_hooks.c")
    assert "lttng" not in build.run("readelf", "-d", "a.out").stdout
    result = build.run("./a.out")
    assert not result.stdout + result.stderr


def test_preloaded_provider():
    compile_here(*SHARED, DEFINE, DYNAMIC, "link_hooks.c", "-o", "libhooks.so")
    compile_here("link_main.c", *LOCAL, "-lhooks")
    assert steps("env", f"LD_PRELOAD={provider_library()}", "./a.out") == LIFE


def test_provider_opened_and_closed():
    compile_here(DEFINE, DYNAMIC, "link_main.c")
    assert steps("./a.out", provider_library()) == ["loaded", "loaded"]


def test_a_missing_provider_is_a_link_error():
    result = compile_here(DEFINE, "link_main.c", *build.TRACER_LIBS, check=False)
    assert "lttng_ust_tracepoint_provider_link" in result.stderr


def test_hidden_definitions_are_not_exported():
    def exported(*flags):
        symbols = build.run("readelf", "-W", "--dyn-syms", provider_library(DEFINE, *flags)).stdout
        return sorted(re.findall(r"DEFAULT +\d+ (\w*lttng\w*)", symbols))

    assert exported() == ["lttng_ust_tracepoint_link___step", "lttng_ust_tracepoint_provider_link"]
    assert not exported("-DLTTNG_UST_TRACEPOINT_HIDDEN_DEFINITION",
                        "-DLTTNG_UST_TRACEPOINT_PROVIDER_HIDDEN_DEFINITION")


@pytest.mark.parametrize("on_peer", ["link_main.c", "link_tp.c"])
@pytest.mark.parametrize("sites", ["link_main.c", "link_tp.c"])
def test_objects_built_on_either_headers_link_together(sites, on_peer):
    for source in ("link_main.c", "link_tp.c"):
        compile_here("-c", source, *([DEFINE] if source == sites else []),
                     include=build.peer_include() if source == on_peer else build.INCLUDE)
    compile_here("link_main.o", "link_tp.o", *build.TRACER_LIBS)
    assert steps("./a.out") == ["main"]


SECOND_PROBE = """lttng_ust_tracepoint_provider_register("app", "e", (void (*)(void))ignore, NULL,
                                                         "void *, from");"""


@pytest.mark.parametrize("setup", ["", SECOND_PROBE], ids=["direct", "dispatched"])
@pytest.mark.parametrize("flags", [(), ("-DTP_IP_PARAM=from",)], ids=["caller", "chosen"])
def test_the_ip_context(setup, flags):
    program = build_program(
        "TRACEPOINT_EVENT(app, e, TP_ARGS(void *, from), TP_FIELDS())",
        setup + "tracepoint(app, e, (void *)0x1234);", "-g", "-no-pie", *flags,
        "-llttng-ust-tracepoint", before="void ignore(void *data, void *from) {}")
    path, _ = trace.record(program, options=("-c", "ip"))
    [event] = trace.read(path, "app:")
    if flags:
        assert event.context["ip"] == 0x1234
    else:
        assert "main\n" in build.run("addr2line", "-fie", program, hex(event.context["ip"])).stdout
