"""A faulty application. Run inside a sandbox, it tries one misbehaviour on the session daemon.

It prints a line when the damage is done, and then keeps its sockets open until its input ends.
"""
import glob
import mmap
import os
import random
import socket
import struct
import sys
import threading

(REPLY, CREATE_SESSION, CREATE_CHANNEL, CREATE_RULE, CREATE_GROUP, CREATE_NOTIFIER, CREATE_LIST,
 ADD_RING, ADD_CONTEXT, ADD_EXCLUSIONS, ADD_FILTER, ADD_CAPTURE, ADD_COUNTER, ADD_QUEUE,
 SET_ENABLED, FLUSH, DUMP_STATE, NEXT_ENTRY, RELEASE, WAIT_QUIESCENT, DONE, FINAL, DECLARE_CHANNEL,
 DECLARE_ENUM, DECLARE_EVENT, DECLARE_EVENTS, DECLARE_NAMES) = range(1, 28)
INTEGER, FLOAT, STRING, ENUM, ARRAY, SEQUENCE, STRUCT = range(7)
HEADER = struct.Struct("=IHHIii")
NEW_WINDOW = 2
RANDOM = random.Random(1)


def hello(role, name=b'a"\\\n/../b', token=b""):
    return struct.pack("=14I16sQ16s32s8x", 0xC57C57C5, 1009, 3, 1, 1, 0, 0, 64, 0, 0, 0, 0, 0, role,
                       name, 0, b"", token)


def message(kind, body=b"", handle=0, value=0, flags=0):
    return HEADER.pack(len(body), kind, flags, 0, handle, value) + body


def field(name, kind=INTEGER, size=4, flags=0, count=0, inner=b""):
    return name + struct.pack("=x4BI", kind, size, 4, flags, count) + inner


def counted(*items):
    return struct.pack("=I", len(items)) + b"".join(items)


def label(text, first, last, flags=0):
    return text + struct.pack("=xQQI", first % 2**64, last % 2**64, flags)


def event(name, *fields, uri=b"u"):
    return name + struct.pack("=xII", 13, 1) + uri + b"\0" + counted(*fields)


def random_field():
    labels = [label(bytes(RANDOM.choices(b'a"\\\n\x01\xff', k=RANDOM.randrange(3))),
                    *RANDOM.choices([-2**63, -200, -1, 0, 1, 200, 2**64 - 1], k=2),
                    RANDOM.randrange(8)) for _ in range(RANDOM.randrange(4))]
    kind = RANDOM.randrange(STRUCT + 1)
    inner = {ENUM: b"e\0" + counted(*labels), STRUCT: b"s\0" + counted()}.get(kind, b"")
    name = RANDOM.choice([b"", b"_", b"__", b"9", b"x" * 246]) + b"%d" % RANDOM.randrange(10**6)
    return kind, field(name, kind, RANDOM.choice([4, 8] if kind == FLOAT else [1, 2, 4, 8]),
                       RANDOM.randrange(32), RANDOM.randrange(3), inner)


def connect(first_bytes):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(*glob.glob("/run/lttng/lttng-ust-sock-*"))
    connection.sendall(first_bytes)
    return connection


class Application:
    """Registers, and answers each command with `answer(type)` from then on."""

    def __init__(self, answer=lambda kind: message(REPLY)):
        self.commands, self.requests = connect(hello(0)), connect(hello(1))
        self.handles, self.queue = {}, None
        self.settled = threading.Event()
        threading.Thread(target=self.serve, args=[answer], daemon=True).start()
        assert self.settled.wait(60)

    def serve(self, answer):
        try:
            while True:
                head, fds, _, _ = socket.recv_fds(self.commands, HEADER.size, 1, socket.MSG_WAITALL)
                size, kind, _, _, _, value = HEADER.unpack(head)
                if size:
                    self.commands.recv(size, socket.MSG_WAITALL)
                self.handles[kind] = value
                if kind == ADD_QUEUE:
                    self.queue = mmap.mmap(fds[0], 0)
                for fd in fds:
                    os.close(fd)
                self.commands.sendall(answer(kind))
                if kind == DONE:
                    self.settled.set()
        except (OSError, struct.error):
            self.settled.set()

    def declare(self, kind, body, flags=0):
        self.requests.sendall(message(kind, body, self.handles[CREATE_CHANNEL],
                                      self.handles[CREATE_SESSION], flags))
        if kind != DECLARE_ENUM:
            return HEADER.unpack(self.requests.recv(HEADER.size, socket.MSG_WAITALL))[-1]


def bad_greetings():
    return [connect(b""), connect(hello(0)[:50]), connect(RANDOM.randbytes(500)), connect(hello(7)),
            connect(hello(1))]


def bad_replies():
    """The daemon aborts on -1028 from enabling a rule, so every command gets a turn at it."""
    results = [message(REPLY, value=-1028), message(REPLY, value=-1), message(REPLY, value=7),
               message(REPLY, b"surplus"), RANDOM.randbytes(HEADER.size)]
    for target in (CREATE_GROUP, ADD_COUNTER, ADD_QUEUE, CREATE_NOTIFIER, CREATE_SESSION,
                   CREATE_CHANNEL, ADD_RING, CREATE_RULE, SET_ENABLED):
        for result in results:
            Application(lambda kind, t=target, r=result: r if kind == t else message(REPLY)
                        ).commands.shutdown(socket.SHUT_RDWR)


def bad_requests():
    for text in (RANDOM.randbytes(100), message(DECLARE_EVENT, b"x" * 100)[:40],
                 message(DECLARE_EVENT, event(b'a"; }')), message(DECLARE_ENUM, counted()),
                 message(DECLARE_EVENT, event(b"a", field(b"x"), field(b"x"))),
                 HEADER.pack(2**31, DECLARE_EVENT, 0, 0, 0, 0)):
        application = Application()
        application.requests.sendall(text)
        try:
            assert application.requests.recv(1) == b""
        except ConnectionResetError:
            pass


def odd_declarations():
    """All are well formed, and the daemon must print each readably or not at all."""
    application = Application()
    assert application.declare(DECLARE_EVENT, event(b"early")) < 0
    assert application.declare(DECLARE_CHANNEL, counted(field(b"not a name"))) < 0
    assert application.declare(DECLARE_CHANNEL, counted()) == 0
    results = []
    for number in range(300):
        fields = [random_field() for _ in range(RANDOM.randrange(4))]
        for kind, encoded in fields:
            if kind == ENUM and RANDOM.randrange(5):
                application.declare(DECLARE_ENUM, counted(encoded))
        uri = bytes(RANDOM.choices(b'a"\\\n\t%\xff', k=RANDOM.choice([0, 5, 16383])))
        results.append(application.declare(
            DECLARE_EVENT, event(b"odd:%d" % number, *(f for _, f in fields), uri=uri)))
        application.declare(DECLARE_ENUM, counted(field(b"f", ENUM, inner=b"e\0" + counted())),
                            NEW_WINDOW)
    assert results.count(0) > 150 and results.count(0) < 300
    return application


def bad_notifications():
    """The trigger has a capture. Each of these lacks it, or has another token."""
    application = Application()
    slots = b""
    for token in range(4):
        for captures in (b"", b"\x90", b"\x91\xc1", b"\x91\xda\xff\xff", b"\x92\x01\x01"):
            body = struct.pack("=QH32x", token, 4000) + captures
            slots += struct.pack("=I", len(body) | 2**31) + body + bytes(-len(body) % 4)
    application.queue[16:] = slots + RANDOM.randbytes(65536 - len(slots))
    application.queue[:12] = struct.pack("=III", 60000, 0, 1)
    application.commands.shutdown(socket.SHUT_RDWR)


if __name__ == "__main__":
    kept = globals()[sys.argv[1]]()
    print("done", flush=True)
    sys.stdin.read()
