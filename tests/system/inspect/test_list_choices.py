"""`list BINARY` for a project's own tests: --json, -e and -x."""
from tests.support.build import BUILD, program, run
from tests.support.reading import cli, strict_json
from tests.support.shop import shop


def objects(*arguments):
    return list(map(strict_json, cli("list", "--json", *arguments).stdout.splitlines()))


def test_json_has_all_that_the_text_has():
    rows = objects(shop())
    assert {row["kind"] for row in rows} == {"tracepoint", "sdt", "function", "inlined"}
    lines = [line for line in cli("list", shop()).stdout.splitlines() if line.startswith("  ")]
    assert sorted(row["name"] for row in rows) == sorted(line.split()[0] for line in lines)


def test_patterns_choose_among_copied_markers():
    binary = program("tests/system/marker/every.c", flags=("-DCOPIED", f"-I{BUILD}", "-no-pie"),
                     libs=())
    assert objects("-e", "shop:d*,shop:empty", "-e", "main", "-x", "shop:dump", binary) == [
        {"kind": "marker", "name": "shop:depth", "loglevel": 13, "fields": {"value": "s64"}},
        {"kind": "marker", "name": "shop:empty", "loglevel": 4, "fields": {"shelf": "u32"},
         "format": "shelf=%u"},
        {"kind": "function", "name": "main", "probe": "main", "symbol": "main",
         "signature": "() -> int", "inlined": False}]
    result = cli("list", "-e", "shop:sale,nothing", binary)
    assert result.stdout.count("shop:") == 1 and "matches 'nothing'" in result.stderr


def test_a_program_shows_the_markers_of_its_libraries():
    library = program("tests/system/marker/guest.c", flags=("-shared", "-fPIC", f"-I{BUILD}"),
                      libs=())
    run("gcc", "-xc", "/dev/null", "-xnone", "-Wl,--no-as-needed,--defsym=main=0", library)
    assert [row["name"] for row in objects("-e", "guest", "a.out")] == ["guest:step"]
