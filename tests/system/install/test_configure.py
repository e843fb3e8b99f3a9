"""What the build refuses."""
from tests.support import build


def test_configure_refuses_a_big_endian_processor():
    result = build.run(build.ROOT / "configure", "CPPFLAGS=-U__BYTE_ORDER__ -D__BYTE_ORDER__=4321",
                       check=False)
    assert result.returncode and "little-endian" in result.stderr
