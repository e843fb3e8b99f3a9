"""The examples in the manual work as printed."""
import re
from pathlib import Path

from tests.support import build
from tests.support.headers import compile_here, recorded


def run_example(names, texts, options=()):
    assert len(names) == len(texts)
    for name, text in zip(names, texts):
        Path(name).write_text(text)
    compile_here("-Wall", "-Werror", names[-1], *build.TRACER_LIBS)
    return recorded("./a.out", options=options)


def test_the_man_page():
    page = (build.ROOT / "doc/man/lttng-ust.3").read_text().replace("\\-", "-")
    assert run_example(["shop-tp.h", "shop.c"], re.findall(r"\.EX\n(.*?)\.EE", page, re.S)) == [
        ("shop:sale", {"item": "tea", "cents": 250})]


def test_the_guide():
    page = (build.ROOT / "doc/instrumenting.md").read_text()
    [(name, fields)] = run_example(["map.h", "map-tp.h", "map.c"],
                                   re.findall(r"```c\n(.*?)```", page, re.S),
                                   options=("--filter", "start.x == 1"))
    assert (name, fields["start"], fields["rest"]) == ("map:route", {"x": 1, "y": 2},
                                                       [{"x": 3, "y": 4}])
