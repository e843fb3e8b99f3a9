"""herd7 must forbid each execution, and allow it once any one thread has lost its barriers."""
import re
import shutil
from pathlib import Path

import pytest

from tests.litmus import litmus
from tests.support.build import run

if not shutil.which("herd7"):
    pytest.skip("herd7 is only in Debian testing: run ./dev test --on forky tests/litmus",
                allow_module_level=True)


def is_allowed(processor, threads, ending):
    Path("test.litmus").write_text(litmus.render(processor, threads, ending))
    result = run("herd7", "-model", processor.model, "test.litmus")
    found = re.search(r"^Observation execution \w+ (\d+) (\d+)$", result.stdout, re.M)
    assert found and int(found[2]) > 0, result.stdout + result.stderr
    return int(found[1]) > 0


@pytest.mark.parametrize("processor", [litmus.AArch64(), litmus.AArch64Atomics(), litmus.X86()],
                         ids=lambda processor: type(processor).__name__)
@pytest.mark.parametrize("execution", litmus.executions(), ids=lambda execution: execution.pair)
def test_the_barriers_forbid_it_and_each_is_needed(execution, processor):
    _, title, threads, ending = execution
    assert not is_allowed(processor, threads, ending), title
    ordered = [idx for idx, thread in enumerate(threads) if len(thread) > 1]
    assert len(ordered) >= 2
    for idx in ordered:
        weakened = [*threads[:idx], processor.without_barriers(threads[idx]), *threads[idx + 1:]]
        assert is_allowed(processor, weakened, ending), f"thread {idx} needs no barrier: {title}"
