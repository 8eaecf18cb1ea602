import pytest

from matching.engine.learning import beliefs


@pytest.fixture(autouse=True)
def _short_chains(monkeypatch):
    monkeypatch.setattr(beliefs, "_MOST_SWEEPS", 64)
