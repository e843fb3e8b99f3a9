"""Where the product is, and how to compile and run programs against it."""
import fcntl
import functools
import hashlib
import os
import platform
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support.emulator import IS_EMULATED, call_host, lighter

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
LIB = BUILD / ".libs"
CLI = LIB / "lttng-ust"
INCLUDE = ROOT / "include"
TRACER_LIBS = (f"-L{LIB}", f"-Wl,-rpath,{LIB}", "-llttng-ust", "-llttng-ust-common", "-ldl")
TRIPLET = f"{platform.machine()}-linux-gnu"
_CLOCKS = Path("/sys/devices/system/clocksource/clocksource0/available_clocksource")
HAS_TSC = _CLOCKS.exists() and not {"tsc", "arch_sys_counter"}.isdisjoint(
    _CLOCKS.read_text().split())


def tracing_variables():
    return [name for name in os.environ if name.startswith("LTTNG_")]


def run(*command, env=None, check=True, timeout=120, **options):
    """Runs a command and returns its CompletedProcess. `env` adds to the environment."""
    with subprocess.Popen([str(word) for word in command], env={**os.environ, **(env or {})},
                          stdin=options.pop("stdin", subprocess.DEVNULL), stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True, errors="surrogateescape",
                          start_new_session=True, **options) as process:
        try:
            stdout, stderr = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    result = subprocess.CompletedProcess(command, process.returncode, stdout, stderr)
    assert not check or result.returncode == 0, (
        f"{command} ended with {result.returncode}\n{stdout[-4000:]}\n{stderr[-4000:]}")
    return result


def until(condition, what="a condition", timeout=60):
    """Polls until `condition()` is true, and returns its value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(lighter(0.005, 0.05))
    return value


@functools.cache
def _last_change_of_shared_headers():
    return max(path.stat().st_mtime
               for path in [*INCLUDE.rglob("*.h"), *ROOT.glob("tests/support/*.h")])


def _is_fresh(output, sources):
    inputs = [*sources, *(h for s in sources for h in s.parent.glob("*.h"))]
    return output.exists() and output.stat().st_mtime > max(
        _last_change_of_shared_headers(), *(path.stat().st_mtime for path in inputs))


def _cross_compiled(compiler, *arguments):
    """The emulated machine has the project under the same names. tests/arm64/ sets the variable."""
    with tempfile.TemporaryDirectory() as folder:
        run(f"aarch64-linux-gnu-{compiler}", f"--sysroot={os.environ['ARM64_ROOT']}", *arguments,
            "-o", f"{folder}/program", timeout=600)
        return Path(folder, "program").read_bytes()


def program(*sources, flags=(), libs=TRACER_LIBS, cc=None, include=INCLUDE, name=None):
    """Compiles sources, given relative to the project, once. Returns the output's path."""
    paths = [ROOT / source for source in sources]
    cc = cc or ("g++" if any(path.suffix == ".cpp" for path in paths) else "gcc")
    command = [cc, "-O2", "-g", "-D_GNU_SOURCE", "-pthread", f"-I{include}",
               f"-I{paths[0].parent}", f"-iquote{ROOT}", *map(str, flags), *map(str, paths),
               *map(str, libs)]
    folder = BUILD / "programs" / hashlib.sha1(" ".join(command).encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    output = folder / (name or paths[0].stem + (".so" if "-shared" in flags else ""))
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _is_fresh(output, paths):
            return output
        if IS_EMULATED and all(path.is_relative_to(ROOT) for path in paths):
            output.write_bytes(call_host(_cross_compiled, *command))
            output.chmod(0o755)
        else:
            run(*command, "-o", output, timeout=600)
    return output


def shared_object(*sources, flags=(), **options):
    return program(*sources, flags=("-shared", "-fPIC", *flags), **options)


def foreign_lists(folder, architecture):
    """Fetches another architecture's package lists into `folder`. Returns apt's options."""
    (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
    options = [f"-oAPT::Architecture={architecture}", f"-oAPT::Architectures={architecture}",
               f"-oDir::State::Lists={folder}/lists", "-oDir::State::Status=/dev/null",
               f"-oDir::Cache={folder}", "-oAPT::Sandbox::User=root"]
    run("apt-get", *options, "update", "-qq", timeout=600)
    return options


def unpacked(name, *packages, architecture=None):
    """Unpacks Debian packages under build/, without installing them. Returns their root."""
    folder = BUILD / "debian" / name
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        complete = folder / "complete"
        if not complete.exists() or complete.read_text() != " ".join(packages):
            options = foreign_lists(folder, architecture) if architecture else []
            run("apt-get", *options, "download", "-qq", *packages, cwd=folder, timeout=600)
            for archive in folder.glob("*.deb"):
                run("dpkg", "-x", archive, folder / "root")
            complete.write_text(" ".join(packages))
    return folder / "root"


def packages_of(library):
    """Its -dev package and those of its shared objects, which have other names in each release."""
    needs = run("apt-cache", "depends", "--recurse", "--important", f"{library}-dev",
                env={"LC_ALL": "C"}).stdout
    return [f"{library}-dev", *sorted(set(re.findall(rf"Depends: ({library}\S+)", needs)))]


def unpack_peer(architecture=None):
    """Debian's LTTng-UST."""
    return unpacked("peer", *packages_of("liblttng-ust"), "libnuma1", architecture=architecture)


@functools.cache
def peer_root():
    return BUILD / "debian/peer/root" if IS_EMULATED else unpack_peer()


def peer_include():
    """The headers of Debian's LTTng-UST."""
    return peer_root() / "usr/include" / TRIPLET


def peer_lib():
    """The libraries of Debian's LTTng-UST."""
    return peer_root() / "usr/lib" / TRIPLET


@functools.cache
def version_of(command):
    """The major and minor version of an installed command, such as lttng or babeltrace2."""
    return tuple(map(int, re.search(r"(\d+)\.(\d+)", run(command, "--version").stdout).groups()))
