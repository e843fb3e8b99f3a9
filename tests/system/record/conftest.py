"""A killed recorder leaves its socket's file behind: keep that in the test's own folder."""
import pytest


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
