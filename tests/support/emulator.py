"""What the tests do otherwise on the emulated machine of tests/arm64/."""
import fcntl
import json
import os
import platform
from pathlib import Path

# Its serial port to the host. A compiler is twenty times quicker there.
PORT = Path("/dev/host-compiler")
IS_EMULATED = platform.machine() == "aarch64" and PORT.exists()


def compile_on_host(command, output):
    """Has the host run a compiler's command, whose files it has under the same names."""
    with open(f"{PORT}.lock", "w") as lock:
        # Only one process may have the port open.
        fcntl.flock(lock, fcntl.LOCK_EX)
        port = os.open(PORT, os.O_RDWR)
        with open(port, "wb", closefd=False) as requests:
            requests.write(json.dumps(command).encode() + b"\n")
        with open(port, "rb") as answers:
            status, size = map(int, answers.readline().split())
            result = answers.read(size)
    assert status == 0, f"{command} ended with {status}\n{result.decode(errors='replace')}"
    output.write_bytes(result)
    output.chmod(0o755)
