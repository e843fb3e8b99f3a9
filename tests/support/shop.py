"""The binaries that `list` and `doctor` look at."""
from tests.support.build import TRACER_LIBS, peer_include, peer_lib, program

HERE = "tests/system/inspect"


def shop(flags=(), libs=TRACER_LIBS, **options):
    return program(f"{HERE}/shop.c", f"{HERE}/provider.c", flags=flags, libs=libs, **options)


def peer_shop():
    """Built on LTTng-UST, which it finds by its own search path."""
    return shop(include=peer_include(), libs=(
        f"-L{peer_lib()}", f"-Wl,-rpath,{peer_lib()}", "-Wl,--disable-new-dtags",
        "-llttng-ust", "-llttng-ust-common", "-ldl"))


def plain(*flags):
    return program(f"{HERE}/plain.c", flags=flags, libs=())
