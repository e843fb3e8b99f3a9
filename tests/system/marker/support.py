"""Building programs on the installed marker header, or on the copy that the build makes."""
from pathlib import Path

from tests.support.build import BUILD, INCLUDE, TRACER_LIBS, run

HERE = Path(__file__).parent
COPIED = ("-DCOPIED", f"-I{BUILD}")
LINKED = (f"-I{INCLUDE}", *TRACER_LIBS)
COMPILERS = {"gcc": "-xc", "clang": "-xc", "g++": "-xc++", "clang++": "-xc++"}
EVERY = [
    ("shop:sale", {"item": "tea", "count": 1}), ("shop:empty", {"shelf": 7}),
    ("shop:dump", {"bytes": [0, 1, 254], "end": 2}),
    ("shop:outer_begin", {"id": 1}), ("shop:inner_begin", {}), ("shop:inner_end", {}),
    ("shop:outer_end", {}),
    ("shop:outer_begin", {"id": 2}), ("shop:inner_begin", {}), ("shop:depth", {"value": -6}),
    ("shop:inner_end", {}), ("shop:outer_end", {}),
    ("shop:job_begin", {"name": "pay"}), ("shop:job_end", {}),
    ("shop:job_begin", {"name": "pay"}), ("shop:job_end", {"status": 5}),
    ("shop:order_begin", {"id": 8}), ("shop:order_begin", {"id": 9, "size": 2}),
    ("shop:order_end", {"id": 8, "ok": 1}), ("shop:order_end", {"id": 9, "ok": 0}),
    ("shop:load", {"value": 0.5}), ("shop:total", {"value": 2 ** 64 - 1})]


def _compiling(cc, source):
    """Any further inputs go by their suffixes. A newer Clang warns if there are none."""
    quiet = ["-Wno-unused-command-line-argument"] if cc.startswith("clang") else []
    return cc, COMPILERS[cc], source, "-xnone", *quiet


def every(*flags, cc="gcc", output="every"):
    """Builds every.c, which prints how many of its two counted arguments were evaluated."""
    run(*_compiling(cc, HERE / "every.c"), "-o", output, *flags)
    return Path(output).resolve()


def compile_main(statements, *flags, cc="gcc", before="", **options):
    """Builds ./a.out on the copied header. Returns the compiler's CompletedProcess."""
    Path("main.c").write_text(
        f'#include "lttng-marker.h"\n{before}\nint main(void) {{\n{statements}\nreturn 0; }}\n')
    return run(*_compiling(cc, "main.c"), *COPIED, *flags, env={"LC_ALL": "C"}, **options)


def named(events):
    """(name, fields), without the lengths that a sequence brings."""
    return [(event.name, {name: value for name, value in event.fields.items() if name[0] != "_"})
            for event in events if not event.name.startswith("lttng_ust_")]
