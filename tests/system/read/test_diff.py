"""`lttng-ust diff`."""
import random

import pytest

from tests.support import trace as recording
from tests.support.build import program
from tests.support.reading import Trace, cli, strict_json


def simulate(folder, seed, parse=1.0, count=200, extra=False):
    """Requests that each call `parse`, with a long tail, a cold start, and a run's own speed."""
    generator, trace, now = random.Random(seed), Trace(), 0
    for name in ("request", "parse", "extra"):
        trace.declare(f"app:{name}_begin").declare(f"app:{name}_end")
    speed = generator.uniform(0.97, 1.03)
    for n in range(count):
        own, inner = (int(speed * ns * generator.lognormvariate(0, 0.2) * (1 if n else 20))
                      for ns in (50_000, 10_000 * parse))
        trace.add(now, "app:request_begin").add(now, "app:parse_begin")
        trace.add(now + inner, "app:parse_end").add(now := now + inner + own, "app:request_end")
    if extra:
        trace.add(now, "app:extra_begin").add(now + 5, "app:extra_end")
    return trace.write(folder)


def status(*words):
    return cli("diff", *words, check=False).returncode


@pytest.mark.parametrize("count", [20, 2000])
def test_like_runs_pass_and_a_function_twice_as_slow_fails(count):
    base = simulate("base", 0, count=count)
    for seed in range(1, 6):
        assert status(base, simulate(f"same{seed}", seed, count=count), "--fail-over", "30%") == 0
        assert status(base, simulate(f"slow{seed}", seed, 2, count), "--fail-over", "30%") == 3


@pytest.mark.x86_64
@pytest.mark.campaign
def test_real_runs_pass_unless_a_function_is_twice_as_slow(rounds):
    def record(name, factor):
        return recording.record(program("tests/system/read/timed.c", libs=()), 40, factor,
                                options=("--probe", "burn@both"), output=name)[0]

    for n in range(rounds(1, 20)):
        before, same, slow = record(f"a{n}", 1), record(f"b{n}", 1), record(f"c{n}", 2)
        assert [status(before, after, "--fail-over", "30%") for after in (same, slow)] == [0, 3]


def test_only_a_slower_median_past_the_limit_fails():
    fast, slow = simulate("fast", 1), simulate("slow", 2, parse=2)
    assert [status(fast, slow), status(slow, fast, "--fail-over", "30%"),
            status(fast, slow, "--fail-over", "150"), status(fast, slow, "--fail-over=30 %"),
            status(fast, slow, "--fail-over", "30%", "-x", "app:parse_*")] == [0, 0, 0, 3, 0]
    assert "app:parse" in cli("diff", fast, slow, "--fail-over", "30%", check=False).stderr


def test_self_time_tells_the_guilty_span_from_its_caller():
    traces = simulate("a", 1), simulate("b", 2, parse=5, extra=True)
    parse, request, extra = strict_json(cli("diff", *traces, "--json").stdout)["spans"]
    assert parse["name"] == "app:parse" and parse["p50_ns"]["change"] == pytest.approx(4, rel=0.2)
    assert [(row["p50_ns"]["exceeds_noise"], row["self_p50_ns"]["exceeds_noise"])
            for row in (parse, request)] == [(True, True), (True, False)]
    assert (extra["count"]["before"], extra["count"]["after"], extra["p50_ns"]) == (0, 1, None)
    lines = cli("diff", *traces).stdout.splitlines()
    assert lines[lines.index("app:parse") + 2].endswith("%  slower")
    assert "app:extra  (only after)" in lines


@pytest.mark.parametrize("words, expected, message", [
    (["a"], 2, "two traces"), (["a", "a", "--fail-over", "lots"], 2, "not a percentage"),
    (["a", "a", "--fail-over", "-5%"], 2, "not a percentage"), (["a", "b"], 1, "No such file")])
def test_bad_usage(words, expected, message):
    simulate("a", 1, count=1)
    result = cli("diff", *words, check=False)
    assert result.returncode == expected and message in result.stderr
