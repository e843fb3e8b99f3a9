"""Writes CTF traces by hand, with exact times and any bytes, and runs the reading commands."""
import json
import struct
from pathlib import Path
from urllib.parse import quote

from tests.support.build import CLI, run

EPOCH_NS = 1_700_000_000 * 10**9  # 2023-11-14 22:13:20 UTC, the clock's zero
_PACKET = struct.Struct("<IIQQQQQI")
_METADATA = """/* CTF 1.8 */
typealias integer { size = 8; align = 8; signed = false; } := u8;
typealias integer { size = 32; align = 8; signed = false; } := u32;
typealias integer { size = 64; align = 8; signed = false; } := u64;
typealias integer { size = 32; align = 8; signed = true; } := s32;
typealias integer { size = 64; align = 8; signed = true; } := s64;
typealias integer { size = 32; align = 8; signed = true; base = 16; } := x32;
typealias floating_point { exp_dig = 8; mant_dig = 24; align = 8; } := f32;
typealias floating_point { exp_dig = 11; mant_dig = 53; align = 8; } := f64;
trace { major = 1; minor = 8; byte_order = le;
        packet.header := struct { u32 magic; u32 stream_id; }; };
env { %(env)s };
clock { name = "monotonic"; freq = 1000000000; offset_s = 1700000000; };
typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := stamp;
stream { id = 0;
        packet.context := struct { stamp timestamp_begin; stamp timestamp_end; u64 content_size;
                                   u64 packet_size; u64 events_discarded; u32 cpu_id; };
        event.header := struct { u32 id; stamp timestamp; };
        %(context)s };
"""
_CODES = {"u8": "B", "u32": "I", "u64": "Q", "s32": "i", "s64": "q", "x32": "i", "f32": "f",
          "f64": "d"}
_CONTEXTS = {"vpid": "s32", "vtid": "s32", "procname": "string"}


def _pack(kind, value):
    if kind == "string":
        return (value if isinstance(value, bytes) else value.encode()) + b"\0"
    return struct.pack("<" + _CODES[kind], value)


class Trace:
    """Declare types, add events in time order for each CPU, then write()."""

    def __init__(self, contexts=("vpid", "vtid"), env='command = "/usr/bin/server --fast";'):
        self.contexts = contexts
        members = "".join(f"{_CONTEXTS[name]} _{name}; " for name in contexts)
        self.metadata = _METADATA % {
            "env": env, "context": f"event.context := struct {{ {members} }};" if members else ""}
        self.types = {}
        self.packets = {}

    def declare(self, name, /, form=None, tsdl=None, key=None, **fields):
        """`form` is a marker's format. With `tsdl`, events give their payload as `raw` bytes."""
        number = len(self.types)
        self.types[key or name] = number, fields
        members = tsdl or "".join(f"{kind} _{field}; " for field, kind in fields.items())
        uri = "" if form is None else f'model.emf.uri = "printf:{quote(form)}";'
        self.metadata += (f'event {{ name = "{name}"; id = {number}; stream_id = 0; {uri}\n'
                          f"        fields := struct {{ {members} }}; }};\n")
        return self

    def add(self, time_ns, name, *values, pid=10, tid=11, procname="", cpu=0, raw=b""):
        number, fields = self.types[name]
        known = {"vpid": pid, "vtid": tid, "procname": procname}
        packet = self.packets.setdefault(cpu, [[time_ns, time_ns, 0, []]])[-1]
        packet[1] = time_ns
        packet[3] += [struct.pack("<IQ", number, time_ns),
                      *(_pack(_CONTEXTS[context], known[context]) for context in self.contexts),
                      *map(_pack, fields.values(), values), raw]
        return self

    def next_packet(self, lost=0, cpu=0):
        _, end, total, _ = self.packets[cpu][-1]
        self.packets[cpu].append([end, end, total + lost, []])
        return self

    def write(self, folder="trace"):
        folder = Path(folder)
        folder.mkdir(parents=True)
        (folder / "metadata").write_text(self.metadata)
        for cpu, packets in self.packets.items():
            with open(folder / f"stream_{cpu}", "wb") as stream:
                for begin, end, lost, parts in packets:
                    body = b"".join(parts)
                    bits = 8 * (_PACKET.size + len(body))
                    stream.write(_PACKET.pack(0xC1FC1FC1, 0, begin, end, bits, bits, lost, cpu))
                    stream.write(body)
        return folder


def cli(*words, **options):
    return run(CLI, *words, **options)


def view(trace, *words, **options):
    return cli("view", trace, *words, **options).stdout.split("\n")[:-1]


def strict_json(text):
    """Refuses what Python's reader lets pass: bytes that are not UTF-8, and NaN."""
    def refuse(word):
        raise ValueError(word)

    text.encode()
    return json.loads(text, parse_constant=refuse)


def view_json(trace, *words):
    return [strict_json(line) for line in view(trace, "--json", *words)]


def stats(trace, *words):
    """The JSON summary, with its events and spans by name."""
    summary = strict_json(cli("stats", trace, "--json", *words).stdout)
    for key in ("events", "spans"):
        summary[key] = {row["name"]: row for row in summary[key]}
    return summary
