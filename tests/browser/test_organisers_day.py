import pytest
from playwright.sync_api import expect

NEW_EVENT = """
    from tests.support.factories import make_attendees, make_event
    event = make_event(User.objects.get(username=username), time_zone="Africa/Nairobi")
    people = make_attendees(event, count)
    event.pk
"""
COMPLAIN = """
    from seren.chat.complaints import complain_about_message
    from seren.chat.messages import send_message
    from tests.support.factories import seat_of, table_mates
    round_, rude = event.rounds.get(), people[0]
    message = send_message(rude, seat_of(rude, round_), "Something rude")
    complain_about_message(table_mates(rude, round_)[0], message.pk, "Please help")
    rude.name
"""
RATE = """
    from matching.ratings import rate
    for person in people[1:]:
        rate(person, seat_of(person, round_), 4)
"""


@pytest.fixture
def open_event(stack, new_phone):
    def open_event(people):
        event = stack.run(NEW_EVENT, username=stack.username, count=people)
        page = new_phone().page
        page.set_viewport_size({"width": 1280, "height": 900})
        page.goto(f"{stack.url}/admin/core/event/{event}/console/")
        page.get_by_label("Username").fill(stack.username)
        page.get_by_label("Password").fill(stack.password)
        press(page, "Log in")
        return page

    return open_event


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def test_the_organisers_day(stack, open_event, new_phone):
    page = open_event(people=28)
    press(page, "Rooms", "link")
    page.get_by_label("Name").fill("Great Hall")
    press(page, "Add room")
    page.get_by_label("To table").fill("8")
    press(page, "Add tables")
    sees(page, "8 tables, 48 seats")

    press(page, "Console", "link")
    press(page, "Start round")
    page.locator(".table a").first.click()
    page.get_by_role("button", name="Swap with").first.click()
    sees(page, "have swapped")
    press(page, "Publish")
    expect(page.get_by_role("timer")).to_contain_text(":")

    press(page, "Projector and printing", "link")
    press(page, "Create a link")
    screen = new_phone().page
    screen.goto(page.get_by_label("Projector link").input_value())
    expect(screen.get_by_role("timer")).to_contain_text(":")
    sees(screen, "Page 2 of 2")
    press(page, "Revoke the link")
    sees(screen, "This link does not work")
    expect(screen.get_by_role("listitem")).to_have_count(0)

    press(page, "Console", "link")
    page.get_by_label("Announcement").fill("Lunch is ready")
    press(page, "Send to everyone")
    sees(page, "Lunch is ready")
    rude = stack.run(COMPLAIN)
    sees(page, "Something rude")
    press(page, "Remove from the event")
    sees(page, f"{rude} is removed from the event")
    press(page, "Handled")
    expect(page.get_by_text("Please help")).to_have_count(0)

    stack.run(RATE)
    press(page, "Close round")
    press(page, "Results", "link")
    expect(page.locator("section", has_text="Ratings by round")).to_contain_text("4.0")


def test_beat_publishes_a_sittings_round_by_itself(stack, open_event):
    page = open_event(people=4)
    now = stack.run("import datetime; f'{datetime.datetime.now(event.zone):%Y-%m-%dT%H:%M}'")
    press(page, "Timetable", "link")
    page.get_by_label("First tables at").fill(now)
    page.get_by_label("Rounds", exact=True).fill("1")
    press(page, "Add sitting")
    press(page, "Console", "link")
    sees(page, "Rounds published: 1 of 1")
    assert stack.run("event.rounds.get(state='published').seats.exclude(table=None).count()") == 4
