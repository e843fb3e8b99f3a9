"""Debian for arm64, in this machine's release: the root of the emulated machine, and its kernel.

Packages are only unpacked, since their scripts would have to be emulated.
"""
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import build
from tests.support.build import run

PACKAGES = """
    linux-image-arm64 busybox-static kmod base-files base-passwd bash dash coreutils diffutils
    findutils grep gzip mawk sed tar libc-bin util-linux mount procps iproute2 tzdata make
    hostname python3 python3-pytest python3-pytest-xdist babeltrace2 lttng-tools gcc g++ libc6-dev
    gdb-minimal strace valgrind sqlite3 libcap2-bin liburcu-dev uuid-dev libelf-dev libdw-dev
    libiberty-dev libbabeltrace2-dev libcmocka-dev""".split()
BOOT_MODULES = ["virtio_pci", "virtio_blk", "virtio_console", "crc32c_generic", "ext4"]
INIT = Path(__file__).with_name("init")


def make_disk(disk, folder, size):
    disk.unlink(missing_ok=True)
    run("mke2fs", "-q", "-t", "ext4", "-O", "^has_journal,^metadata_csum", "-d", folder, disk, size,
        timeout=1800)


class System:
    def __init__(self, folder):
        self.folder = folder
        self.root, self.disk = folder / "root", folder / "root.img"
        self.kernel, self.initramfs = folder / "vmlinuz", folder / "initramfs"

    def prepare(self):
        """Does the slow part once for each list of packages."""
        packages = PACKAGES + (["babeltrace"] if shutil.which("babeltrace") else [])
        complete = self.folder / f"complete-{hashlib.sha1(str(packages).encode()).hexdigest()[:12]}"
        if not complete.exists():
            print(f"arm64: unpacking Debian in {self.folder}", file=sys.stderr)
            for stale in self.folder.glob("complete-*"):
                stale.unlink()
            self._unpack(packages)
            self._configure()
            make_disk(self.disk, self.root, "4G")
            complete.touch()
        self._make_initramfs()

    def _unpack(self, packages):
        options = build.foreign_lists(self.folder, "arm64")
        run("apt-get", *options, "clean")
        (self.folder / "archives/partial").mkdir(parents=True, exist_ok=True)
        run("apt-get", *options, "-oDebug::NoLocking=1", "install", "-qq", "--download-only",
            "--no-install-recommends", *packages, timeout=1800)
        shutil.rmtree(self.root, ignore_errors=True)
        for name in ("bin", "sbin", "lib"):
            (self.root / "usr" / name).mkdir(parents=True)
            (self.root / name).symlink_to(f"usr/{name}")
        for archive in sorted(self.folder.glob("archives/*.deb")):
            run("bash", "-o", "pipefail", "-c", 'dpkg-deb --fsys-tarfile "$0" | tar -x "$@"',
                archive, "--keep-directory-symlink", "--exclude=./usr/share/doc", "-C", self.root,
                timeout=1800)
            archive.unlink()

    def _configure(self):
        """What the packages' scripts would have done, as far as the tests need it."""
        root = self.root
        for name in ("passwd", "group"):
            shutil.copy(root / f"usr/share/base-passwd/{name}.master", root / "etc" / name)
        (root / "etc/hosts").write_text("127.0.0.1 localhost\n::1 localhost\n")
        (root / "mnt").mkdir()
        (root / "var/run").rmdir()
        (root / "var/run").symlink_to("../run")
        (root / "usr/bin/awk").symlink_to("mawk")
        (root / "usr/bin/cc").symlink_to("gcc")
        # The linker would follow an absolute link out of the tree.
        for link in root.glob("usr/lib/aarch64-linux-gnu/*.so"):
            if link.is_symlink() and (target := os.readlink(link)).startswith("/"):
                link.unlink()
                link.symlink_to(f"../../..{target}")
        # If the files are not root's, these would take its rights away.
        run("chmod", "-R", "u-s", root / "usr/bin", root / "usr/sbin")
        run(sys.executable, "-m", "compileall", "-q", "-s", root, "-p", "/",
            *root.glob("usr/lib/python3*"), check=False, timeout=1800)
        run("depmod", "--basedir", root, self._kernel_version(), timeout=1800)
        shutil.copy(root / f"boot/vmlinuz-{self._kernel_version()}", self.kernel)

    def _kernel_version(self):
        return next(self.root.glob("usr/lib/modules/*")).name

    def _make_initramfs(self):
        folder = self.folder / "initramfs.d"
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "modules").mkdir(parents=True)
        shutil.copy(INIT, folder)
        shutil.copy(self.root / "bin/busybox", folder)
        steps = run("modprobe", "--dirname", self.root, "--set-version", self._kernel_version(),
                    "--show-depends", "--all", *BOOT_MODULES).stdout.splitlines()
        modules = dict.fromkeys(step.split()[1] for step in steps if step.startswith("insmod"))
        for place, module in enumerate(modules):
            shutil.copy(module, folder / f"modules/{place:02}-{Path(module).name}")
        with open(self.initramfs, "wb") as archive:
            subprocess.run("find . | cpio --quiet --create --format=newc --owner=0:0", shell=True,
                           cwd=folder, stdout=archive, check=True)
