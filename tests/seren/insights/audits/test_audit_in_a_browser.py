from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

EVENT = """
    from seren.core.models import User
    from tests.support.factories import make_event
    make_event(User.objects.get(username=username), slug="audited").pk
"""


def test_a_worker_audits_an_upload_and_the_page_follows(stack, page):
    complaints = []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    event = stack.run(EVENT, username=stack.username)
    page.goto(f"{stack.url}/admin/core/event/{event}/insights/audit/")
    page.get_by_label("Username").fill(stack.username)
    page.get_by_label("Password").fill(stack.password)
    page.get_by_role("button", name="Log in").click()
    table = b"name,town,country\nAda,Oslo,NO\nBen,Oslo,NO\nCy,Rome,IT\nDee,Pisa,IT\n"
    file = {"name": "guests.csv", "mimeType": "text/csv", "buffer": table}
    page.get_by_label("Table", exact=True).set_input_files(file)
    page.get_by_role("button", name="Audit it").click()

    expect(page.get_by_text("“town” decides “country”.")).to_be_visible()
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert complaints == []
    assert Axe().run(page, "#audit").response["violations"] == []
