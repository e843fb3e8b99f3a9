"""Restartable sequences, restarted by the real kernel at each of their instructions."""
import pytest

from tests.support import trace
from tests.support.build import program


@pytest.mark.parametrize("sequence, options", [
    ("word", ""), ("word", "--clock monotonic"), ("word", "-c procname,vtid"),
    ("bytes", ""), ("bytes", "--clock monotonic"), ("planned", "")])
def test_a_restart_loses_and_repeats_nothing(sequence, options):
    path, result = trace.record(program("tests/system/ring/restarts.c"), sequence,
                                options=options.split(), check=False)
    if result.returncode == 77:
        pytest.skip("this machine lacks rseq or ptrace")
    assert result.returncode == 0, result.stderr
    count, restarts = map(int, result.stdout.split())
    print(f"{restarts} restarts")
    assert restarts >= 20
    events = trace.read(path)
    own = [event for event in events if event["n"] >= 0]
    intruders = [event for event in events if event["n"] < 0]
    assert [event["n"] for event in own] == list(range(count))
    assert [event.fields for event in intruders] == [
        {"n": -n, "text": "handler"} for n in range(1, restarts + 1)]
    assert {event.fields.get("text") for event in own} == {
        None if sequence == "word" else "more than one round of the copying loop"}
    assert f"{len(events):,} events recorded, 0 lost" in result.stderr
