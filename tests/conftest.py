import os
import shutil

import pytest
from django.db import connections
from hypothesis.internal.conjecture import providers
from playwright.sync_api import expect

from tests.support import chance, services
from tests.support.stack import PATIENCE_MS

# Playwright keeps an event loop running in the test's thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
expect.set_options(timeout=PATIENCE_MS)
# Even with `derandomize`, Hypothesis draws on the literals of whichever of our modules are loaded,
# so its examples would depend on the tests that ran before. No setting turns that off.
providers.is_local_module_file = lambda path: False

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "locale": "en-GB"}
UNWANTED_FEATURES = [
    # The address bar's two popups cost each new phone three times what its own page does.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
    # This list replaces Playwright's own. These of it change how pages load, or call out.
    *("AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades"),
    *("PaintHolding", "ThirdPartyStoragePartitioning", "AimEnabled", "LensOverlay", "MediaRouter"),
    *("NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
]
QUIET_BROWSER = [
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
STORAGE_FIXTURES = {"db", "transactional_db", "running_stack"}


def pytest_collection_modifyitems(config, items):
    """On the services, leave out what would only repeat the run on the embedded defaults."""
    if services.ON_SERVICES:
        config.hook.pytest_deselected(items=[item for item in items if not _can_differ(item)])
        items[:] = filter(_can_differ, items)


def _can_differ(test):
    stores = test.get_closest_marker("django_db") or STORAGE_FIXTURES & set(test.fixturenames)
    return stores and not test.get_closest_marker("in_the_browser")


@pytest.fixture(autouse=True)
def seeded_secrets(request):
    with chance.seeded(request.node.nodeid):
        yield


@pytest.fixture(scope="session")
def playwright(playwright):
    yield playwright
    connections.close_all()  # Under its event loop, Django has opened a second set.


@pytest.fixture(scope="session")
def base_url():
    """Tests give whole addresses. pytest warns about the way that the plugin defines this."""


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("The browser tests need chromium on PATH.")
    return {**browser_type_launch_args, "executable_path": path, "args": QUIET_BROWSER}


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    """For `page`, `context` and `new_context()`, which gives each person a phone of their own."""
    return {**browser_context_args, **PHONE}


@pytest.fixture
def new_context(new_context):
    def patient_context(**options):
        context = new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        return context

    return patient_context


@pytest.fixture(scope="session")
def running_stack(tmp_path_factory):
    # No worker dies here, so only a busy machine could make a lease lapse.
    with services.running(tmp_path_factory.mktemp("stack"), SEREN_JOB_LEASE_SECONDS="600") as stack:
        yield stack


@pytest.fixture
def stack(running_stack):
    """Real server and workers, shared by a whole run: give each test's event a slug of its own."""
    start = len(running_stack.log)
    yield running_stack
    print(running_stack.log[start:])  # Shown when the test fails.
