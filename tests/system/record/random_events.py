"""Run as a recorded command: emits events of random shapes, and prints each one's values.

Its arguments are a seed, a count, and perhaps `wild`, which adds enums and names made to collide.
"""
import ctypes
import json
import random
import sys
from ctypes import POINTER, Structure, c_char_p, c_uint8, c_uint32, c_uint64, c_void_p

INTEGER, FLOAT, STRING, ENUM, ARRAY, SEQUENCE, STRUCT, STRUCT_ARRAY, STRUCT_SEQUENCE = range(9)
HIDDEN = 16
NAMES = ["x", "y", "s", "s_length", "x_length", "int", "Bool", "7up", "id", "v", "struct", "event",
         "stream", "trace", "env", "clock", "timestamp", "string"]
RARE_NAMES = ["_x", "__x", "_s", "_int", "_s_length", "__s_length", "_", "_Bool", "x_1", "_x_1"]


class Field(Structure):
    _fields_ = [("name", c_char_p), ("kind", c_uint8), ("size", c_uint8), ("length_size", c_uint8),
                ("flags", c_uint8), ("count", c_uint32), ("enumeration", c_void_p),
                ("structure", c_void_p)]


class Schema(Structure):
    """An event's. A struct's is its first three members."""
    _fields_ = [("name", c_char_p), ("fields", POINTER(Field)), ("count", c_uint32),
                ("loglevel", c_uint32), ("uri", c_char_p)]


class Label(Structure):
    _fields_ = [("text", c_char_p), ("first", c_uint64), ("last", c_uint64), ("flags", c_uint32)]


is_wild = "wild" in sys.argv
generator = random.Random()
kept = []


def address(data):
    kept.append(data)
    return ctypes.addressof(data)


def wild_name():
    """Few parts, so that names meet after flattening, prefixing or being cut short."""
    if generator.random() < 0.2:
        return generator.choice(NAMES + RARE_NAMES + ["Complex", "Imaginary"])
    parts = generator.choices(["a", "a", "b", "", "length", "length", "0", "2", "tag"],
                              k=generator.randint(1, 3))
    stem = "L" * generator.randint(236, 246) * (generator.random() < 0.1)
    return (stem + "_".join(parts))[:255] or "_"


def wild_text():
    return b"".join(generator.choices(
        [b'"', b"\\", b"\n", b"};", b"/*", b"_", b"a", b" ", b"%s", b"\xff", b"\xc3\xa9", b"int"],
        k=generator.randint(0, 4)))


def wild_enum():
    bounds = [0, 1, 5, 255, 256, 2**31, 2**32 - 1, 2**63 - 1, 2**63, 2**64 - 1]
    labels = [Label(wild_text(), *generator.choices(bounds, k=2), generator.randrange(8))
              for _ in range(generator.randint(0, 4))]
    array = (Label * len(labels))(*labels)
    kept.append(labels)
    return address(Schema(wild_name().encode(), ctypes.cast(array, POINTER(Field)), len(labels)))


def random_schema(name, depth):
    fields = []
    pool = NAMES + (RARE_NAMES if generator.random() < 0.3 else [])
    if is_wild:
        pool = sorted({wild_name() for _ in range(30)})
    for field_name in generator.sample(pool, generator.randint(0, 5)):
        if is_wild and generator.random() < 0.2:
            fields.append(Field(field_name.encode(), ENUM, generator.choice([1, 2, 4, 8]), 0,
                                generator.randrange(8), 0, wild_enum(), None))
            continue
        kind = generator.choice([INTEGER, STRING, ARRAY, SEQUENCE] + [
            STRUCT, STRUCT_ARRAY, STRUCT_SEQUENCE] * (depth < 3))
        inner = kind >= STRUCT and random_schema(generator.choice(NAMES), depth + 1)
        fields.append(Field(field_name.encode(), kind, 4, generator.choice([1, 2, 4, 8]),
                            HIDDEN * (generator.random() < 0.1), generator.randint(0, 2), None,
                            address(inner) if inner else None))
    if is_wild and not depth:
        fields.append(Field(b"last", INTEGER, 4))
    kept.append(fields)
    return Schema(name.encode(), (Field * len(fields))(*fields), len(fields), 13,
                  wild_text() if is_wild else None)


def random_value(field, shown):
    """The two words of a field's union lttng_ust_value. Adds what a reader shows to `shown`."""
    if field.kind in (INTEGER, STRING, ENUM):
        shown.append(generator.randrange(1000))
        text = ctypes.create_string_buffer(b"%d" % shown[-1])
        return [address(text) if field.kind == STRING else shown[-1], 0]
    count = 1 if field.kind == STRUCT else field.count
    if field.kind in (SEQUENCE, STRUCT_SEQUENCE):
        count = generator.randint(0, 2)
        shown.append(count)
    if field.kind < STRUCT:
        elements = [generator.randrange(1000) for _ in range(count)]
        shown.extend(elements)
        return [address((c_uint32 * count)(*elements)), count]
    return [random_values(Schema.from_address(field.structure), count, shown), count]


def random_values(schema, count, shown):
    words = [word for _ in range(count) for field in schema.fields[:schema.count]
             for word in random_value(field, [] if field.flags else shown)]
    return address((c_uint64 * len(words))(*words))


def main():
    generator.seed(int(sys.argv[1]))
    tracer = ctypes.CDLL("liblttng-ust.so.1")
    for number in range(int(sys.argv[2])):
        schema, event, shown = random_schema(f"random:e{number}", 0), c_void_p(), []
        if tracer.lttng_ust_event_create(ctypes.byref(schema), ctypes.byref(event)) == 0:
            tracer.lttng_ust_event_emit(event, c_void_p(random_values(schema, 1, shown)))
            print(json.dumps(shown))


if __name__ == "__main__":
    main()
