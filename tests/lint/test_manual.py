"""The manual covers all that the product offers, and the export list is the reviewed one."""
import re

import pytest

from tests.support.build import CLI, INCLUDE, LIB, ROOT, run

PAGES = sorted((ROOT / "doc/man").glob("*.[137]"))
GUIDES = sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("doc/**/*.md"))
EXPORTS = ROOT / "tests/lint/exports.txt"


def text_of(*pages):
    raw = "".join(page.read_text() for page in pages)
    return re.sub(r"\\f[BIPR]|\\[%&:]", "", raw).replace("\\-", "-")


def words_of(*pages):
    return set(re.findall(r"[\w-]+", text_of(*pages)))


def exported():
    """(library, type letter, symbol) for each of our libraries."""
    for library in sorted(LIB.glob("liblttng-ust*.so")):
        for line in run("nm", "-D", "--defined-only", library).stdout.splitlines():
            yield (library.name, *line.split()[1:])


def commands():
    return re.findall(r"^  (\w+) {2,}", run(CLI, "--help").stdout, re.M)


def test_every_exported_function_has_an_entry():
    functions = {name for _, kind, name in exported() if kind in "TW" and "lttng" in name}
    assert len(functions) > 200
    assert sorted(functions - words_of(*PAGES)) == []


def test_every_command_and_option_has_an_entry():
    assert "record" in commands()
    for command in commands():
        options = set(re.findall(r"(?<![\w-])--[a-z][\w-]*", run(CLI, command, "--help").stdout))
        page = ROOT / f"doc/man/lttng-ust-{command}.1"
        assert sorted(options - words_of(page) - {"--help"}) == [], page.name


def test_every_environment_variable_has_an_entry():
    sources = [path for folder in ("binary", "cli", "common", "liblttng-ust*") for path in
               ROOT.glob(f"{folder}/**/*.[ch]")] + list(INCLUDE.rglob("*.h"))
    text = "".join(path.read_text() for path in sources)
    names = {*re.findall(r'getenv\("(\w+)"', text), *re.findall(r'"(LTTNG_\w+)=?"', text)}
    assert "LTTNG_UST_DEBUG" in names
    assert sorted(names - words_of(*PAGES)) == []


def test_pages_render_without_a_warning():
    for page in PAGES:
        assert run("groff", "-t", "-man", "-ww", "-Tutf8", "-z", page).stderr == ""


@pytest.mark.parametrize("page", ["README.md", *GUIDES])
def test_a_page_is_listed_and_its_links_lead_somewhere(page):
    assert page == "README.md" or f"({page})" in (ROOT / "README.md").read_text()
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", (ROOT / page).read_text()):
        assert ((ROOT / page).parent / link).exists(), link


def test_each_guarantee_names_tests_that_exist():
    page = (ROOT / "doc/guarantees.md").read_text().partition("## Where the guarantees end")[0]
    rows = re.findall(r"^\| (?!Promise).*", page, re.M)
    assert rows
    for row in rows:
        file, words = re.search(r'`(\S+\.py) -k "?([\w ]+)"?` \|$', row).groups()
        source = (ROOT / "tests/system" / file).read_text()
        assert all(re.search(rf"def test_\w*{word}", source) for word in words.split(" or ")), row


def test_exports_match_the_list():
    """A released symbol never goes. Add a new one to the list on purpose."""
    actual = sorted(f"{library} {name}" for library, _, name in exported())
    assert actual == EXPORTS.read_text().splitlines()
