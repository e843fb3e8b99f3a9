"""Completion in bash."""
import pytest

from tests.support.build import CLI, ROOT, run

SCRIPT = '''source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
_lttng_ust; printf '%s\\n' "${COMPREPLY[@]}"'''


def offers(*words):
    return run("bash", "-c", SCRIPT, ROOT / "cli/completion/lttng-ust", CLI, *words).stdout.split()


@pytest.mark.parametrize("words, expected", [
    (["rec"], ["record", "recover"]),
    (["help", "v"], ["view"]),
    (["record", "--sub"], ["--subbuf-size"]),
    (["stats", "trace", "--slo"], ["--slowest"]),
    (["record", "--loglevel", "w"], ["warning"]),
    (["record", "--clock", "=", "t"], ["tsc"]),
    (["record", "-c", "vpid,pro"], ["vpid,procname"]),
    (["record", "--", "./server", "--sub"], []),
    (["view", ""], []),
], ids=str)
def test_offers(words, expected):
    assert offers(*words) == expected


def test_a_command_follows_the_separator():
    assert "babeltrace2" in offers("record", "--", "babeltr")


@pytest.mark.parametrize("option", ["--loglevel", "--with", "-c"])
def test_the_recorder_takes_every_offered_value(option):
    values = offers("record", option, "")
    assert values
    for value in values:
        run(CLI, "record", "-o", value, option, value, "--", "true")
