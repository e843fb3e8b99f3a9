"""Samples, the rows that compare them, and how they are printed."""
from dataclasses import dataclass, field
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
    """`gain` is how many times better ours is. `target` is the least gain that will do."""
    title: str
    unit: str
    ours: Samples
    other: Samples
    against: str = "LTTng-UST"
    target: float = 0
    more_is_better: bool = False
    charted: bool = False

    @property
    def gain(self):
        ratio = self.other.median / self.ours.median
        return 1 / ratio if self.more_is_better else ratio

    def __str__(self):
        verdict = "" if not self.target else (
            f"{self.target:.2f}, {'met' if self.gain >= self.target else 'missed'}")
        return (f"| {self.title} | {self.unit} | {self.ours} | {self.other} | {self.against} "
                f"| {self.gain:.2f} | {verdict} |")


HEADER = ("| Measure | Unit | Ours | Other | The other is | Gain | Target |\n"
          "|---|---|--:|--:|---|--:|---|")
