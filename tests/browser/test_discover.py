import pytest
from playwright.sync_api import expect

from tests.support.discover import (
    arrive,
    card,
    cards,
    fill_hall,
    is_on,
    press,
    reopen,
    take_traffic,
    titles,
)

pytestmark = pytest.mark.in_the_browser

HOSTILE = '<img src=x onerror="throw 1"></script>{{7}}' + "W" * 30
VIEWS = [
    ("People", "For you"),
    ("People", "Directory"),
    ("Talks", "For you"),
    ("Talks", "Programme"),
    ("Talks", "My agenda"),
    ("Sponsors",),
    ("Map",),
]


@pytest.fixture
def hall(venue):
    fill_hall(venue)
    return venue


def go(phone, *buttons):
    for button in buttons:
        phone.tap(button)


def test_different_picks_make_identical_requests_and_different_suggestions(hall, new_phone):
    """One attendee on two phones, so that not even an id or a cookie's owner differs."""
    one, other = new_phone(), new_phone()
    code = arrive(one, "Mei", ["Web testing"])
    other.sign_in(code)
    other.pick(["Systems security", "Systems scaling"])
    reopen(other)
    go(other, "Sponsors", "Hide all sponsors", "People")
    for phone in (one, other):
        take_traffic(phone)
        reopen(phone)
    ours, theirs = take_traffic(one), take_traffic(other)

    assert (titles(one)[0], titles(other)[0]) == ("Amara Okafor", "Zoë Weber")
    expect(cards(one).first).to_contain_text("Because you picked Web testing")
    go(one, "Directory")
    one.page.get_by_role("searchbox").fill("zoe")
    assert titles(one) == ["Zoë Weber"]
    for phone in (one, other):
        go(phone, "Talks")
    assert (titles(one), titles(other)) == (
        ["Flaky tests", "Sandboxes"],
        ["Sandboxes", "Flaky tests"],
    )
    press(one, "Flaky tests", "Add to agenda")
    go(one, "Sponsors")
    expect(cards(one).locator("img[src^='data:image/webp']")).to_have_count(3)
    press(one, "Warehouse", "Hide")
    one.page.mouse.wheel(0, 2000)
    for phone, topic in ((one, "Web testing"), (other, "Systems s")):
        go(phone, "Map")
        phone.sees(f"you are closest to {topic}")

    def catalogue(sent):
        return [each for each in sent if "/api/" in each[1] and "/stream" not in each[1]]

    assert take_traffic(one) == take_traffic(other) == []
    assert sorted(ours) == sorted(theirs)  # Modules race each other, and the stream the images.
    assert catalogue(ours) == catalogue(theirs)
    assert len(catalogue(ours)) == 3 + 3


def test_the_first_tap_to_leave_the_phone_warns_and_can_be_called_off(hall, phone):
    arrive(phone, "Mei", ["Web testing"])
    take_traffic(phone)
    press(phone, "Amara Okafor", "I’d like")
    phone.sees("nearly always gives one pick away")
    go(phone, "Not now", "Talks")
    press(phone, "Flaky tests", "Interested")
    phone.page.keyboard.press("Escape")
    go(phone, "Sponsors")
    press(phone, "Browser farm", "Open")
    phone.tap("Not now")
    assert take_traffic(phone) == []
    assert len(phone.context.pages) == 1

    go(phone, "People")
    press(phone, "Amara Okafor", "I’d like")
    phone.tap("Go ahead")
    expect(is_on(phone, "Amara Okafor", "I’d like")).to_be_visible()
    reopen(phone)
    expect(is_on(phone, "Amara Okafor", "I’d like")).to_be_visible()
    go(phone, "Talks")
    press(phone, "Flaky tests", "Interested")
    expect(is_on(phone, "Flaky tests", "Interested")).to_be_visible()
    assert hall.run("flaky.taps.count()") == 1
    press(phone, "Flaky tests", "Interested")
    expect(is_on(phone, "Flaky tests", "Interested")).to_have_count(0)
    assert hall.run("flaky.taps.count()") == 0


def test_a_contact_is_a_second_tap_and_only_the_random_slot_counts_clicks(hall, phone):
    def addresses():
        return hall.run("[tap.shared_email for tap in event.attendees.get(name='Mei').taps.all()]")

    arrive(phone, "Mei", ["Web testing"], organisation="Lantern")
    go(phone, "Sponsors")
    random, ranked, _ = titles(phone)
    expect(card(phone, random)).to_contain_text("Shown at random")
    expect(cards(phone).filter(has_text="Sponsored")).to_have_count(3)
    press(phone, ranked, "Interested")
    phone.tap("Go ahead")
    press(phone, ranked, "Share my contact")
    expect(phone.page.get_by_role("dialog")).to_contain_text("Lantern")
    phone.tap("Cancel")
    assert addresses() == [""]
    press(phone, ranked, "Share my contact")
    phone.page.get_by_label("E-mail address").fill("mei@nowhere")
    phone.tap("Share")
    phone.sees("valid email")
    phone.page.get_by_label("E-mail address").fill("mei@example.org")
    phone.tap("Share")
    phone.sees("The sponsor can see your name")
    assert addresses() == ["mei@example.org"]
    assert phone.sent("POST", "/click") == []

    with phone.context.expect_page() as opened, phone.page.expect_response("**/click"):
        press(phone, random, "Open")
    opened.value.wait_for_url("**/?sponsor")
    assert opened.value.evaluate("[document.referrer, opener]") == ["", None]

    hall.run("event.items.filter(title=title).update(is_draft=True)", title=ranked)
    reopen(phone)
    with phone.page.expect_response("**/contact"):
        press(phone, "An offer that has ended", "Withdraw my contact")
    assert addresses() == [""]


def test_hiding_lasts_until_undone_and_signing_out_forgets_it(hall, phone):
    def remembered():
        return [key for key in phone.page.evaluate("Object.keys(localStorage)") if "disc" in key]

    arrive(phone, "Mei")
    go(phone, "Sponsors")
    press(phone, "Warehouse", "Hide")
    reopen(phone)
    assert sorted(titles(phone)) == ["Browser farm", "Kernel audit"]
    phone.tap("Hide all sponsors")
    reopen(phone)
    assert titles(phone) == []
    phone.tap("Show again")
    assert len(titles(phone)) == 3
    assert len(remembered()) == 1
    phone.open("me/devices/").tap("Sign out")
    phone.sees("You are signed out")
    phone.page.wait_for_load_state()
    assert remembered() == []


def test_a_block_hides_them_from_the_blocker_and_changes_nothing_for_them(hall, new_phone):
    ana, ben = new_phone(), new_phone()
    for phone, name in ((ana, "Ana"), (ben, "Ben")):
        arrive(phone, name)
        phone.tap("List my card")
        phone.sees("Your card is listed")
    reopen(ana)
    card(ana, "Ben").get_by_role("link", name="Block or report").click()
    ana.tap("Block")
    ana.sees("Ben is blocked")
    for phone, others in ((ana, []), (ben, ["Ana"])):
        reopen(phone)
        assert sorted(titles(phone)) == ["Amara Okafor", *others, "Zoë Weber"]
        phone.tap("Directory")
        assert titles(phone) == ["Amara Okafor", *others, "Zoë Weber"]
    press(ben, "Ana", "I’d like")
    ben.tap("Go ahead")
    expect(is_on(ben, "Ana", "I’d like")).to_be_visible()
    hall.run("len([f.set_presence(each, 'here') for each in event.attendees.all()])")
    hall.seat_everyone()
    assert ana.open().table_number() != ben.open().table_number()


def test_someone_already_met_is_listed_but_not_suggested(venue, phone):
    venue.run("f.make_attendee(event, name='Met', discoverable=True).pk")
    venue.run("f.make_attendee(event, name='New', discoverable=True, here=False).pk")
    phone.open().tick("List my card in the directory")
    phone.page.get_by_label("Your name").fill("Mei")
    phone.tap("Join")
    phone.page.locator("#personal-code").wait_for()
    phone.check_in()
    venue.seat_everyone()
    reopen(phone)
    assert titles(phone) == ["New"]
    phone.tap("Directory")
    assert titles(phone) == ["Met", "New"]
    assert venue.run("event.attendees.get(name='Mei').discoverable")


def test_a_directory_of_ten_thousand_is_drawn_a_page_at_a_time(venue, phone):
    venue.run(
        """
        from seren.core.models import Attendee
        users = User.objects.bulk_create(User(username=f"{slug}-{n}") for n in range(10_000))
        len(Attendee.objects.bulk_create(
            Attendee(event=event, user=user, name=f"Guest {n:04}", discoverable=True)
            for n, user in enumerate(users)
        ))
        """
    )
    arrive(phone, "Mei")
    go(phone, "Directory", "Show more")
    phone.sees("Cards: 10,000")
    assert titles(phone) == [f"Guest {number:04}" for number in range(60)]
    phone.page.get_by_role("searchbox").fill("9876 GUEST")
    assert titles(phone) == ["Guest 9876"]


def test_empty_failed_and_offline_states_say_what_comes_next(venue, phone):
    arrive(phone, "Mei")
    for view in VIEWS:
        go(phone, *view)
        section = phone.page.locator("main section:visible")
        assert any(word in section.inner_text() for word in ("later", "appear", "Tap", "once"))
    fill_hall(venue)
    phone.context.route("**/bundle", lambda route: route.abort(), times=1)
    phone.open("discover/").sees("Discover did not load")
    go(phone, "Try again", "Talks", "For you")
    phone.context.set_offline(True)
    phone.sees("You’re offline")
    press(phone, "Sandboxes", "Add to agenda")
    press(phone, "Sandboxes", "Interested")
    phone.tap("Go ahead")
    phone.sees("We cannot reach the server")
    expect(card(phone, "Sandboxes").get_by_text("On my agenda")).to_be_visible()
    expect(is_on(phone, "Sandboxes", "Interested")).to_have_count(0)


def test_hostile_text_stays_text_and_every_view_is_accessible_on_a_small_phone(hall, phone):
    hall.run(
        """
        listed(text, web, about=text, organisation=text)
        fields = {"text": text, "url": "javascript:throw 2"}
        talk(text, web, "2090-03-04T22:10", room=text, speakers=text, **fields)
        talk("Untimed", web, "2090-03-04T09:00", speakers=text)
        event.items.filter(title="Untimed").update(starts_at=None, ends_at=None)
        campaign(text, web, "navy", sponsor=text, **fields)
        event.topics.filter(name="Web testing").update(name=text)
        """,
        text=HOSTILE,
    )
    phone.page.set_viewport_size({"width": 320, "height": 640})
    arrive(phone, "Mei", [HOSTILE], organisation=HOSTILE)
    go(phone, "Talks")
    for title in (HOSTILE, "Flaky tests"):
        press(phone, title, "Add to agenda")
    go(phone, "Sponsors")
    expect(card(phone, HOSTILE).get_by_role("button", name="Open")).to_have_count(0)

    def problems():
        phone.sees(HOSTILE)
        sideways = phone.page.evaluate("document.documentElement.scrollWidth > 320")
        return phone.accessibility_violations() + ["scrolls sideways"] * sideways

    press(phone, HOSTILE, "Interested")
    found = {"warning": problems()}
    phone.tap("Go ahead")
    press(phone, HOSTILE, "Share my contact")
    found["sharing"] = problems()
    phone.tap("Cancel")
    for view in VIEWS:
        go(phone, *view)
        found[view] = problems()
    assert {view: each for view, each in found.items() if each} == {}
    assert phone.page.locator("img[onerror]").count() == 0
