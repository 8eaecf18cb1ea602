import re

from playwright.sync_api import expect

from tests.support.phone import Phone, Venue

ARRIVE = """
    from seren.core.models import Event
    from tests.support.factories import make_attendees
    len(make_attendees(Event.objects.get(name="Browser meetup"), count))
"""
# The page stays, as it does while an answer is on its way.
HOLD_SUBMISSIONS = """() => {
    window.submissions = 0;
    addEventListener("submit", (event) => (submissions++, event.preventDefault()));
}"""


def test_from_signing_in_to_a_published_round(stack, new_context):
    page = new_context(timezone_id="Asia/Kolkata").new_page()
    complaints = []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.goto(f"{stack.url}/admin/")
    page.get_by_label("Username").fill(stack.username)
    page.get_by_label("Password").fill(stack.password)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="New event").click()
    expect(page.get_by_label("Time zone")).to_have_value(re.compile("^Asia/(Kolkata|Calcutta)$"))
    page.get_by_label("Name", exact=True).fill("Browser meetup")
    page.get_by_role("button", name="Create event").click()

    page.get_by_label("Table size").fill("3")
    stack.run(ARRIVE, count=6)
    expect(page.locator("#panel-present")).to_contain_text("6 ready")
    expect(page.get_by_label("Table size")).to_be_focused()
    page.get_by_role("button", name="Start round").click()
    expect(page.get_by_text("6 people at 2 tables")).to_be_visible()
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_role("timer")).to_contain_text(":")

    # A latecomer redraws the very panel that is being typed in.
    search = page.get_by_role("searchbox")
    search.fill("Per")
    stack.run(ARRIVE, count=1)
    expect(page.locator(".table li")).to_have_count(7)
    page.keyboard.type("son")
    expect(search).to_have_value("Person")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert complaints == []


def test_a_double_click_sends_one_announcement(stack, new_context):
    venue = Venue(stack)
    organiser = Phone(new_context(), f"{stack.url}/admin/core/event/{venue.run('event.pk')}/")
    page = organiser.open("console/").page
    page.get_by_label("Username").fill(stack.username)
    page.get_by_label("Password").fill(stack.password)
    organiser.tap("Log in")
    page.get_by_label("Announcement").fill("Lunch")
    page.wait_for_load_state()

    page.evaluate(HOLD_SUBMISSIONS)
    organiser.double_tap(page.get_by_role("button", name="Send to everyone"))
    assert page.evaluate("submissions") == 1
