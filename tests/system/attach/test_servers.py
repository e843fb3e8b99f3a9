"""Attaching again and again to real servers under load, and killing the recorder at random."""
import itertools
import random
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import attach, build, servers
from tests.support.probe import x86_64_only
from tests.support.reading import stats

pytestmark = [x86_64_only, pytest.mark.skipif(attach.SCOPE > 0, reason="Yama forbids ptrace")]
CALLS = 40
PYTHON = """
import hashlib, json, os, sys, threading, time
def churn():
    first = None
    while True:
        digest = hashlib.sha1(json.dumps([str(n) for n in range(3000)]).encode()).digest()
        if digest != (first := first or digest):
            os._exit(1)
        time.sleep(0.002)
for _ in range(3):
    threading.Thread(target=churn, daemon=True).start()
print("ready", flush=True)
for line in sys.stdin:
    threads = [threading.Thread(target=os.getppid) for _ in range(int(line))]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    print(threading.active_count(), flush=True)
"""


@pytest.fixture
def place():
    """A folder, the command in it, and the options that run things there as an ordinary user."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield Path(folder), *attach.unprivileged(Path(folder))


def threads(pid):
    """But for jemalloc's, which starts one of its own when any new thread allocates."""
    names = build.run("ps", "-L", "-o", "comm=", "-p", pid).stdout.split()
    return [name for name in names if name != "jemalloc_bg_thd"]


def campaign(place, count, pids, options, span, work):
    """`work()` makes CALLS calls, and checks the server's answers."""
    folder, command, user = place
    chance = random.Random(count)
    before = {pid: threads(pid) for pid in pids}
    for i in range(count):
        if i % 4 == 1:
            with attach.start_recorder(pids[0], *options, cli=[command], **user) as recorder:
                time.sleep(chance.random() ** 2 * 0.3)
                recorder.kill()
            work()
        else:
            with attach.attached(pids[0], *options, cli=[command], **user) as recorder:
                work()
            assert " 0 lost" in recorder.summary
            found = stats(folder / "trace", "--slowest", 3)["spans"][span]
            assert (found["count"], found["unpaired"]) == (CALLS, 0), (i, recorder.summary)
        shutil.rmtree(folder / "trace", ignore_errors=True)
    for pid in pids:
        build.until(lambda: not attach.changed_code(pid), "the probes to go")
        build.until(lambda: threads(pid) == before[pid], "our threads to end")


@pytest.mark.campaign
def test_redis(place, rounds):
    folder, _, user = place
    total = itertools.count(CALLS, CALLS)

    def work():
        build.run(*servers.redis_load(folder, "-n", CALLS, "incr", "n"))
        assert int(servers.ask_redis(folder, "GET n").split()[1]) == next(total)

    with servers.redis(folder, **user) as server:
        with servers.running(*servers.redis_load(folder, "-l", "-t", "set,get")):
            campaign(place, rounds(4, 200), [server.pid],
                     ["--probe", "incrCommand@both", "--probe", "getCommand@both"],
                     "probe:incrCommand", work)


@pytest.mark.campaign
def test_nginx_workers(place, rounds):
    folder, _, user = place

    def fetch(n):
        answer = servers.ask(folder / "nginx.sock", b"GET /%d HTTP/1.0\r\n\r\n" % n)
        assert answer.startswith(b"HTTP/1.1 200") and answer.endswith(b"\n/%d" % n)

    def work():
        list(pool.map(fetch, range(CALLS)))
        # The answer leaves before the probed function returns.
        build.until(lambda: all(attach.status(pid, "State") == "S" for pid in workers))

    with servers.nginx(folder, **user) as server, ThreadPoolExecutor(4) as pool:
        workers = servers.children(server.pid)
        campaign(place, rounds(4, 200), [server.pid, *workers],
                 ["--children", "--probe", "ngx_http_core_rewrite_phase@both"],
                 "probe:ngx_http_core_rewrite_phase", work)
        assert servers.children(server.pid) == workers
    assert not (folder / "errors").read_text()


@pytest.mark.campaign
def test_threaded_python(place, rounds):
    def work():
        assert python(str(CALLS)) == "4"

    with attach.Host("/usr/bin/python3", "-c", PYTHON, **place[2]) as python:
        campaign(place, rounds(4, 200), [python.pid],
                 ["--probe", "libc.so.6:getppid@both", "--sdt", "python:function__entry",
                  "--probe", "PyThread_acquire_lock_timed@both"], "probe:getppid", work)
