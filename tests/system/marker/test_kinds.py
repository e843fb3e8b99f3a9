"""Levels, queries, C++ strings, bytes and spans."""
import shutil
from pathlib import Path

import pytest

from tests.support import trace
from tests.support.build import BUILD, ROOT, program, run
from tests.system.marker.support import COMPILERS, COPIED, LINKED, compile_main, every, named
from tests.support.reading import cli, stats, strict_json, view_json

STRINGS = """#include <string>
#include <string_view>
#include <vector>
std::string text = "abcdef"; std::string_view view = text; std::vector<char> bytes;
struct other { const char *c_str() const { return ""; } } object;
struct constants { static const int undefined = 3; };
template <int A, int B> int sum() { return A + B; }"""


def recorded(*options, command="./a.out"):
    folder, result = trace.record(command, options=options)
    return named(trace.read(folder)), result.stdout


def test_a_level_selects_a_marker():
    assert recorded("--loglevel", "warning", command=every(*COPIED)) == (
        [("shop:empty", {"shelf": 7})], "0\n")


@pytest.mark.parametrize("cc", ["gcc", "g++"])
def test_a_query_follows_its_marker(cc):
    compile_main("""
        lttng_ust_marker_level(a, loud, LTTNG_UST_LEVEL_ERR, ""); lttng_ust_span(a, job, "");
        lttng_ust_marker(a, unwanted, ""); lttng_ust_marker_level(a, quiet, 14, "");
        printf("%d%d%d%d%d", lttng_ust_marker_enabled(a, loud), lttng_ust_marker_enabled(a, quiet),
               lttng_ust_marker_enabled(a, job_begin), lttng_ust_marker_enabled(a, unwanted),
               lttng_ust_marker_enabled(a, absent));""", "-DLTTNG_UST_MARKER_LEVEL=6", cc=cc,
                 before="#include <stdio.h>")
    assert run("./a.out").stdout == "00000"
    events, printed = recorded("--loglevel", "info", "-x", "a:unwanted")
    assert printed == "10100"
    assert [name for name, _ in events] == ["a:loud", "a:job_begin", "a:job_end"]


def test_a_provider_that_expands_to_no_name_is_taken_as_written():
    compile_main('trace_mark(errno, a, ""); trace_mark(EMPTY, b, "");'
                 'trace_mark(OUTER, EMPTY, "");', "-DEMPTY=", "-DOUTER=INNER", "-DINNER=app")
    assert [name for name, _ in recorded()[0]] == ["errno:a", "EMPTY:b", "app:EMPTY"]


@pytest.mark.parametrize("cc", ["g++", "clang++"])
def test_cxx_strings_are_text(cc):
    assert not compile_main("""
        trace_mark(a, b, "%s %d %s|%.2s|%.*s|%s|%s|%.1f", text + "g", sum<1, 2>(),
                   view.substr(1, 2), view, 3, text, std::string_view(), "plain", 0.5);
        trace_mark(a, b, "%2$s %1$s", view.substr(0, 1), "first");
        trace_mark(a, b, "%s", std::string(5000, 'x'));
        trace_mark(a, b, "%d %d", constants::undefined, [] { return 4; }());
        lttng_ust_span(a, c, "%s", text);""", "-std=c++17", "-Wall", "-Wextra", cc=cc,
                            before=STRINGS).stderr
    recorded()
    assert [event["message"] for event in view_json("trace")] == [
        "abcdefg 3 bc|ab|abc||plain|0.5", "first a", "x" * 5000, "3 4", "abcdef", ""]


@pytest.mark.parametrize("cc", ["g++", "clang++"])
def test_other_classes_and_misplaced_strings_do_not_compile(cc):
    wrong = ['"%s", bytes', '"%s", object', '"%d", text', '"%s", &text', '"%ls", text',
             '"%s %d", text, 1.5', '"%s %s", text', '"%2$s %1$s", text, 1']
    errors = compile_main("\n".join(f"trace_mark(a, b, {call});" for call in wrong), "-std=c++17",
                          "-fsyntax-only", "-w", cc=cc, before=STRINGS, check=False).stderr
    assert len([line for line in errors.splitlines() if "error: static" in line]) == len(wrong)


@pytest.mark.parametrize("cc", COMPILERS)
def test_a_number_for_a_string_does_not_compile(cc):
    wrong = ['"%s", 1', '"%s %d", 1, "a"', '"%d %% %m %-9s %.*s", 1, "a", 2, 3',
             '"%*.*s", 1, 2, 3.0']
    right = ['"%%s %d", 1', '"%m %*d %s", 1, 2, "a"', '"%-10.10d %s %ld", 1, "a", 2',
             '"%2$s %1$d", 1, "a"']
    for flags in ((), ("-DLTTNG_UST_DISABLE",)):
        errors = compile_main("\n".join(f"trace_mark(a, b, {call});" for call in wrong + right),
                              "-fsyntax-only", "-w", *flags, cc=cc, check=False).stderr
        assert errors.count("error: ") == errors.count("error: static") == len(wrong)


@pytest.mark.parametrize("cc", COMPILERS)
def test_no_jump_enters_a_span(cc):
    errors = compile_main('goto out; lttng_ust_span(a, b, ""); out:;', cc=cc, check=False).stderr
    assert "jump" in errors


def test_bytes_of_every_length():
    compile_main("""
        static unsigned char data[3000] = {1, 0, 0xab};
        trace_mark(a, b, "x=%*ph y=%2ph z=%d", 3, data, data + 1, 7);
        trace_mark(a, b, "x=%*ph y=%*ph", -1, data, 5, (void *)0);
        trace_mark(a, b, "x=%2$*1$ph", 1, data);
        trace_mark(a, b, "x=%*ph z=%d", 3000, data, 7);
        trace_mark(a, b, "x=%4phase", (void *)16);""")
    assert [fields for _, fields in recorded()[0]] == [
        {"x": [1, 0, 171], "y": [0, 171], "z": 7}, {"x": [], "y": []}, {"x": [1]},
        {"x": [1, 0, 171] + 2997 * [0], "z": 7}, {"x": 16}]


@pytest.mark.parametrize("cc, leave, flags", [
    ("g++", "throw 1", ()), ("clang++", "throw 1", ()),
    ("gcc", "pthread_exit(0)", ("-fexceptions",))])
def test_unwinding_ends_a_span(cc, leave, flags):
    call = "try { work(0); } catch (int) {}" if "+" in cc else (
        "pthread_t thread; pthread_create(&thread, 0, work, 0); pthread_join(thread, 0);")
    compile_main(call, *flags, cc=cc, before=f"""#include <pthread.h>
        static void *work(void *none) {{
            for (int i = 0; i < 3; i++) {{
                lttng_ust_span(a, turn, "i=%d", i);
                if (i) {leave};
            }}
            return none;
        }}""")
    assert [name for name, _ in recorded()[0]] == 2 * ["a:turn_begin", "a:turn_end"]


@pytest.mark.parametrize("cc", ["g++", "clang++"])
def test_spans_and_queries_work_in_generic_code_and_beside_qts_macros(cc):
    assert not compile_main("box<long>().work<4>(7); lambda(2.5);", "-std=c++20", "-Wall",
                            "-Wextra", "-Demit=", "-Dsignals=public", "-Dslots=", "-Dcheck(x)=",
                            cc=cc, before="""
        template <class T> struct box {
            template <int Level> void work(T n) {
                lttng_ust_span_begin(a, work, "n=%ld", n);
                if (lttng_ust_marker_enabled(a, mark))
                    lttng_ust_marker_level(a, mark, Level, "");
                lttng_ust_counter(a, count, n);
                lttng_ust_span_end(a, work, "size=%zu", sizeof(T));
            }
        };
        auto lambda = [](auto x) { lttng_ust_span(a, call, ""); lttng_ust_counter(a, real, x); };
        """).stderr
    assert recorded()[0] == [
        ("a:work_begin", {"n": 7}), ("a:mark", {}), ("a:count", {"value": 7}),
        ("a:work_end", {"size": 8}), ("a:call_begin", {}), ("a:real", {"value": 2.5}),
        ("a:call_end", {})]


def test_programs_built_on_the_first_release_are_served():
    """Its header compiled to these calls."""
    Path("old.c").write_text("""#include <lttng/ust-marker-site.h>
        static struct lttng_ust_marker_site site = {.event.schema.name = "a:b", .format = "n=%d"};
        static struct lttng_ust_marker_module module;
        int main(void) {
            lttng_ust_marker_module_load(&module, &site, &site + 1);
            lttng_ust_marker_emit(&site, "n=%d", 5);
            lttng_ust_marker_module_unload(&module);
        }""")
    run("gcc", "old.c", *LINKED)
    assert recorded()[0] == [("a:b", {"n": 5})]


def test_other_languages_can_ask_whether_an_event_is_enabled():
    compile_main("""
        struct lttng_ust_schema_event schema = {"a:b"};
        struct lttng_ust_event *event;
        int (*enabled)(const void *) = dlsym(RTLD_DEFAULT, "lttng_ust_event_enabled");
        if (!lttng_ust_event_create(&schema, &event)) printf("%d", enabled(event));""", *LINKED,
                 before="#include <dlfcn.h>\n#include <stdio.h>\n#include <lttng/ust-event.h>")
    assert (run("./a.out").stdout, recorded()[1]) == ("0", "1")


@pytest.mark.parametrize("has_index", [True, False])
def test_the_readers_select_by_level_and_print_golden_files(has_index):
    source = ROOT / "doc/examples/shipping"
    cli("record", "-o", "trace", program(source / "check.c", source / "stock.c",
                                         flags=[f"-I{BUILD}"], libs=()))
    if not has_index:
        for file in Path("trace").glob(".*"):
            shutil.rmtree(file) if file.is_dir() else file.unlink()
    assert cli("view", "--bare", "trace").stdout.splitlines() == [
        "stock:take_begin: item=tea count=2", "  stock:left: value=1", "stock:take_end",
        "stock:take_begin: item=tea count=5", "  stock:refused: left=1", "stock:take_end"]
    assert strict_json(cli("view", "--bare", "--json", "--loglevel=warn", "trace").stdout) == {
        "event": "stock:refused", "fields": {"left": 1}, "message": "left=1"}
    assert cli("view", "--bare", "--loglevel", "err", "trace").stdout == ""
    assert [name for name, row in stats("trace", "--loglevel", "4")["events"].items()
            if row["count"]] == ["stock:refused"]
