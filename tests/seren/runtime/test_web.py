import pytest
from django.conf import settings


@pytest.fixture
def browser(stack):
    with stack.client() as browser:
        yield browser


def test_static_files_are_compressed_and_pages_allow_nothing_inline(browser):
    script = browser.get("/static/device/device.js")
    assert script.headers["content-type"].startswith("text/javascript")
    assert script.headers["content-encoding"] == "gzip"
    policy = browser.get("/admin/login/").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused(browser, chunked):
    body = b"x" * (settings.MAX_BODY_BYTES + 1)
    answer = browser.post("/api/v1/", content=iter([body]) if chunked else body)
    assert (answer.status_code, answer.json()["errors"][0]["code"]) == (413, "too_large")


def test_a_large_chunked_form_reaches_the_admin(browser):
    token = browser.get("/admin/login/").cookies["csrftoken"]
    pieces = [b"pad=", b"x" * settings.MAX_BODY_BYTES, f"&csrfmiddlewaretoken={token}".encode()]
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert browser.post("/admin/login/", content=iter(pieces), headers=form).status_code == 200
