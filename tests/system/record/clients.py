"""Run as a recorded command: opens bad connections to its recorder, then runs its arguments."""
import os
import random
import socket
import subprocess
import sys


def connect():
    sock = socket.socket(socket.AF_UNIX)
    sock.connect("\0" + os.environ["LTTNG_UST_RECORDER"].split(":")[0][1:])
    return sock


def main():
    generator = random.Random(1)
    held = [connect() for _ in range(int(sys.argv[1]))]
    for size in (1, 7, 64, 136, 4096):
        held.append(connect())
        held[-1].sendall(generator.randbytes(size))
    sys.exit(subprocess.call(sys.argv[2:]))


main()
