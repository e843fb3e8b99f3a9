"""Shorthands for the tests of the public headers."""
from pathlib import Path

from tests.support import build, trace

HERE = build.ROOT / "tests/system/headers"


def compile_here(*words, cc="gcc", include=build.INCLUDE, **options):
    """Runs the compiler in the test's folder. A source's name may be that of one in this folder."""
    words = [HERE / word if str(word).endswith((".c", ".cpp")) and (HERE / word).exists() else word
             for word in words]
    return build.run(cc, f"-I{include}", f"-I{HERE}", "-I.", *words, env={"LC_ALL": "C"}, **options)


def recorded(*command, options=(), output="trace", **run_options):
    """The program's own events, as (name, fields)."""
    path, _ = trace.record(*command, options=options, output=output, **run_options)
    return own_events(path)


def own_events(path):
    return [(event.name, event.fields) for event in trace.read(path)
            if not event.name.startswith(("lttng_ust_statedump:", "lttng_ust_lib:"))]


def write_provider(declarations, name="app", before=""):
    """Writes NAME.h, and NAME.c, which creates the probes."""
    Path(f"{name}.h").write_text(f"""\
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER {name}
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "./{name}.h"
#if !defined({name}_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define {name}_H
#include <lttng/tracepoint.h>
{declarations}
#endif
#include <lttng/tracepoint-event.h>
""")
    Path(f"{name}.c").write_text(f"""\
{before}
#define LTTNG_UST_TRACEPOINT_DEFINE
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#include "{name}.h"
""")


def build_program(declarations, statements, *flags, output="app", before=""):
    """Builds a program of one provider, `app`, and a main() with those statements."""
    write_provider(declarations, before=before)
    with open("app.c", "a") as source:
        source.write(f"int main(void) {{ {statements} return 0; }}\n")
    compile_here("-O2", "app.c", "-o", output, *flags, *build.TRACER_LIBS)
    return f"./{output}"
