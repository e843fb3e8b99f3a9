"""lttng-gen-tp."""
from pathlib import Path

import pytest

from tests.support import build
from tests.support.headers import compile_here, recorded

TOOL = build.ROOT / "tools/lttng-gen-tp"
TEMPLATE = """\
# A comment, as in a script.
#include <stdint.h>
#define TWICE(n) (2 * (n))
/* TRACEPOINT_EVENT(retired, old, TP_ARGS(), TP_FIELDS()) */
TRACEPOINT_EVENT(
    shop, // the provider
    sale, TP_ARGS(int, n), TP_FIELDS(ctf_integer(int, n, TWICE(n)) ctf_string(at, "http://a")))
"""


@pytest.mark.parametrize("options, header", [
    ((), "shop"), (("-o", "other.o"), "other"),
    (("-o", "other.h", "--output=shop.c", "-o", "other.o"), "other")])
def test_a_template_becomes_a_provider(options, header):
    Path("shop.tp").write_text(TEMPLATE)
    build.run(TOOL, *options, "shop.tp", env={"CFLAGS": "-Wall -Werror"})
    Path("main.c").write_text(f'#include "{header}.h"\n'
                              "int main(void) { tracepoint(shop, sale, 4); }")
    compile_here("main.c", f"{header}.o", *build.TRACER_LIBS)
    assert recorded("./a.out") == [("shop:sale", {"n": 8, "at": "http://a"})]


def test_only_the_named_output_is_written():
    Path("shop.tp").write_text(TEMPLATE)
    build.run(TOOL, "-o", "shop.h", "shop.tp")
    assert sorted(path.name for path in Path().iterdir()) == ["shop.h", "shop.tp"]


@pytest.mark.parametrize("template, arguments, message", [
    (TEMPLATE, ["absent.tp"], "absent.tp: no such file"),
    (TEMPLATE, ["-o", "shop.txt", "shop.tp"], "must end in .h, .c or .o"),
    ("/* nothing */", ["shop.tp"], "declares no event"),
    (TEMPLATE + "TRACEPOINT_EVENT(bank, loan, TP_ARGS(), TP_FIELDS())", ["shop.tp"], "bank, shop"),
    (TEMPLATE.replace("(int, n,", "(double, n,"), ["shop.tp"], "shop.c did not compile")])
def test_mistakes_are_named(template, arguments, message):
    Path("shop.tp").write_text(template)
    result = build.run(TOOL, *arguments, check=False)
    assert result.returncode == 1 and message in result.stderr
