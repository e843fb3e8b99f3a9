"""The formatters, linters and compilers' warnings, over every file that git tracks."""
import subprocess

import pytest

from tests.support.build import BUILD, ROOT, run, version_of

FILES = subprocess.run(["git", "-c", "safe.directory=*", "ls-files"], cwd=ROOT, check=True,
                       text=True, capture_output=True).stdout.split()
COMPILED = [name for name in FILES if name.endswith((".c", ".cpp"))]
PRODUCT = [name for name in COMPILED if not name.startswith("tests/")]
FOLDERS = sorted({name.rpartition("/")[0] for name in COMPILED})
# The analyzer's default budget for each function, 225,000, would take half of the suite's time.
BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=30000"]
FLAGS = ["-D_GNU_SOURCE", "-I.", "-Iinclude", f"-I{BUILD}"]


def needs_llvm_14(tool):
    """Each release lays code out otherwise and adds checks, so only one can be the judge."""
    return pytest.mark.skipif(version_of(tool)[0] != 14, reason=f"needs {tool} 14, of Debian 12")


def scripts(interpreter):
    def runs_on(name):
        with open(ROOT / name, "rb") as file:
            line = file.readline()
        return line.startswith(b"#!") and line.rstrip().endswith(interpreter)

    return [name for name in FILES if runs_on(name)]


def in_folder(names, folder):
    return [name for name in names if name.rpartition("/")[0] == folder]


def standard(name):
    return "-std=gnu++17" if name.endswith(".cpp") else "-std=gnu11"


@needs_llvm_14("clang-format")
def test_clang_format():
    run("clang-format", "--dry-run", "--Werror", *COMPILED,
        *(name for name in FILES if name.endswith((".h", ".hpp"))), cwd=ROOT)


@needs_llvm_14("clang-tidy")
@pytest.mark.parametrize("folder", FOLDERS)
def test_clang_tidy(folder):
    for name in in_folder(COMPILED, folder):
        run("clang-tidy", "--quiet", name, "--", standard(name), *FLAGS, *BUDGET, f"-I{folder}",
            cwd=ROOT, timeout=600)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_product_compiles_without_a_warning(compiler):
    for folder in FOLDERS:
        names = in_folder(PRODUCT, folder)
        if names:
            run(compiler, "-fsyntax-only", "-Wall", "-Wextra", "-Werror", *FLAGS, f"-I{folder}",
                *names, cwd=ROOT, timeout=600)


def test_shellcheck():
    run("shellcheck", *scripts(b"sh"), *(name for name in FILES if name.endswith(".bash")),
        cwd=ROOT)


def test_eslint():
    run("eslint", "--format=unix", *(name for name in FILES if name.endswith(".js")), cwd=ROOT,
        env={"NODE_PATH": "/usr/share/nodejs:/usr/lib/nodejs"})


def python_files():
    return [*(name for name in FILES if name.endswith(".py")), *scripts(b"python3")]


def test_flake8():
    run("/usr/bin/python3", "-m", "flake8", *python_files(), cwd=ROOT)


@pytest.mark.parametrize("name", [n for n in python_files() if not n.startswith("tests/")])
def test_mypy(name):
    run("/usr/bin/python3", "-m", "mypy", "--strict", f"--cache-dir={BUILD}/mypy", name, cwd=ROOT)
