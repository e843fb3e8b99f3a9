"""Samples, the rows that compare them, and how they are printed."""
from dataclasses import dataclass, field
from math import inf
from statistics import median, quantiles


@dataclass
class Samples:
    values: list = field(default_factory=list)

    @property
    def median(self):
        return median(self.values)

    def minus(self, base):
        return Samples([value - base.median for value in self.values])

    def __str__(self):
        low, high = self.values[0], self.values[0]
        if len(self.values) > 1:
            low, _, high = quantiles(self.values, n=4, method="inclusive")
        digits = 2 if self.median < 10 else 1 if self.median < 1000 else 0
        spread = f" ({low:.{digits}f}–{high:.{digits}f})" if high > low else ""
        return f"{self.median:.{digits}f}{spread}"


def take_turns(rounds, **measures):
    """Runs each measure once a round, so that a change of load falls on all alike."""
    samples = {name: Samples() for name in measures}
    for _ in range(rounds):
        for name, measure in measures.items():
            samples[name].values += measure()
    return samples


@dataclass
class Row:
    """`gain` is how many times better ours is. `target` is the least gain that will do.

    No two rows have one title.
    """
    title: str
    unit: str
    ours: Samples
    other: Samples
    against: str = "LTTng-UST"
    target: float = 0
    more_is_better: bool = False
    charted: bool = False
    most: float = 0  # a target for ours alone

    @property
    def gain(self):
        less, more = self.ours.median, self.other.median
        if self.more_is_better:
            less, more = more, less
        return more / less if less else inf

    @property
    def is_missed(self):
        return self.gain < self.target or 0 < self.most < self.ours.median

    def __str__(self):
        return (f"| {self.title} | {self.unit} | {self.ours} | {self.other} | {self.against} "
                f"| {self.gain:.2f} |")

    def with_target(self):
        """Targets are for those who work on the tracer, so the manual leaves them out."""
        if not self.target and not self.most:
            return f"{self} |"
        aim = f"{self.most} {self.unit}" if self.most else f"{self.target:.2f}"
        return f"{self} {aim}, {'missed' if self.is_missed else 'met'} |"


HEADER = "| Measure | Unit | Ours | Other | The other is | Gain |\n|---|---|--:|--:|---|--:|"
HEADER_WITH_TARGET = HEADER.replace("\n", " Target |\n") + "---|"
