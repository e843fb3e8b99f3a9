"""The flame graph, and the page in a real browser."""
import html
import os
import random
import re
import shutil
import stat
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.build import CLI, run
from tests.support.reading import Trace, cli, strict_json

SVG = "{http://www.w3.org/2000/svg}"
ODD = "</script><img src=x onerror=alert(1)> & 'é' ]]>"


def requests():
    """main holds parse (with ODD inside) for 600 ns, and reply for 200 of its 1,000."""
    trace = Trace()
    for name in ("main", "parse", "reply", ODD):
        trace.declare(f"{name}_begin", path="string").declare(f"{name}_end")
    trace.add(0, "main_begin", "/").add(100, "parse_begin", b"\xff\x1b\xef\xbf\xbf" + ODD.encode())
    trace.add(200, f"{ODD}_begin", "").add(500, f"{ODD}_end").add(700, "parse_end")
    trace.add(700, "reply_begin", "").add(900, "reply_end").add(1000, "main_end")
    return trace.next_packet(lost=1234).add(2000, "main_begin", "").write()


def frames(path):
    return {group[0].text.split("\n")[0]: float(group[1].get("width"))
            for group in ElementTree.parse(path).iter(f"{SVG}g")}


def test_frames_are_as_wide_as_their_time():
    cli("export", requests(), "-o", "flame.svg")
    assert frames("flame.svg") == {"all": 1200, "main": 1200, "parse": 720, ODD: 360, "reply": 240}
    assert "incomplete" in Path("flame.svg").read_text()


def test_a_narrow_frame_keeps_the_part_of_its_name_that_tells_it_from_its_caller():
    trace, names = Trace(), ["db:open_the_table", "db:open_the_fil\u00e9", "other_name_is_long"]
    for name in names:
        trace.declare(f"{name}_begin").declare(f"{name}_end")
    trace.add(0, f"{names[0]}_begin").add(0, f"{names[1]}_begin").add(50, f"{names[1]}_end")
    trace.add(50, f"{names[2]}_begin").add(99, f"{names[2]}_end").add(1200, f"{names[0]}_end")
    cli("export", trace.write(), "-o", "flame.svg")
    assert [group[2].text for group in ElementTree.parse("flame.svg").iter(f"{SVG}g")] == [
        "all", names[0], "\u2026fil\u00e9", "othe\u2026"]


def test_a_picture_of_many_paths_stays_small():
    generator, trace, now = random.Random(1), Trace(), 0
    for n in range(40):
        trace.declare(f"f{n}_entry").declare(f"f{n}_return")
    for _ in range(5000):
        path = generator.sample(range(40), 4)
        for name in [f"f{n}_entry" for n in path] + [f"f{n}_return" for n in reversed(path)]:
            trace.add(now := now + generator.randrange(1, 50), name)
    cli("export", trace.write(), "-o", "page.html")
    assert 1000 < Path("page.html").read_text().count("<g>") <= 6000
    assert Path("page.html").stat().st_size < 2 << 20


@pytest.mark.parametrize("name", ["out.json", "out.svg", "out.html"])
def test_files_follow_the_umask(name):
    run("sh", "-c", f"umask 027; {CLI} export {requests()} -o {name}")
    assert stat.S_IMODE(os.stat(name).st_mode) == 0o640


USE = """<script>
const frame = (name) => Array.from(document.querySelectorAll("#flame g")).find(
  (g) => g.firstChild.textContent.startsWith(name + "\\n"));
const width = (name) => Math.round(frame(name).getBBox().width);
const column = () => Array.from(document.querySelector("tbody").rows, (r) => r.cells[0].innerText);
const seen = {text: document.body.innerText, images: document.images.length, before: column()};
frame("parse").dispatchEvent(new MouseEvent("click"));
seen.zoomed = [width("parse"), frame("reply").style.display];
document.getElementById("reset").click();
seen.reset = [width("parse"), frame("reply").style.display];
document.getElementById("search").value = "R";
document.getElementById("search").dispatchEvent(new Event("input"));
seen.found = [document.querySelectorAll(".match").length,
              document.getElementById("found").innerText];
document.querySelectorAll("th")[3].click();
seen.after = column();
document.body.textContent = JSON.stringify(seen);
</script>"""


@pytest.mark.unemulated
def browse(page, script):
    """Returns the JSON that the script leaves as the page's text."""
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    Path("used.html").write_text(page.replace("</body>", script + "</body>"))
    dump = run("chromium", "--headless", *(() if os.geteuid() else ("--no-sandbox",)),
               "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
               "--disable-background-networking", "--disable-component-update",
               "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={Path.cwd()}/profile",
               "--dump-dom", Path("used.html").resolve().as_uri(),
               env={"HOME": str(Path.cwd()), "TMPDIR": "/tmp"}).stdout
    return strict_json(html.unescape(re.search(r"<body>(.*)</body>", dump, re.S)[1]))


@pytest.mark.unemulated
def test_the_page_zooms_searches_and_sorts_in_a_browser():
    cli("export", requests(), "-o", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert not re.search(r"<[^<>]*\b(src|href)=|url\(|@import|fetch\(", page)
    seen = browse(page, USE)
    assert "1,234 events" in seen["text"] and f'\\uffff{ODD}"' in seen["text"]
    assert not seen["images"]
    assert (seen["zoomed"], seen["reset"]) == ([1200, "none"], [720, ""])
    assert seen["found"] == [3, "80.0% of the time"]
    assert seen["before"] == ["main", "parse", ODD, "reply"]
    assert seen["after"] == ["parse", ODD, "main", "reply"]


UNFOLD = """<script>
const rows = () => Array.from(document.querySelector("tbody").rows).filter((r) => r.offsetHeight);
const height = () => document.querySelector("svg").viewBox.baseVal.height;
const seen = [rows().length, height()];
document.querySelector(".more").click();
document.querySelectorAll("#flame g")[2].dispatchEvent(new MouseEvent("click"));
document.body.textContent = JSON.stringify([...seen, rows().length, height()]);
</script>"""


@pytest.mark.unemulated
def test_the_page_folds_long_tables_and_rows_that_are_too_narrow_to_see():
    trace = Trace()
    for n in range(30):
        trace.declare(f"f{n}_entry").declare(f"f{n}_return").add(n, f"f{n}_entry")
    for n in reversed(range(30)):
        trace.add(100 - n if n else 10**6, f"f{n}_return")
    cli("export", trace.write(), "-o", "page.html")
    assert browse(Path("page.html").read_text(), UNFOLD) == [20, 2 * 20, 30, 31 * 20]
