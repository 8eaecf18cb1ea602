import gzip

import pytest

from tests.browser.test_attendees_day import ANNOUNCE, SAY
from tests.browser.test_topics import SLIDERS

MATES = [
    {"name": "Amara Okafor", "role": "Data engineer", "spot_me": "yellow jacket"},
    {"name": "Jonas Weber", "about": "Rewriting our search", "newcomer": True},
]
TICK_BACK = """
    from matching.ratings import rate
    amara, mei = (event.attendees.get(name=name) for name in ("Amara Okafor", "Mei Lin"))
    event.attendees.filter(pk=amara.pk).update(contact_email="amara@example.org")
    rate(amara, f.seat_of(amara, event.rounds.get()), 5, [mei.pk])
"""
ASK = """
    from matching.presence import change_states, checked_in
    change_states(event, checked_in(event).filter(attendee=mei), "asked")
"""
PAGES = [
    *("meetings/1-1/", "meetings/1-1/chat/", "meetings/", "connections/", "announcements/"),
    *("closing-question/", "me/", "me/devices/", "me/data/", "meetings/9-9/", "nothing/"),
]


def tour(venue, phone):
    """Visit each page and state in turn, and yield its name."""
    phone.page.goto(venue.stack.url)
    yield "index"
    phone.open("sign-in/#WRONG").tap("Sign in")
    phone.sees("mistyped")
    yield "sign-in"
    phone.open().page.get_by_text("Languages you can talk in").click()
    yield "join"
    phone.join("Mei Lin")
    yield "code"
    phone.open("topics/").tick("Web testing")
    phone.tick("Data scaling")
    yield "pick"
    for step in ("pin", "sliders", "noise"):
        phone.tap("Next")
        yield step
        if step == "sliders":
            phone.page.get_by_role("slider").fill("7")
    phone.tap("Show my report")
    phone.sees("Ready to send")
    yield "report"
    phone.tap("Send")
    phone.sees("I’m here")
    yield "away"
    phone.tap("I’m here")
    phone.sees("You’re in")
    yield "waiting"
    venue.seat_everyone()
    phone.table_number()
    venue.run(SAY, name="Jonas Weber", text="I’m fetching a coffee. Anyone else?")
    venue.run(ANNOUNCE, text="Lunch is served in the courtyard from 12:30.")
    phone.say("Tea, please!")
    phone.sees("Lunch is served")
    yield "table"
    phone.context.set_offline(True)
    phone.say("No sugar")
    phone.sees("Waiting to send")
    yield "offline"
    phone.context.set_offline(False)
    venue.run(TICK_BACK)
    phone.tap("Rate this meeting")
    phone.page.get_by_label("Keep in touch").first.check()
    yield "rating"
    phone.rate(4)
    phone.sees("ticked each other")
    phone.tap("Report")
    phone.sees("this one message")
    yield "complaint"
    phone.tap("Alert the organisers")
    phone.sees("have been alerted")
    yield "person"
    phone.tap("Block")
    phone.sees("You share a table")
    yield "blocked"
    for path in [*PAGES, "me/blocked/"]:
        phone.open(path)
        yield path
    phone.tap("Jonas Weber")
    phone.tap("Move me discreetly")
    phone.sees("No table this round")
    yield "no seat"
    venue.run(ASK)
    phone.sees("Are you still here?")
    yield "asked"
    phone.tap("Pause")
    phone.sees("until you say so")
    yield "paused"
    phone.tap("Count me back in")
    phone.stops_seeing("until you say so")
    venue.run("rounds.close(event.rounds.get())")
    venue.run("len(f.make_attendees(event, 2))")
    venue.seat_everyone()
    venue.run("rounds.close(event.rounds.last())")
    phone.sees("How was round 2?")
    yield "prompt"
    venue.run("Event.objects.filter(pk=event.pk).update(ends_at='2020-01-01T00:00Z')")
    phone.open().sees("One last question")
    yield "ended"
    venue.run("from seren.people.removal import remove; remove(mei)")
    phone.sees("has removed you")
    yield "removed"
    phone.tap("Download or erase my data")
    phone.tick("cannot be undone")
    phone.tap("Erase me")
    phone.sees("Your data is erased")
    yield "erased"


@pytest.mark.in_the_browser
def test_every_page_is_accessible_and_fits_a_small_phone(venue, phone):
    venue.run(SLIDERS)
    venue.run("len([f.make_attendee(event, **card) for card in mates])", mates=MATES)
    phone.page.set_viewport_size({"width": 320, "height": 640})
    problems = {}
    for name in tour(venue, phone):
        problems[name] = phone.accessibility_violations()
        if phone.page.evaluate("document.documentElement.scrollWidth > 320"):
            problems[name].append("scrolls sideways")
    assert {name: found for name, found in problems.items() if found} == {}


@pytest.mark.in_the_browser
def test_the_first_page_is_under_100_kb_compressed(phone):
    phone.open().page.wait_for_load_state("networkidle")
    sizes = [len(gzip.compress(request.response().body())) for request in phone.requests]
    print(f"The first page is {sum(sizes)} bytes in {len(sizes)} requests.")
    assert len(sizes) >= 3
    assert sum(sizes) < 100_000
