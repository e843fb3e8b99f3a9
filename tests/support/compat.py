"""This folder's programs, built on either set of headers."""
from tests.support import build

HERE = "tests/system/compat"


def peer_libs():
    """Links to LTTng-UST and leaves the choice of libraries to LD_LIBRARY_PATH."""
    return (f"-L{build.peer_lib()}", f"-Wl,-rpath-link,{build.peer_lib()}", "-llttng-ust",
            "-llttng-ust-common", "-ldl")


def prebuilt(*flags):
    """fields.c as a program that has only ever seen LTTng-UST."""
    return build.program(f"{HERE}/fields.c", f"{HERE}/fields-tp.c", flags=flags,
                         include=build.peer_include(), libs=peer_libs())


def ours(source, *flags, **options):
    return build.program(f"{HERE}/{source}", flags=flags, **options)


def library(source, *flags, **options):
    return build.shared_object(f"{HERE}/{source}", flags=flags, **options)


def calls(*flags):
    """calls.c, which does not link to the tracer."""
    return ours("calls.c", "-fno-builtin", "-finstrument-functions", *flags, libs=("-ldl",))


def contents(events):
    return [(event.name, event.fields) for event in events]
