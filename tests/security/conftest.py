import pytest

from tests.security.planted import plant
from tests.security.walking import Walker


@pytest.fixture
def planted(db):
    return plant()


@pytest.fixture
def walker(planted, settings):
    settings.METRICS_TOKEN = "for-the-monitor"
    # Or each of thousands of requests would first be looked for among the static files.
    settings.WHITENOISE_USE_FINDERS = settings.WHITENOISE_AUTOREFRESH = False
    return Walker(planted)
