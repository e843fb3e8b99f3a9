"""Recording a command, and reading a trace with babeltrace2."""
import re
from dataclasses import dataclass
from pathlib import Path

from tests.support.build import CLI, run
from tests.support.emulator import reads_on_host

_TOKEN = re.compile(r'''"((?:[^"\\]|\\.)*)"|(\[\d+\] =|[{}\[\]()=,:])|(\$\S+|[^\s{}\[\]()=,:"]+)''')
_LINE = re.compile(r"\[(-?\d+)\.(\d{9})\] (\S+): ?(.*)", re.S)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f",
            "v": "\v"}


@dataclass
class Event:
    """`fields` is the payload. `context` has cpu_id and the channel's contexts."""
    time_ns: int
    name: str
    context: dict
    fields: dict

    def __getitem__(self, name):
        return self.fields[name]


def _unescape(text):
    return re.sub(r"\\(x[0-9a-f]{2}|.)", lambda m: chr(int(m[1][1:], 16)) if len(m[1]) == 3
                  else _ESCAPES.get(m[1], m[1]), text)


def _number(word):
    try:
        return int(word, 0)
    except ValueError:
        return float(word)


def _value(tokens):
    """Structs become dicts, arrays lists, enums (label or None, value), variants their value."""
    string, mark, word = tokens.pop()
    if mark is None:
        return _unescape(string) if word is None else _number(word)
    if mark == "(":
        inside = []
        while tokens[-1][1] != ")":
            inside.append(tokens.pop())
        tokens.pop()
        return inside[0][0], _number(inside[-1][2])
    items, members = [], {}
    while tokens[-1][1] not in ("}", "]"):
        if tokens[-1][1] == "," or (tokens[-1][1] or "").endswith("] ="):
            tokens.pop()
        elif mark == "{" and tokens[-2][1] == "=":
            name = tokens.pop()[2]
            tokens.pop()
            members[name] = _value(tokens)
        else:
            items.append(_value(tokens))
    tokens.pop()
    return items if mark == "[" else items[0] if items else members


def _event(line):
    seconds, nanoseconds, name, rest = _LINE.match(line).groups()
    tokens = [match.groups() for match in _TOKEN.finditer(rest)][::-1]
    scopes = []
    while tokens:
        if tokens[-1][1] == ",":
            tokens.pop()
        scopes.append(_value(tokens))
    context = {key: value for scope in scopes[:-1] for key, value in scope.items()}
    return Event(int(seconds + nanoseconds), name, context, scopes[-1] if scopes else {})


def _print(trace):
    return run("babeltrace2", "--clock-seconds", "--no-delta", "--fields=callsite", trace)


@reads_on_host
def read(trace, prefix="", lossy=False):
    """The events whose names start with `prefix`. Fails on a warning, unless `lossy`."""
    result = _print(trace)
    assert lossy or not result.stderr, result.stderr
    events = (_event(line) for line in result.stdout.split("\n") if line)
    return [event for event in events if event.name.startswith(prefix)]


def discarded(warnings):
    """The events that babeltrace2's warnings report as lost."""
    assert "may have discarded" not in warnings, warnings
    return sum(int(n) for n in re.findall(r"discarded (\d+) events?", warnings))


@reads_on_host
def balance(trace):
    """(events read, events lost), as babeltrace2 sees them."""
    result = _print(trace)
    return result.stdout.count("\n"), discarded(result.stderr)


def record(*command, options=(), output="trace", **run_options):
    """Runs `lttng-ust record`. Returns (the trace's path, the CompletedProcess)."""
    result = run(CLI, "record", "-o", output, *options, "--", *command, **run_options)
    return Path(output).resolve(), result
