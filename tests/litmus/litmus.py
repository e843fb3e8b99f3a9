"""Reads pairs.txt, and writes its executions for herd7 in the instructions that GCC chooses."""
import re
from pathlib import Path
from typing import NamedTuple


class Step(NamedTuple):
    verb: str
    order: str
    word: str = ""
    first: str = ""
    second: str = ""

    @property
    def acquires(self):
        return self.order in ("acquire", "both", "sc")

    @property
    def releases(self):
        return self.order in ("release", "both", "sc")


class Execution(NamedTuple):
    pair: str
    title: str
    threads: list
    ending: list


def _step(text):
    operation, *operands = text.split()
    verb, _, order = operation.partition(".")
    return Step(verb, "release" if verb == "commit" else order, *operands)


def executions():
    text = Path(__file__).with_name("pairs.txt").read_text()
    for pair, title, body in re.findall(r"^([\w-]+): (.*)\n((?:\t.*\n)+)", text, re.M):
        lines = [[_step(step) for step in line.split(";")] for line in body.splitlines()]
        yield Execution(pair, title, [line for line in lines if line[0].verb != "finally"],
                        [line[0] for line in lines if line[0].verb == "finally"])


def _relaxed(thread):
    return [step._replace(order="") for step in thread if step.verb != "fence"]


class AArch64:
    """Armv8.0, where a swap is an exclusive load and store."""
    name, model = "AArch64", "aarch64.cat"

    def without_barriers(self, thread):
        return _relaxed(thread)

    def addresses(self, thread):
        return [f"X{4 * idx}={step.word}" for idx, step in enumerate(thread) if step.word]

    def translate(self, step, idx):
        """Returns the instructions, and the values that registers must end with."""
        place, seen, new, status = f"[X{4 * idx}]", 4 * idx + 1, 4 * idx + 2, 4 * idx + 3
        if step.verb == "fence":
            return ["DMB ISH" if step.releases else "DMB ISHLD"], {}
        if step.verb == "load":
            return [f"LD{'A' * step.acquires}R W{seen},{place}"], {f"X{seen}": step.first}
        if step.verb == "store":
            return [f"MOV W{new},#{step.first}", f"ST{'L' * step.releases}R W{new},{place}"], {}
        return [f"MOV W{new},#{step.second}", f"LD{'A' * step.acquires}XR W{seen},{place}",
                f"ST{'L' * step.releases}XR W{status},W{new},{place}"], {
                    f"X{seen}": step.first, f"X{status}": 0}


class AArch64Atomics(AArch64):
    """Armv8.1, where C's swaps are single instructions. The sequences stay as they are."""

    def translate(self, step, idx):
        if step.verb != "swap":
            return super().translate(step, idx)
        seen, new = 4 * idx + 1, 4 * idx + 2
        return [f"MOV W{seen},#{step.first}", f"MOV W{new},#{step.second}",
                f"CAS{'A' * step.acquires}{'L' * step.releases} W{seen},W{new},[X{4 * idx}]"], {
                    f"X{seen}": step.first}


class X86:
    name, model = "X86", "x86tso.cat"

    def without_barriers(self, thread):
        """The processor lets only a load pass a store. All else is the compiler's reordering."""
        thread = _relaxed(thread)
        if [step.verb for step in thread] == ["store", "load"]:
            return thread
        return [thread[-1], *thread[:-1]]

    def addresses(self, thread):
        return []

    def translate(self, step, idx):
        register, place = ("EAX", "EBX", "ECX", "EDX")[idx], f"[{step.word}]"
        if step.verb == "fence":
            return ["MFENCE"] * (step.order == "sc"), {}
        if step.verb == "store":
            return [f"MOV {place},${step.first}"] + ["MFENCE"] * (step.order == "sc"), {}
        return {
            "load": [f"MOV {register},{place}"],
            "commit": [f"MOV {register},{place}", f"MOV {place},${step.second}"],
            "swap": [f"MOV {register},${step.second}", f"XCHG {place},{register}"],
        }[step.verb], {register: step.first}


def render(processor, threads, ending):
    """The text of a litmus test that asks whether the execution exists."""
    addresses, columns = [], []
    conditions = [f"{step.word}={step.first}" for step in ending]
    for number, thread in enumerate(threads):
        addresses += [f"{number}:{address};" for address in processor.addresses(thread)]
        columns.append([f"P{number}"])
        for idx, step in enumerate(thread):
            instructions, values = processor.translate(step, idx)
            columns[-1] += instructions
            conditions += [f"{number}:{register}={value}" for register, value in values.items()]
    rows = [" | ".join(column[row] if row < len(column) else "" for column in columns) + " ;"
            for row in range(max(map(len, columns)))]
    return "\n".join([f"{processor.name} execution", "{", *addresses, "}", *rows,
                      "exists (" + " /\\ ".join(conditions) + ")\n"])
