"""lttng-ust list BINARY"""
import shutil
from pathlib import Path

import pytest

from tests.support.build import CLI, LIB, TRACER_LIBS, program, run, shared_object
from tests.support.shop import HERE, peer_shop, plain, shop

SALE = "count: s32, item: string, code: string, bytes: u8[], price: double (filters only)"


def listed(binary, cli=CLI, **options):
    """{the first word of a heading: {name: detail}}"""
    sections = {}
    for line in run(cli, "list", binary, **options).stdout.splitlines():
        if line.startswith(" "):
            name, _, detail = line.strip().partition(" ")
            list(sections.values())[-1][name] = detail.strip()
        else:
            sections[line.split()[0]] = {}
    assert not list(Path().glob("*-ran"))
    return sections


def till():
    return shared_object(f"{HERE}/till.cpp")


@pytest.mark.parametrize("build", [shop, peer_shop, lambda: shop(flags=("-no-pie", "-s"))],
                         ids=["ours", "peer", "stripped"])
def test_tracepoints_come_with_their_fields(build):
    assert listed(build())["Tracepoints"] == {"shop:sale": SALE}


def test_sdt_sites_and_functions():
    sections = listed(shop())
    assert sections["SDT"]["shop:open"].startswith("-4@")
    assert "main" in sections["Functions"]


def test_structs_show_their_members():
    sections = listed(program("tests/system/filter/shapes.c"))
    assert sections["Tracepoints"]["shapes:draw"].endswith(
        "path: {label: string, x: s32, twice: s32 (filters only), y: double}[]")
    assert sections["Markers"] == {"shapes:note": 'n: s32, name: string  "n %d name %s"'}


def test_a_library_and_a_program_that_needs_it():
    library = listed(till())
    assert library["Markers"] == {"till:ring": r'cents: s32  "cents %d\x1b[2J\n"'}
    assert list(library["Tracepoints"]) == ["lttng_ust_tracef:event"]
    assert "till::ring" in library["Functions"]
    user = listed(shop(libs=("-Wl,--no-as-needed", till(), *TRACER_LIBS)))
    assert user["Markers"] == library["Markers"] and "shop:sale" in user["Tracepoints"]


def test_a_provider_in_a_library_of_its_own():
    provider = shared_object(f"{HERE}/provider.c")
    sites = program(f"{HERE}/shop.c", libs=("-ldl",),
                    flags=("-DLTTNG_UST_TRACEPOINT_PROBE_DYNAMIC_LINKAGE",))
    assert listed(provider)["Tracepoints"] == {"shop:sale": SALE}
    assert "provider is not linked in" in listed(sites)["Tracepoints"]["shop:sale"]


@pytest.mark.parametrize("flags", [(), ("-static",), ("-static-pie",)], ids=str)
def test_nothing_runs_of_a_program_without_a_tracer(flags):
    sections = listed(plain(*flags))
    assert not sections["Tracepoints"] and "main" in sections["Functions"]


def test_main_does_not_run_when_the_reporter_is_missing_or_damaged(tmp_path):
    for file in [CLI, *LIB.glob("liblttng-ust-c*.so.?")]:
        shutil.copy(file, tmp_path)
    for _ in ("missing", "damaged"):
        result = run("./lttng-ust", "list", shop(), check=False, env={"LD_LIBRARY_PATH": "."})
        assert result.returncode == 1 and "liblttng-ust-list.so" in result.stderr
        assert not Path("main-ran").exists()
        Path("liblttng-ust-list.so").write_text("damaged")


@pytest.mark.parametrize("wish, cause", [("abort", "Aborted"), ("exit", "a constructor ended it")])
def test_a_failing_constructor_is_named(wish, cause):
    result = run(CLI, "list", shop(), env={"SHOP_CONSTRUCTOR": wish}, check=False)
    assert result.returncode == 1 and cause in result.stderr
    assert "shop:open" in result.stdout


def test_a_missing_library_is_named():
    shutil.copy(till(), "libgone.so")
    run("gcc", "-o", "orphan", "-xc", "-", "-xnone", "-Wl,--no-as-needed", "-L.", "-lgone",
        *TRACER_LIBS, stdin=open(Path(__file__).with_name("plain.c")))
    result = run(CLI, "list", "orphan", check=False)
    assert result.returncode == 1 and "libgone.so" in result.stderr


def test_a_truncated_file_is_refused():
    Path("cut").write_bytes(shop().read_bytes()[:2000])
    result = run(CLI, "list", "cut", check=False)
    assert result.returncode == 1 and "truncated" in result.stderr
