from django.core.management import call_command
from playwright.sync_api import expect


def test_the_schema_is_valid_and_has_no_warning(tmp_path):
    file = tmp_path / "schema.yaml"
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", file)
    assert "/api/v1/events/{slug}/state" in file.read_text()


def test_the_docs_page_works_under_the_security_policy(stack, page):
    complaints, urls = [], []
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    page.on("request", lambda request: urls.append(request.url))
    response = page.goto(f"{stack.url}/api/v1/docs")
    assert "unsafe" not in response.headers["content-security-policy"]
    page.locator("#operations-Rounds-rate .opblock-summary-control").click()
    expect(page.locator("#operations-Rounds-rate")).to_contain_text("keep_in_touch")
    assert complaints == []
    assert all(url.startswith((stack.url, "data:")) for url in urls)
