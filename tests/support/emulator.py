"""What the tests do otherwise on the emulated machine of tests/arm64/, which is 25 times slower.

The product always runs there. Compiling a test's program and parsing a long trace are left to the
host, through a serial port for each pytest process.
"""
import functools
import os
import pickle
import platform
import tempfile
import threading
from pathlib import Path
from typing import NamedTuple

PORT = Path("/dev/host-" + os.environ.get("PYTEST_XDIST_WORKER", "gw0"))
IS_EMULATED = platform.machine() == "aarch64" and PORT.exists()
_PORT_LOCK = threading.Lock()


def lighter(usual, emulated):
    """The size of a test's work."""
    return emulated if IS_EMULATED else usual


class Folder(NamedTuple):
    """A folder on its way to the host."""
    files: dict

    @classmethod
    def pack(cls, path):
        return cls({file.relative_to(path): file.read_bytes()
                    for file in Path(path).rglob("*") if file.is_file()})

    def unpack(self, path):
        path.mkdir()
        for name, content in self.files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content)
        return path


def call_host(function, *arguments, **options):
    """Returns what the function returns there, or raises what it raises."""
    with _PORT_LOCK, open(os.open(PORT, os.O_RDWR), "rb") as answers:
        with open(answers.fileno(), "wb", closefd=False) as requests:
            pickle.dump((function, arguments, options), requests)
        result, error = pickle.load(answers)
    if error:
        raise error
    return result


def serve(port):
    """The host's end of call_host(), on a socket."""
    requests = port.makefile("rb")
    while requests.peek(1):
        function, arguments, options = pickle.load(requests)
        with tempfile.TemporaryDirectory() as place:
            arguments = [value.unpack(Path(place, str(idx))) if isinstance(value, Folder) else value
                         for idx, value in enumerate(arguments)]
            try:
                answer = function(*arguments, **options), None
            except Exception as error:
                answer = None, error
        port.sendall(pickle.dumps(answer))


def reads_on_host(function):
    """For a function that only reads the folder that is its first argument."""
    @functools.wraps(function)
    def wrapper(folder, *arguments, **options):
        if IS_EMULATED:
            return call_host(wrapper, Folder.pack(folder), *arguments, **options)
        return function(folder, *arguments, **options)

    return wrapper
