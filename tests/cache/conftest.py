import pytest

from rally_lint.disk import cache_file


@pytest.fixture(autouse=True)
def _stamps_settle_at_once(monkeypatch):
    """So a run in this process relies on a file's times, as a real one does a little after an edit."""
    monkeypatch.setattr(cache_file, "_SETTLING_NS", 0)
