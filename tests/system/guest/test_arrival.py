"""However the tracer comes into a program, the program works as it does on LTTng-UST."""
import shutil
from pathlib import Path

import pytest

from tests.support import build, trace

HERE = "tests/system/guest/"
VISIT = ["tracepoint", "marker"]
KEEP_LIBRARIES = "-Wl,--no-as-needed"


def visitor():
    return build.shared_object(HERE + "visitor.c", name="libvisitor.so")


def host(*libraries):
    return build.program(HERE + "host.c", libs=[KEEP_LIBRARIES, *libraries])


def texts(path):
    return [event["text"] for event in trace.read(path, "guest:")]


@pytest.mark.parametrize("edits", [
    [["--add-rpath", "$ORIGIN/../lib"]],
    [["--add-needed", "libm.so.6"], ["--add-rpath", "/" + "long/" * 2000]],
])
def test_edited_binaries_start_and_record(edits):
    program = shutil.copy(build.program(HERE + "visitor.c", flags=["-DPROGRAM"]), ".")
    library = Path(shutil.copy(visitor(), ".")).resolve()
    for edit in edits:
        build.run("patchelf", *edit, program, library)
    for number, command in enumerate([[program], [host(), f"open={library}"],
                                      ["env", f"LD_PRELOAD={library}", host(), "visit"]]):
        build.run(*command)
        assert texts(trace.record(*command, output=f"trace{number}")[0]) == VISIT


def test_plugin_opens_when_static_tls_is_used_up():
    filler = "static __thread char room[32]; char *get(void) { return room; }"
    Path("filler.c").write_text(filler)
    build.run("gcc", "-shared", "-fPIC", "-ftls-model=initial-exec", "filler.c", "-o", "filler.so")
    for number in range(128):
        shutil.copy("filler.so", f"filler{number}.so")
    assert texts(trace.record(host(), "fill=128", f"open={visitor()}")[0]) == VISIT


@pytest.mark.parametrize("helper", ["dl", "fd", "fork", "libc-wrapper", "pthread-wrapper"])
def test_distributions_helpers_load_by_full_path(helper):
    preload = f"LD_PRELOAD={build.peer_lib()}/liblttng-ust-{helper}.so.1"
    path, _ = trace.record("env", preload, host(), "fork", f"open={visitor()}",
                           options=["-e", "guest,lttng_ust_dl"])
    assert texts(path) == VISIT
    assert bool(trace.read(path, "lttng_ust_dl:dlopen")) == (helper == "dl")


@pytest.mark.parametrize("call", ["unshare", "syscall"])
def test_user_namespace_can_be_entered(sandbox, call):
    if sandbox.run("unshare", "--user", "true", check=False).returncode:
        pytest.skip("this machine refuses user namespaces")
    for before in ([], ["fork"]):
        sandbox.run(host(), f"open={visitor()}", *before, call)
        sandbox.run(host(visitor()), "visit", *before, call)
        for library in ("fork.so.1", "libc-wrapper.so.1", "userspace-probe.so.0"):
            sandbox.run(host(), *before, call,
                        env={"LD_PRELOAD": build.LIB / f"liblttng-ust-{library}"})


@pytest.fixture(params=["tracer first", "library first"])
def keeper(request):
    """The order of loading decides whose fork handlers run first."""
    library = build.shared_object(HERE + "keeper.c", libs=[])
    order = ([library, *build.TRACER_LIBS] if request.param == "tracer first"
             else [*build.TRACER_LIBS, library])
    build.run("gcc", "-o", "keeper", KEEP_LIBRARIES, *order)
    return "./keeper", visitor()


@pytest.mark.parametrize("options", [None, [], ["--with", "dl", "--probe", "visit"]])
def test_lock_held_around_dlopen_and_across_fork(keeper, options):
    if options is None:
        build.run(*keeper)
    else:
        path, _ = trace.record(*keeper, options=options)
        assert len({event.context["vpid"] for event in trace.read(path, "guest:step")}) > 60


def test_lock_held_around_dlopen_and_across_fork_under_a_daemon(keeper, sessiond):
    folder = sessiond.start_session("guest:*", "lttng_ust_statedump:*", contexts=["vpid"])
    sessiond.run(*keeper)
    sessiond.lttng("destroy")
    assert trace.read(folder, "guest:step")


def test_child_of_vfork_traces_after_dlopen():
    path, _ = trace.record(host(), f"open={visitor()}", "vfork", "visit")
    pids = [event.context["vpid"] for event in trace.read(path, "guest:step")]
    assert len(pids) == 3 and pids[0] == pids[2] != pids[1]
