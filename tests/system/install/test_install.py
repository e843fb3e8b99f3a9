"""Installing as users do, outside the checkout, in a mount namespace with an /opt of its own."""
import fcntl
import os
import shutil
import tarfile
from pathlib import Path

import pytest

from tests.support import trace
from tests.support.build import BUILD, ROOT, run

HERE = Path(__file__).parent
PREFIX = "/opt/lttng-ust-fast"
JOBS = f"-j{os.cpu_count()}"
LONG = 3600
CONFIGURE = ("--quiet", f"--prefix={PREFIX}", "--disable-dependency-tracking", "CFLAGS=-O0")

# The program must also start by itself, and get the installed libraries and no others.
USE = f"""
    export PKG_CONFIG_PATH={PREFIX}/lib/pkgconfig PATH={PREFIX}/bin:$PATH
    cc -Isource source/hello.c $(pkg-config --cflags --libs lttng-ust) -o hello
    ./hello
    ldd hello {PREFIX}/bin/lttng-ust | grep liblttng >loaded
    lttng-ust record -o trace -- ./hello
    lttng-ust list hello >listed
    lttng-ust doctor hello >diagnosis
    man -w lttng-ust-record
"""


def with_own_opt(script, *arguments):
    """/opt is the folder `opt` here. The test's user is root."""
    Path("opt").mkdir(exist_ok=True)
    shutil.copytree(HERE, "source", dirs_exist_ok=True)
    return run("unshare", "--map-root-user", "--mount", "bash", "-ec",
               f"mount --bind opt /opt\n{script}", "script", *arguments, timeout=LONG)


def assert_traced(path="trace"):
    events = [event for event in trace.read(path) if "statedump" not in event.name]
    assert [(event.name, event.fields.get("n") or event["msg"]) for event in events] == [
        ("hello:point", 1), ("hello:marker", 2), ("lttng_ust_tracef:event", "n 3")]


def assert_used():
    assert_traced()
    for line in Path("loaded").read_text().splitlines():
        assert f"=> {PREFIX}/" in line
    assert "hello:marker" in Path("listed").read_text()
    assert f"would load this tracer: {PREFIX}/" in Path("diagnosis").read_text()


def installed_files():
    return [path for path in Path("opt").rglob("*") if not path.is_dir()]


def make_tarball(folder):
    with open(BUILD / "make.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run("make", "-s", "-C", BUILD, "dist-gzip", timeout=LONG)
        return Path(shutil.move(max(BUILD.glob("*.tar.gz"), key=os.path.getmtime), folder))


def build_tarball(folder):
    run("tar", "-xf", make_tarball(folder), "--one-top-level=source", "--strip-components=1",
        cwd=folder)
    (folder / "build").mkdir()
    run("../source/configure", *CONFIGURE, cwd=folder / "build", timeout=LONG)
    run("make", "-s", JOBS, cwd=folder / "build", timeout=LONG)


@pytest.fixture
def release(tmp_path_factory, worker_id):
    """A folder with the tarball, its `source` and their `build`, held by one test at a time."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "release"
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            folder.mkdir()
            build_tarball(folder)
            (folder / "built").touch()
        assert (folder / "built").exists(), "the tarball did not build for an earlier test"
        yield folder


def project_files():
    if (ROOT / ".git").exists():
        return run("git", "ls-files", cwd=ROOT).stdout.split()
    pytest.skip("this is not a git checkout")


def test_the_tarball_holds_the_whole_project(release):
    with tarfile.open(next(release.glob("*.tar.gz"))) as tarball:
        held = {name.partition("/")[2] for name in tarball.getnames()}
    assert set(project_files()) - held <= {".gitignore", ".ci/run"}
    assert not [name for name in held if "__pycache__" in name]


def test_the_tarball_installs_and_uninstalls(release):
    with_own_opt(f"""
        make -s -C "$1" install
        {USE}
        cmake -S source -B cmake -DCMAKE_PREFIX_PATH={PREFIX}
        cmake --build cmake
        lttng-ust record -o cmake-trace -- cmake/hello
        test -f "$(pkg-config --variable=marker_header lttng-ust-fast)"
        test -f {PREFIX}/lib/cmake/LTTngUSTFast/LTTngUSTFastConfig.cmake
        pkg-config --exists lttng-ust-ctl lttng-ust-userspace-probe
        test -f {PREFIX}/share/bash-completion/completions/lttng-ust
        make -s -C "$1" uninstall
    """, release / "build")
    assert_used()
    assert_traced("cmake-trace")
    assert not installed_files()


def test_a_library_beside_the_installation_does_not_displace_the_programs_own(release):
    with_own_opt(f"""
        make -s -C "$1" install
        neighbour() {{ cc -shared -fPIC -xc - -Wl,-soname,libnext.so.1 -o $1/libnext.so.1; }}
        neighbour . <<<'int version(void) {{ return 0; }}'
        neighbour {PREFIX}/lib <<<'int version(void) {{ return 1; }}'
        cc -xc - -xnone libnext.so.1 -Wl,--enable-new-dtags,-rpath,"$PWD" -o app \\
            <<<'int version(void); int main(void) {{ return version(); }}'
        {PREFIX}/bin/lttng-ust record -o trace --with libc --probe version -- ./app
    """, release / "build")
    assert len([event for event in trace.read("trace") if "version" in event.name]) == 1


def test_the_packages_install_beside_the_distributions_and_remove_cleanly(release):
    packages = run(release / "source/tools/package", release / "build", ".",
                   timeout=LONG).stdout.splitlines()[-2:]
    for package in packages:
        assert "liblttng" not in run("dpkg-deb", "--field", package, "Depends").stdout
        # Before dpkg sees them: only /opt is private.
        for line in run("dpkg-deb", "--contents", package).stdout.splitlines():
            name = line.split()[5]
            assert name in ("./", "./opt/") or name.startswith(f".{PREFIX}/")

    # A copy of the machine's database, so that dependencies and clashes are really checked.
    shutil.copytree("/var/lib/dpkg", "dpkg", ignore=lambda _, names: [
        name for name in names if "lock" in name.lower() or name.endswith((".symbols", "-old"))])
    with_own_opt(f"""
        PATH=$PATH:/usr/sbin:/sbin
        dpkg=(dpkg --admindir=dpkg --log=dpkg.log --no-triggers)
        "${{dpkg[@]}}" --list "liblttng-ust-ctl*" | grep ^ii
        touch /opt/other
        "${{dpkg[@]}}" --install "$@"
        {USE}
        "${{dpkg[@]}}" --remove lttng-ust-fast-dev lttng-ust-fast
    """, *packages)
    assert_used()
    assert os.listdir("opt") == ["other"]


def test_a_clone_installs():
    project_files()
    run("git", "-c", "safe.directory=*", "clone", "-q", f"file://{ROOT}", "clone")
    with_own_opt(f"""
        (cd clone && ./bootstrap && ./configure "$@" && make -s {JOBS} && make -s install)
        {USE}
    """, *CONFIGURE)
    assert_used()


@pytest.mark.campaign
def test_distcheck(release, rounds):
    """The quick run leaves out what the tests above have done, and checks the cleaning."""
    shutil.copytree(release, "copy", symlinks=True)
    run("make", "-s", JOBS, "-C", "copy/build", rounds("distcleancheck", "distcheck"),
        "DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0", timeout=LONG)
