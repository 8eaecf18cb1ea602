import httpx
import pytest
from django.conf import settings


def test_static_files_are_compressed_and_pages_allow_nothing_inline(stack):
    script = httpx.get(f"{stack.url}/static/device/device.js")
    assert script.headers["content-type"].startswith("text/javascript")
    assert script.headers["content-encoding"] == "gzip"
    policy = httpx.get(f"{stack.url}/admin/login/").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused(stack, chunked):
    body = b"x" * (settings.MAX_BODY_BYTES + 1)
    answer = httpx.post(f"{stack.url}/api/v1/", content=iter([body]) if chunked else body)
    assert (answer.status_code, answer.json()["errors"][0]["code"]) == (413, "too_large")


def test_a_large_chunked_form_reaches_the_admin(stack):
    with httpx.Client(base_url=stack.url, timeout=30) as browser:
        token = browser.get("/admin/login/").cookies["csrftoken"]
        pieces = [b"pad=", b"x" * settings.MAX_BODY_BYTES, f"&csrfmiddlewaretoken={token}".encode()]
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        assert browser.post("/admin/login/", content=iter(pieces), headers=form).status_code == 200
