"""Probes by what debug information and symbols say."""
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support import build
from tests.support.probe import probed, x86_64_only
from tests.support.reading import cli

pytestmark = x86_64_only
BUILDS = [("gcc", "-O0"), ("gcc", "-O2"), ("gcc", "-O1 -gdwarf-3 -gz"), ("clang", "-O0"),
          ("clang", "-O2")]


def c_program(cc="gcc", flags="-O2"):
    return build.program("tests/system/debug/arguments.c", cc=cc, flags=flags.split(), libs=())


def cxx_program(cc="g++", flags="-O2"):
    return build.program("tests/system/debug/shop.cpp", cc=cc, libs=(),
                         flags=["-std=c++17", *flags.split()])


def fields(recording, name):
    return [event.fields for event in recording.named(name)]


@pytest.mark.parametrize("cc,flags", BUILDS)
def test_arguments_results_and_members(cc, flags):
    got = probed(c_program(cc, flags), probes=[
        "scalars(...)@both", "by_value(..., large.items[3])@both", "returns_large(...)",
        "send_bytes(bytes[count], u8 low=count)@both", "changed(count)",
        "serve(order->user->name, order->user->initials, order->user->level, order->user->debt, "
        "order->price, second = order->others[1].name, first=*order->user->name, "
        "order->next->id)@both"])
    assert fields(got, "scalars_entry") == [dict(
        tiny=-5, port=65000, flag=1, colour=-1, ratio=1.5, mean=2.25, text="text", pointer=0x1234,
        seventh=-7, eighth=4000000000)]
    assert got.values("scalars_return") == [3.0]
    assert fields(got, "by_value_entry") == [dict(point_x=1.5, point_y=2.5, point_z=-3, last=77,
                                                  large_items_3=33)]
    assert fields(got, "by_value_return") == [dict(retval_x=1.5, retval_y=2.5, retval_z=-2)]
    assert "left out of by_value: large" in got.stderr and "by_value: wide" in got.stderr
    assert fields(got, "returns_large_entry") == [{"seed": 11}]
    assert fields(got, "send_bytes_entry") == [dict(bytes="", low=255), dict(bytes="abc", low=3)]
    assert fields(got, "send_bytes_return") == [{}, {}]
    assert fields(got, "changed_entry") == [{"count": 3}]
    good, broken, null = fields(got, "serve_entry")
    assert list(good.values()) == ["Ada", "AL", 5, -3, 9.5, "Bob", ord("A"), 0]
    assert list(good)[0] == "order_user_name"
    assert broken["order_user_name"] == null["order_user_name"] == "(unreadable)"
    assert broken["second"] == "(null)"
    assert got.values("serve_return") == ["served", "(null)", "served"]


@pytest.mark.parametrize("cc,flags", [("g++", "-O0"), ("g++", "-O2"),
                                      ("clang++", "-O2 -fstandalone-debug")])
def test_cxx_classes_templates_and_methods(cc, flags):
    got = probed(cxx_program(cc, flags), probes=[
        "shop::greet(...)@both", "shop::Box::pack(...)",
        "shop::Cart::put(int) const (count, this->price)"])
    assert fields(got, "shop::greet_entry") == [dict(
        counted_first=10, counted_second=20, name="hello", view=" world", number=30)]
    assert got.values("shop::greet_return") == ["hello world"]
    assert fields(got, "shop::Box<int>::pack<double>_entry")[0]["left"] == 1
    assert fields(got, "shop::Box<double>::pack<int>_entry") == [{"left": 1.5, "right": 1}]
    assert got.values("shop::Cart::put_entry", "count") == [8]


def test_an_unnamed_namespace_need_not_be_written():
    cli("record", "-o", "trace", "--probe", "shop::unnamed(...)", cxx_program(flags="-O0"))
    assert re.search(r"namespace\)::unnamed_entry.*count=1", cli("view", "trace").stdout)


def test_members_of_bases_strings_and_smart_pointers():
    got = probed(cxx_program(flags="-O0"),
                 probes=["shop::Cart::put(this->price, this->owner, this->top->price)"])
    assert fields(got, "shop::Cart::put_entry") == [
        dict(this_price=5, this_owner="Ada", this_top_price=6)] * 2


@pytest.mark.parametrize("spec,expected", [
    ("add(double)", [{"arg1": 4.5}]),
    ("add(int)(...)", [{"count": 1}]),
    ("add(int, int)()", [{}]),
    ("add(int)", [{"arg1": 1}, {"arg1": 2}]),
    ("add(const char*)", [{"name": "five"}]),
    ("add( char const * )(str text)", [{"text": "five"}]),
    ("add(const std::vector<std::string>&)()", [{}]),
    ("add()", [{}] * 5),
    ("Cart::put(int)(count)", [{"count": 7}]),
])
def test_an_overload_is_chosen_by_its_signature(spec, expected):
    got = probed(cxx_program(flags="-O0"), probes=[f"shop::{spec}"])
    assert [event.fields for event in got.events] == expected
    assert ("also covers" in got.stderr) == (spec == "add(int)")


def test_what_list_shows_of_overloads_chooses_each():
    program = cxx_program(flags="-O0")
    rows = [json.loads(line) for line in
            cli("list", "--json", "-e", "shop::add", program).stdout.splitlines()]
    assert len(rows) == 5 and "(const char *name)" in [row["signature"] for row in rows]
    for row in rows:
        assert len(probed(program, probes=[row["probe"]], output=row["symbol"]).events) == 1


def test_list_shows_signatures_and_inlining():
    text = cli("list", c_program()).stdout
    assert re.search(r"serve +\(struct order \*order, int tries\) -> const char \*\n", text)
    assert re.search(r"send_bytes +\(const void \*bytes, long int count, \.\.\.\)\n", text)
    assert re.search(r"sometimes +\(int n\)  \[also inlined\]\n", text)
    assert re.search(r"\n  changed ", text) and "isra" not in text
    assert re.search(r"Only inlined.*:\n  everywhere\n", text)


def test_mistakes_are_explained_and_the_calls_still_count():
    got = probed(c_program(), probes=["serve(order->usr, trys, tries->x, tries)", "everywhere",
                                      "sometimes(...)", "changed(int n)"])
    assert fields(got, "serve_entry") == [{"tries": 2}, {"tries": 0}, {"tries": 1}]
    for words in ["did you mean 'user'?", "the function has order, tries", "has no members",
                  "every call of this function was inlined", "sometimes was also inlined",
                  "only clones"]:
        assert words in got.stderr
    got = probed(cxx_program(flags="-O0"), probes=["shop::add(long *)"], output="other")
    assert "no overload has this signature" in got.stderr and "shop::add(double)" in got.stderr


def test_a_length_needs_no_debug_information():
    got = probed(c_program(flags="-g0"), probes=["send_bytes(str bytes[count], long count)",
                                                 "scalars(float ratio)", "serve(...)"])
    assert got.values("send_bytes_entry", "bytes") == ["", "abc"]
    assert got.values("scalars_entry", "ratio") == [1.5]
    assert fields(got, "serve_entry") == [{}] * 3 and "no debug information" in got.stderr


@pytest.mark.parametrize("flags,folder", [("-O0", "."), ("-O0 -Wl,--build-id=none", ".debug")])
def test_a_stripped_program_by_its_debug_link_or_by_address(flags, folder):
    shutil.copy(c_program(flags=flags), "app")
    address = int(re.search(r"(\w+) t changed", build.run("nm", "app").stdout)[1], 16)
    debug = Path(folder, "app.debug")
    os.makedirs(folder, exist_ok=True)
    build.run("objcopy", "--only-keep-debug", "app", debug)
    build.run("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", "app")
    assert fields(probed("./app", probes=["changed(order->id)"]), "changed_entry") == [
        {"order_id": 42}]
    build.run("objcopy", "--only-keep-debug", c_program(), debug)
    got = probed("./app", output="stale", probes=[
        "serve", f"./app:{address:#x}(int constant)@both", f"./app:{address + 1:#x}"])
    assert got.counts == {f"{address:#x}_entry": 1, f"{address:#x}_return": 1}
    assert got.values(f"{address:#x}_entry", "constant") == [9]
    assert "no function is known to start" in got.stderr


def test_libc_by_its_build_id():
    got = probed("/bin/echo", "hello", probes=["libc.so.6:_int_malloc(bytes)",
                                               "libc.so.6:write(fd, buf[nbytes])@both"])
    assert got.counts["_int_malloc_entry"] > 0
    assert {"fd": 1, "buf": "hello\n"} in fields(got, "write_entry")
    assert 6 in got.values("write_return")


def test_a_debug_package_adds_nothing_to_probes_that_are_not_meant_for_it():
    Path("app.c").write_text("void _int_free(void) {}\nvoid *malloc(unsigned long), free(void *);\n"
                             "int main(void) { _int_free(); free(malloc(1 << 20)); }")
    build.run("gcc", "-fno-builtin", "app.c", "-o", "app")
    got = probed("./app", probes=["_int_free", "sysmall*", "_int_malloc"])
    assert got.counts["_int_free_entry"] == 1 and "sysmalloc_entry" not in got.counts
    assert got.counts["_int_malloc_entry"] > 0
