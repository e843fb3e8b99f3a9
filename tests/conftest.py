"""Options, fixtures and the closing line for the whole suite."""
import platform
import signal

import pytest

from tests.support import build
from tests.support.emulator import IS_EMULATED
from tests.support.sessiond import sandbox, sessiond  # noqa: F401


def pytest_addoption(parser):
    parser.addoption("--campaign", action="store_true", help="run campaigns at full length")


def pytest_configure():
    """Programs inherit ignored and blocked signals, as nohup or a CI runner may leave them."""
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGTSTP,
                   signal.SIGTTIN, signal.SIGTTOU, signal.SIGUSR1, signal.SIGUSR2):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)


def pytest_collection_modifyitems(config, items):
    marks = {"x86_64", "aarch64"} - {platform.machine()}
    if IS_EMULATED:
        marks.add("unemulated")

    def is_left_out(item):
        return any(map(item.get_closest_marker, marks))

    config.hook.pytest_deselected(items=[item for item in items if is_left_out(item)])
    items[:] = [item for item in items if not is_left_out(item)]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """The emulated machine is ours, so it has no excuse for lacking anything."""
    report = (yield).get_result()
    if IS_EMULATED and report.skipped:
        report.outcome, report.longrepr = "failed", f"it was skipped: {report.longrepr}"


@pytest.fixture
def rounds(request):
    """rounds(quick, full) gives the length of a campaign in this run."""
    return lambda quick, full: full if request.config.getoption("--campaign") else quick


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, with none of the caller's tracing settings."""
    monkeypatch.chdir(tmp_path)
    for name in build.tracing_variables():
        monkeypatch.delenv(name)
    monkeypatch.setenv("LTTNG_HOME", str(tmp_path))
    # A killed recorder leaves its socket's file behind.
    monkeypatch.setenv("TMPDIR", str(tmp_path))


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return

    def count(*kinds):
        return sum(len(reporter.stats.get(kind, [])) for kind in kinds)

    print(f"{count('passed', 'xpassed')} passed, {count('failed', 'error')} failed, "
          f"{count('skipped', 'xfailed')} skipped")
