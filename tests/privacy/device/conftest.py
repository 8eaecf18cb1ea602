from pathlib import Path

import pytest

import privacy.device

MODULE = Path(privacy.device.__file__).parent / "js" / "device.js"


@pytest.fixture
def open_tab(context):
    """Opens tabs with the module as `device`, on plain HTTP as at a venue.

    Playwright answers every request itself, so none reaches a network.
    """
    context.route("**/*", lambda route: route.fulfill(content_type="text/html", body=""))
    context.route("**/device.js", lambda route: route.fulfill(path=MODULE))

    def open_one():
        page = context.new_page()
        page.goto("http://venue.test/")
        page.evaluate("async () => { window.device = await import('/device.js'); }")
        assert page.evaluate("isSecureContext") is False
        return page

    return open_one
