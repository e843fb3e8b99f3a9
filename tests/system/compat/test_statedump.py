"""The state dump, judged by binutils and by babeltrace2's debug-info filter."""
import os
import random
import re
import shutil
import zlib
from pathlib import Path

import pytest

from tests.support import build, trace
from tests.support.compat import HERE, calls, library, prebuilt

DUMP = ("-e", "lttng_ust_statedump:*")


def dump(*command, **options):
    return trace.read(trace.record(*command, options=DUMP, **options)[0])


def kinds(events):
    return [event.name.split(":")[1] for event in events]


def about(events, path):
    """The fields of each event that describes the object, by the event's kind."""
    base, = (e["baddr"] for e in events if e.fields.get("path") == os.path.realpath(path))
    return {e.name.split(":")[1]: e.fields for e in events if e.fields.get("baddr") == base}


def resolved(*command, options=()):
    """What babeltrace2 prints for a trace that has all it needs to resolve addresses."""
    path, _ = trace.record(*command, options=(
        *DUMP, "-e", "lttng_ust_lib:*", "-c", "ip,vpid", *options))
    return build.run("babeltrace2", "--debug-info", path).stdout


def line_of(source, text):
    lines = (build.ROOT / HERE / source).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


@pytest.mark.parametrize("flags, is_pic", [((), 1), (("-no-pie",), 0)], ids=["pie", "fixed"])
def test_every_object_is_described_between_start_and_end(flags, is_pic):
    program = prebuilt(*flags)
    events = dump(program)
    assert re.fullmatch(r"start procname( bin_info( build_id)?( debug_link)?)+ end",
                        " ".join(kinds(events)))
    assert events[1].fields == {"procname": "fields"}
    needed = re.findall(r"(/\S+) \(0x", build.run(
        "ldd", program, env={"LD_LIBRARY_PATH": str(build.LIB)}).stdout)
    assert {event["path"] for event in events if event.fields.get("memsz")} == {
        os.path.realpath(path) for path in (program, *needed)}
    segments = [(int(start, 16), int(size, 16)) for start, size in re.findall(
        r"LOAD +\S+ (\S+) \S+ \S+ (\S+)", build.run("readelf", "-lW", program).stdout)]
    info = about(events, program)["bin_info"]
    assert (info["memsz"], info["is_pic"]) == (sum(segments[-1]) - segments[0][0], is_pic)
    assert is_pic or info["baddr"] == segments[0][0]


def test_debug_link_names_the_file_and_its_checksum():
    build.run("objcopy", "--only-keep-debug", prebuilt(), "fields.debug")
    build.run("objcopy", "--strip-debug", "--add-gnu-debuglink=fields.debug",
              "--remove-section=.note.gnu.build-id", prebuilt(), "stripped")
    found = about(dump("./stripped"), "stripped")
    assert (found["bin_info"]["has_build_id"], found["bin_info"]["has_debug_link"]) == (0, 1)
    assert (found["debug_link"]["filename"], found["debug_link"]["crc"]) == (
        "fields.debug", zlib.crc32(Path("fields.debug").read_bytes()))


@pytest.mark.parametrize("variable, absent, present", [
    ("LTTNG_UST_WITHOUT_BADDR_STATEDUMP", "bin_info", "procname"),
    ("LTTNG_UST_WITHOUT_PROCNAME_STATEDUMP", "procname", "bin_info")])
def test_parts_can_be_left_out(variable, absent, present):
    found = set(kinds(dump(prebuilt(), env={variable: "1"})))
    assert absent not in found and {"start", present, "end"} <= found


def test_a_disabled_dump_opens_no_file():
    def opens_of_the_program(options, output):
        trace.record("strace", "-f", "-o", "calls", "-e", "trace=openat", prebuilt(),
                     options=options, output=output)
        return Path("calls").read_text().count(str(prebuilt()))

    assert opens_of_the_program(DUMP, "with") == 1
    assert opens_of_the_program((), "without") == 0


def test_addresses_resolve_in_the_program():
    printed = resolved(prebuilt("-O0"), options=("-e", "fields:empty"))
    line = line_of("fields.c", "(fields, empty)")
    assert re.search(rf'fields:empty: .*func = "emit_all\+0x\w+", src = "fields.c:{line}"', printed)


def at_leaf():
    """In what GCC 16 builds of this file, Babeltrace finds each line but no function's name."""
    return rf'func = "(?:leaf\+0)?", src = "calls.c:{line_of("calls.c", "void leaf") + 1}"'


def test_addresses_resolve_in_a_library_opened_later():
    printed = resolved(calls(), library("plain.c", "-finstrument-functions", "-Wl,-fini,plain"),
                       options=("--with", "dl,functions", "-e", "lttng_ust_cyg_profile:*"))
    assert re.search(at_leaf(), printed)
    assert re.search(r'bin = "plain.so\+0x\w+", func = "plain\+0", src = "plain.c:\d+"', printed)


def test_addresses_resolve_in_a_child():
    printed = resolved("env", "LEAF_IN_CHILD=1", calls(),
                       options=("--with", "functions", "-e", "lttng_ust_cyg_profile:*"))
    assert len(set(re.findall(r"vpid = (\d+), [^}]*" + at_leaf(), printed))) == 2


def test_a_library_with_damaged_section_headers_is_still_described(rounds):
    """The loader never reads section headers, so a working library can hold anything there."""
    build.run("objcopy", f"--add-gnu-debuglink={calls()}", library("plain.c", libs=()), "whole")
    whole = Path("whole").read_bytes()
    table = int.from_bytes(whole[0x28:0x30], "little")
    places = [*range(0x28, 0x30), *range(0x3a, 0x40), *range(table, len(whole))[-256:]]
    dice = random.Random(1)
    names = [f"./damaged{number}.so" for number in range(rounds(100, 900))]
    for name in names:
        damaged = bytearray(whole)
        for place in dice.sample(places, 12):
            damaged[place] = dice.choice([0, 1, 0xff, dice.randrange(256)])
        Path(name).write_bytes(damaged)
    shutil.copy("whole", names[0])
    events = dump(prebuilt(), env={"LD_PRELOAD": ":".join(names)})
    assert all("bin_info" in about(events, name) for name in names)
    assert about(events, names[0])["debug_link"]["filename"] == "calls"
