"""Run as a recorded command: emits events with every kind of field and random values."""
import ctypes
import struct
import sys
from ctypes import POINTER, Structure, c_char_p, c_uint32, c_uint64, c_void_p

from tests.system.record.random_events import (
    ARRAY, ENUM, FLOAT, HIDDEN, INTEGER, NAMES, RARE_NAMES, SEQUENCE, STRING, STRUCT,
    STRUCT_SEQUENCE, Field, Schema, address, generator)

SIGNED, HEX, NETWORK, TEXT = 1, 2, 4, 8
LABELS = [b"a", b"b", b"_c", b'"\\\n', "é".encode()]


class Label(Structure):
    _fields_ = [("text", c_char_p), ("first", c_uint64), ("last", c_uint64), ("flags", c_uint32)]


class Enum(Structure):
    _fields_ = [("name", c_char_p), ("labels", POINTER(Label)), ("count", c_uint32)]


def random_enum():
    """Its labels repeat. Its ranges overlap, unless the command line says `apart`."""
    firsts = generator.sample(range(-4, 9), generator.randint(0, 6))
    width = 0 if "apart" in sys.argv else 4
    labels = [Label(generator.choice(LABELS), first, first + generator.randint(0, width), 3)
              for first in firsts]
    return address(Enum(b"random_enum", (Label * len(labels))(*labels), len(labels)))


def random_field(name, depth):
    kind = generator.randint(INTEGER, STRUCT_SEQUENCE if depth < 3 else SEQUENCE)
    size = generator.choice([4, 8] if kind == FLOAT else [1, 1, 2, 4, 8])
    flags = [SIGNED, HEX, NETWORK] * (kind in (INTEGER, ENUM, ARRAY, SEQUENCE))
    flags += [TEXT] * (kind in (ARRAY, SEQUENCE) and size == 1)
    return Field(name.encode(), kind, size, generator.choice([1, 2, 4, 8]),
                 sum(flag for flag in flags if generator.random() < 0.4)
                 + HIDDEN * (generator.random() < 0.05), generator.randint(0, 4),
                 random_enum() if kind == ENUM else None,
                 address(random_schema(generator.choice(NAMES), depth + 1))
                 if kind >= STRUCT else None)


def random_schema(name, depth):
    pool = NAMES + (RARE_NAMES if generator.random() < 0.3 else [])
    fields = [random_field(each, depth) for each in generator.sample(pool, generator.randint(0, 5))]
    return Schema(name.encode(), (Field * len(fields))(*fields), len(fields), 13, None)


def random_bytes(count):
    data = bytes(generator.choice([0, 97, 98, 99, generator.randrange(256)]) for _ in range(count))
    return address(ctypes.create_string_buffer(data))


def random_value(field):
    """The two words of a union lttng_ust_value."""
    if field.kind in (INTEGER, ENUM):
        return [generator.choice([generator.randint(-5, 12), generator.getrandbits(64)]), 0]
    if field.kind == FLOAT:
        real = struct.unpack("Q", struct.pack("d", generator.uniform(-1e6, 1e6)))[0]
        return [generator.choice([real, generator.getrandbits(64)]), 0]
    if field.kind == STRING:
        return [random_bytes(generator.randint(0, 9)), 0]
    count = 1 if field.kind == STRUCT else field.count
    if field.kind in (SEQUENCE, STRUCT_SEQUENCE):
        count = generator.randint(0, 3)
    if field.kind < STRUCT:
        return [random_bytes(count * field.size), count]
    return [random_values(Schema.from_address(field.structure), count), count]


def random_values(schema, count):
    words = [word for _ in range(count) for field in schema.fields[:schema.count]
             for word in random_value(field)]
    return address((c_uint64 * len(words))(*words))


def main():
    generator.seed(int(sys.argv[1]))
    tracer = ctypes.CDLL("liblttng-ust.so.1")
    events = []
    for number in range(200):
        schema, event = random_schema(f"random:e{number}", 0), c_void_p()
        if tracer.lttng_ust_event_create(ctypes.byref(schema), ctypes.byref(event)) == 0:
            events.append((schema, event))
    for schema, event in generator.choices(events, k=800):
        tracer.lttng_ust_event_emit(event, c_void_p(random_values(schema, 1)))


main()
