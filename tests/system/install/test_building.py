"""Other projects' builds: pkg-config, CMake, and the commands of doc/shipping.md."""
import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support.build import BUILD, INCLUDE, LIB, ROOT, run

HERE = Path(__file__).parent
VERSION = re.search(r"AC_INIT\(.*\[([\d.]+)\]\)", (ROOT / "configure.ac").read_text())[1]


@pytest.fixture
def prefix(tmp_path, monkeypatch):
    """The installed files that builds read, beside the libraries of this build."""
    folder = tmp_path / "prefix"
    run("make", "-s", "-C", BUILD, f"prefix={folder}", "install-cmakeDATA", "install-markerDATA",
        "install-pkgconfigDATA", "install-data-local")
    for library in LIB.glob("liblttng-ust*.so*"):
        (folder / "lib" / library.name).symlink_to(library)
    for module in folder.glob("lib/pkgconfig/*.pc"):
        module.write_text(re.sub(r"^prefix=.*", f"prefix={folder}", module.read_text()))
    monkeypatch.setenv("PKG_CONFIG_PATH", str(folder / "lib/pkgconfig"))
    monkeypatch.setenv("PATH", f"{LIB}:{os.environ['PATH']}")
    return folder


def test_the_macros_and_pkg_config_give_our_version(prefix):
    assert run("pkg-config", "--modversion", "lttng-ust-fast").stdout == f"{VERSION}\n"
    Path("v.c").write_text("#include <lttng/ust-version.h>\n" + " ".join(
        f"LTTNG_UST_FAST_{part}VERSION" for part in ("", "MAJOR_", "MINOR_", "PATCHLEVEL_")))
    assert run("gcc", "-E", "-P", f"-I{INCLUDE}", "v.c").stdout.split() == [
        f'"{VERSION}"', *VERSION.split(".")]


def assert_starts_on(prefix, program):
    run(program)
    assert f"=> {prefix}/lib/liblttng-ust.so.1" in run("ldd", program).stdout
    search_path = re.search(r"runpath: \[(.*)\]", run("readelf", "-d", program).stdout)[1]
    assert "" not in search_path.split(":"), "an empty entry is the working folder"


def test_a_cmake_project_starts_once_it_is_installed(prefix):
    configure = ("cmake", "-S", HERE / "project", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert "compatible with requested version" in " ".join(
        run(*configure, "-DWANTED=99", check=False).stderr.split())
    assert f"found {VERSION} {prefix}/share/lttng-ust/lttng-marker.h" in run(
        *configure, "-DWANTED=0.1").stdout
    run("sh", "-c", "cmake --build build && cmake --install build --prefix out && rm -r build")
    assert_starts_on(prefix, "out/bin/hello")


def test_so_does_one_on_cmakes_own_module(prefix):
    [option] = re.findall(r"`(-DCMAKE_INSTALL\S*)`", (ROOT / "doc/installing.md").read_text())
    run("cmake", "-S", HERE, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", option)
    run("sh", "-c", "cmake --build build && cmake --install build --prefix out")
    assert_starts_on(prefix, "out/bin/hello")


def test_the_guide_takes_a_library_to_a_release(prefix):
    guide = (ROOT / "doc/shipping.md").read_text()
    shutil.copytree(ROOT / "doc/examples/shipping", "stock")
    assert re.search(r"```c\n.*?\n\n(.*?)```", guide, re.S)[1] in Path("stock/stock.c").read_text()
    steps = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", guide, re.M)
    assert len(steps) > 10
    for command, shown in steps:
        result = run("sh", "-c", command, cwd="stock", check="grep -c" not in command)
        assert result.stdout == shown and "No such file" not in result.stderr, command
