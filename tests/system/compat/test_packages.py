"""Programs that Debian built against LTTng-UST, as they are, on our libraries."""
import re
import shutil

import pytest

from tests.support import build, trace
from tests.support.compat import HERE

AGENTS = ("jul", "log4j")
PYTHON_PROGRAM = """
import logging, lttngust
def order():
    logging.getLogger("shop").warning("sold %d %s", 3, "cr\\u00eapes")
    logging.getLogger("other").error("not enabled")
order()
"""


def test_python_agent(sessiond):
    root = build.unpacked("python-agent", "python3-lttngust")
    path = sessiond.start_session(start=False)
    sessiond.lttng("enable-event", "--python", "shop")
    sessiond.lttng("start")
    sessiond.run("/usr/bin/python3", "-B", "-c", PYTHON_PROGRAM, env={
        "PYTHONPATH": root / "usr/lib/python3/dist-packages",
        "LTTNG_UST_PYTHON_REGISTER_TIMEOUT": "60000"})
    sessiond.lttng("destroy")
    event, = trace.read(path)
    assert event.name == "lttng_python:event"
    assert {name: value for name, value in event.fields.items()
            if name not in ("asctime", "thread")} == {
        "msg": "sold 3 cr\u00eapes", "logger_name": "shop", "funcName": "order", "lineno": 4,
        "int_loglevel": 30, "threadName": "MainThread"}


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_java_agents_with_application_contexts(sessiond):
    root = build.unpacked("java-agent", "liblttng-ust-agent-java", "liblttng-ust-agent-java-jni",
                          "liblog4j1.2-java")
    for agent in AGENTS:
        sessiond.lttng("create", agent, f"--output={agent}")
        sessiond.lttng("enable-event", f"--{agent}", "shop", "--filter", "$app.cart:items != 2")
        sessiond.lttng("add-context", f"--{agent}", *(
            f"--type=$app.cart:{key}" for key in ("items", "price", "owner", "absent")))
        sessiond.lttng("start")
    sessiond.run("java", "-XX:TieredStopAtLevel=1", "-cp",
                 f"{root}/usr/share/java/*", build.ROOT / HERE / "Logs.java", env={
                     "LD_LIBRARY_PATH":
                     f"{sessiond.sandbox.libraries}:{root}/usr/lib/{build.TRIPLET}/jni"})
    sessiond.lttng("destroy", "--all")
    events = [event for agent in AGENTS for event in trace.read(agent)]
    assert [(event.name, event["msg"]) for event in events] == [
        (f"lttng_{agent}:event", f"{agent} {items}") for agent in AGENTS for items in (1, 3)]
    # CTF 2 keeps the name as it is.
    assert [{re.sub(r"^(_app_cart_|\$app\.cart:)", "", name): value
             for name, value in event.context.items() if name != "cpu_id"} for event in events] == [
        {"items_tag": ("_int16", 2), "items": items, "price_tag": ("_float", 9), "price": 2.5,
         "owner_tag": ("_string", 11), "owner": "ada", "absent_tag": ("_none", 0), "absent": {}}
        for items in (1, 3, 1, 3)]
