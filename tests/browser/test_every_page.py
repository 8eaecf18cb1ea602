import gzip

from tests.browser.test_topics import SLIDERS

MATES = [
    {"name": "Amara Okafor", "role": "Data engineer", "spot_me": "yellow jacket"},
    {"name": "Jonas Weber", "about": "Rewriting our search", "newcomer": True},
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
    yield "table"
    venue.run("rounds.close(event.rounds.get())")
    phone.sees("How was round 1?")
    yield "prompt"
    for path in ("meetings/1-1/", "meetings/", "me/", "me/devices/", "meetings/9-9/", "nothing/"):
        phone.open(path)
        yield path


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


def test_the_first_page_is_under_100_kb_compressed(phone):
    phone.open().page.wait_for_load_state("networkidle")
    sizes = [len(gzip.compress(request.response().body())) for request in phone.requests]
    print(f"The first page is {sum(sizes)} bytes in {len(sizes)} requests.")
    assert len(sizes) >= 3
    assert sum(sizes) < 100_000
