"""Our compiler against Debian's `lttng`, which here talks to a socket of the test's own."""
import ctypes
import socket
import struct
import subprocess

import pytest

from tests.support.build import LIB, version_of

EXPRESSIONS = [
    "a",
    "a == 1 && b != 0x1F || c < 017 && !(d >= 18446744073709551615ULL)",
    "-a > +2 || ~b <= -1.5e3 || .5 && -c && !d && 1.f || (e) || (f | 1) && 0x1p4",
    "a & 1 | b ^ 2 << 3 >> 1 & 4 == 5 < 6 != 7",
    'a == "x" || b == "x*" || c == "*x" || d != "a**b***" || e < "\\*\\\\" || f == "" || g == "**"',
    "a == 'x y' || b == L\"line\nbreak\" /* comment */",
    "shape.origin.x == 11 && shape->kind == 2",
    "path[0].x > 3 && shape.corners[1].tags[2] == list[70000]",
    '$ctx.vpid == 1 && $ctx.procname == "a*" && $ctx.list[1]',
]


def compiled(text):
    """(data, reloc_offset)"""
    ctl = ctypes.CDLL(str(LIB / "liblttng-ust-ctl.so.5"))
    handle, length, reloc_offset = ctypes.c_void_p(), ctypes.c_uint32(), ctypes.c_uint32()
    error = ctypes.create_string_buffer(1024)
    assert ctl.lttng_ust_ctl_filter_compile(text.encode(), ctypes.byref(handle), error) == 0
    ctl.lttng_ust_ctl_filter_bytecode.restype = ctypes.c_void_p
    data = ctl.lttng_ust_ctl_filter_bytecode(handle, ctypes.byref(length),
                                             ctypes.byref(reloc_offset))
    result = ctypes.string_at(data, length.value), reloc_offset.value
    ctl.lttng_ust_ctl_filter_destroy(handle)
    return result


def receive_until(server, wanted):
    """What the client sends, up to `wanted`. Its first connections only see if we are there."""
    received = b""
    try:
        while wanted not in received:
            with server.accept()[0] as connection:
                connection.settimeout(server.gettimeout())
                while wanted not in received and (part := connection.recv(65536)):
                    received += part
    except TimeoutError:
        pass
    return received


@pytest.mark.parametrize("text", EXPRESSIONS, ids=range(len(EXPRESSIONS)))
def test_bytecode_is_what_lttng_sends(text, tmp_path):
    data, reloc_offset = compiled(text)
    # struct lttng_bytecode: the two lengths, a sequence number, padding, and the data.
    size = 48 if version_of("lttng") < (2, 15) else 64
    wanted = struct.pack("=IIQ", len(data), reloc_offset, 0).ljust(size, b"\0") + data
    (tmp_path / ".lttng").mkdir()
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(".lttng/client-lttng-sessiond")
        server.listen()
        server.settimeout(20)
        # As anyone but root, `lttng` looks for its daemon under LTTNG_HOME.
        with subprocess.Popen(["unshare", "--map-user=54321", "--map-group=54321",
                               "env", "LTTNG_HOME=/proc/self/cwd", "lttng", "--no-sessiond",
                               "enable-event", "-u", "-s", "session", "event", "--filter", text],
                              stderr=subprocess.DEVNULL) as client:
            received = receive_until(server, wanted)
            client.kill()
    assert wanted in received
