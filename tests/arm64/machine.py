"""One boot of the emulated machine, which has no network."""
import re
import socket
import subprocess
import threading
from typing import NamedTuple

from tests.support.emulator import serve

TRIPLET = "aarch64-linux-gnu"
CPU_COUNT = 3
# With no random addresses, the emulator translates a library once, and not once for each process.
KERNEL_OPTIONS = ("console=ttyAMA0 loglevel=1 panic=-1 norandmaps nokaslr mitigations=off "
                  "init_on_alloc=0 apparmor=0 cryptomgr.notests")
ENDING = re.compile(r"pytest ended with (\d+)")
CLOSING_LINE = re.compile(r"(\d+) passed, (\d+) failed, (\d+) skipped")


class Processor(NamedTuple):
    model: str
    counter_hz: int


class Outcome(NamedTuple):
    status: int
    counts: tuple  # passed, failed, skipped


def boot(system, project_disk, cpu, script):
    """Runs a script of the project's disk, and shows what it prints. No disk is changed."""
    ours, theirs = zip(*(socket.socketpair() for _ in range(CPU_COUNT)))
    command = [
        "qemu-system-aarch64", "-machine", "virt,gic-version=3",
        "-cpu", f"{cpu.model},cntfrq={cpu.counter_hz}",
        "-accel", "tcg,thread=multi", "-smp", str(CPU_COUNT), "-m", "4G", "-nodefaults",
        "-nic", "none", "-display", "none", "-serial", "stdio", "-no-reboot", "-snapshot",
        "-kernel", system.kernel, "-initrd", system.initramfs,
        "-append", f"{KERNEL_OPTIONS} script={script} COUNTER_HZ={cpu.counter_hz}",
        "-drive", f"if=none,id=root,format=raw,file={system.disk}",
        "-drive", f"if=none,id=project,format=raw,file={project_disk}",
        "-device", "virtio-blk-pci,drive=root", "-device", "virtio-blk-pci,drive=project",
        "-device", "virtio-serial-pci"]
    for idx, port in enumerate(theirs):
        command += ["-chardev", f"socket,id=port{idx},fd={port.fileno()}",
                    "-device", f"virtserialport,chardev=port{idx}"]
        threading.Thread(target=serve, args=(ours[idx],), daemon=True).start()
    status, counts = None, None
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True,
                          errors="replace", pass_fds=[port.fileno() for port in theirs]) as qemu:
        try:
            for line in qemu.stdout:
                if found := CLOSING_LINE.fullmatch(line.strip()):
                    counts = tuple(map(int, found.groups()))
                elif found := ENDING.fullmatch(line.strip()):
                    status = int(found[1])
                    break
                else:
                    print(line, end="", flush=True)
        finally:
            qemu.kill()
    if status is None or counts is None:
        print("arm64: the machine stopped before the tests had ended")
        return Outcome(1, (0, 1, 0))
    return Outcome(status, counts)
