"""Cross-builds this copy of the project, and runs its tests on Debian's arm64 kernel.

usage: python3 -m tests.arm64 FOLDER build|check|test [ARG...]

FOLDER keeps the unpacked Debian. ./dev runs this in a copy, whose build/ is for arm64.
"""
import os
import shlex
import subprocess
import sys
from pathlib import Path

from tests.arm64.machine import CPU_COUNT, TRIPLET, Processor, boot
from tests.arm64.system import System, make_disk
from tests.support import build
from tests.support.build import BUILD, ROOT

# The first processor has only the exclusive loads and stores of Armv8.0. The second has the
# atomic instructions too, which the compiler's code then takes.
BOARD = Processor("cortex-a53", 24_000_000)
SERVER = Processor("neoverse-n1", 1_000_000_000)
CHECK = {
    BOARD: [*(f"tests/system/{name}" for name in (
        "ring", "core", "stored", "record", "daemon", "read")), "tests/unit"],
    SERVER: ["tests/system/core/test_fast_clock.py", "tests/system/core/test_counter.py",
             "tests/system/ring/test_ring_restarts.py"],
}


def cross_build(root):
    BUILD.mkdir(exist_ok=True)
    if not (BUILD / "Makefile").exists():
        subprocess.run([
            "../configure", "--quiet", f"--host={TRIPLET}", f"CC={TRIPLET}-gcc --sysroot={root}",
            "CFLAGS=-O2 -g1", f"PKG_CONFIG=env PKG_CONFIG_SYSROOT_DIR={root} pkg-config",
            f"PKG_CONFIG_LIBDIR={root}/usr/lib/{TRIPLET}/pkgconfig:{root}/usr/share/pkgconfig"],
            cwd=BUILD, check=True)
    for target in ("all", "unit-programs"):
        if subprocess.run(["make", "-s", f"-j{os.cpu_count()}", target], cwd=BUILD).returncode:
            sys.exit("arm64: the build failed")


def write_script(name, arguments):
    """The project has the same path inside, since the host compiles for it."""
    place = shlex.quote(str(ROOT))
    tests = f'python3 -u -m pytest {shlex.join(arguments)}; echo "pytest ended with $?"'
    (BUILD / name).write_text(f"""
        mkdir -p {place} && mount --move /project {place} && cd {place}
        ({tests}) </dev/null 2>&1 | cat
        sleep infinity
        """)
    return f"build/{name}"


def main(folder, command, *arguments):
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    system = System(Path(folder).resolve())
    os.environ["ARM64_ROOT"] = str(system.root)
    system.prepare()
    cross_build(system.root)
    if command == "build":
        return 0
    build.unpack_peer("arm64")
    workers = ["-n", str(min(CPU_COUNT, os.cpu_count()))]
    plan = {BOARD: list(arguments)} if command == "test" else {
        cpu: [*workers, *paths, *arguments] for cpu, paths in CHECK.items()}
    scripts = {cpu: write_script(f"boot-{idx}", plan[cpu]) for idx, cpu in enumerate(plan)}
    # This leaves the tests compiled for Python, which would take minutes inside.
    build.run(sys.executable, "-m", "pytest", "--collect-only", *CHECK[BOARD], check=False,
              timeout=600)
    disk = ROOT.with_suffix(".img")
    make_disk(disk, ROOT, "2G")
    outcomes = []
    for cpu, script in scripts.items():
        print(f"arm64: {CPU_COUNT} x {cpu.model}, counter of {cpu.counter_hz:,} Hz", flush=True)
        outcomes.append(boot(system, disk, cpu, script))
    print("{} passed, {} failed, {} skipped".format(*map(sum, zip(*(o.counts for o in outcomes)))))
    return max(outcome.status for outcome in outcomes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
