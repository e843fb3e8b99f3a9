"""Run as a recorded command: emits events of random shapes, and prints each one's values."""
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


generator = random.Random()
kept = []


def address(data):
    kept.append(data)
    return ctypes.addressof(data)


def random_schema(name, depth):
    fields = []
    pool = NAMES + (RARE_NAMES if generator.random() < 0.3 else [])
    for field_name in generator.sample(pool, generator.randint(0, 5)):
        kind = generator.choice([INTEGER, STRING, ARRAY, SEQUENCE] + [
            STRUCT, STRUCT_ARRAY, STRUCT_SEQUENCE] * (depth < 3))
        inner = kind >= STRUCT and random_schema(generator.choice(NAMES), depth + 1)
        fields.append(Field(field_name.encode(), kind, 4, generator.choice([1, 2, 4, 8]),
                            HIDDEN * (generator.random() < 0.1), generator.randint(0, 2), None,
                            address(inner) if inner else None))
    kept.append(fields)
    return Schema(name.encode(), (Field * len(fields))(*fields), len(fields), 13, None)


def random_value(field, shown):
    """The two words of a field's union lttng_ust_value. Adds what a reader shows to `shown`."""
    if field.kind in (INTEGER, STRING):
        shown.append(generator.randrange(1000))
        text = ctypes.create_string_buffer(b"%d" % shown[-1])
        return [shown[-1] if field.kind == INTEGER else address(text), 0]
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
