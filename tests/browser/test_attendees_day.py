from pathlib import Path

from playwright.sync_api import expect

CLOSE = "rounds.close(event.rounds.last())"
ANNOUNCE = "from seren.chat.announcements import announce; announce(event, text).pk"
SAY = """
    from seren.chat.messages import send_message
    author = event.attendees.get(name=name)
    send_message(author, f.seat_of(author, event.rounds.last()), text).pk
"""
SITTING = """
    from datetime import datetime
    from matching.models import Sitting
    from matching.timetable import save_sitting
    save_sitting(Sitting(event=event, starts_at=datetime.fromisoformat("2040-03-04T22:00Z")))
"""


def download(phone, name):
    with phone.page.expect_download() as started:
        phone.tap(name)
    return Path(started.value.path()).read_text()


def test_the_attendees_day(venue, new_phone):
    ada, ben = new_phone(), new_phone()
    ada.page.set_viewport_size({"width": 320, "height": 568})
    ada.join("Ada")
    ada.pick(["Web basics"])
    ada.send_report()
    ben.join("Ben")
    ben.open("me/").page.locator("[name=contact_email]").fill("ben@example.org")
    ben.tap("Save")
    ben.sees("Saved.")
    for phone in (ada, ben):
        phone.check_in()
    for text in ("Doors are open", "Lunch is at noon"):
        venue.run(ANNOUNCE, text=text)
        ada.sees(text)
    ada.tap("Dismiss")
    venue.seat_everyone()

    ada.table_number()
    ben.say("I’m by the <b>window</b>")
    ada.tap("New message ↓")
    ada.stops_seeing("New message")
    ada.sees("I’m by the <b>window</b>")
    venue.run(CLOSE)
    ben.tap("Rate your meeting")
    ben.rate(5, keep_in_touch=["Ada"])
    ada.tap("Rate your meeting")
    ada.rate(4, keep_in_touch=["Ben"])
    ada.sees("Add your contact details")
    ben.sees("You and Ada ticked each other")
    ada.tap("See details")
    ada.sees("ben@example.org")
    assert "EMAIL:ben@example.org" in download(ada, "Save to contacts")
    ada.open("meetings/")
    assert "With Ben" in download(ada, "Add these meetings to my calendar")
    ada.open("meetings/1-1/").rate(3, keep_in_touch=["Ben"])
    ada.stops_seeing("Lunch is at noon")
    ada.tap("All announcements")
    ada.sees("Doors are open")
    ada.open("meetings/1-1/chat/").sees("by the <b>window")

    ada.open().tap("Leave")
    ada.page.get_by_role("link", name="One last question").click()
    ada.page.get_by_role("radio", name="Yes").check()
    ada.tap("Save")
    ada.sees("Your answer is saved")
    ada.open("me/data/")
    assert '"answer":"yes"' in download(ada, "Download my data")
    assert ada.stored()
    assert ada.kept_pages()
    ada.tick("cannot be undone")
    ada.tap("Erase me")
    ada.sees("Your data is erased")
    ada.until(lambda: not ada.stored() and not ada.kept_pages())
    assert venue.run("[person.name for person in event.attendees.all()]") == ["Ben"]


def test_a_message_is_spoken_once_without_a_fetch_and_focus_stays(venue, seated):
    venue.run(SAY, name="Ben", text="Earlier")
    seated.sees("Earlier")
    seated.open().sees("Earlier")
    box, spoken = seated.page.get_by_role("textbox"), seated.page.locator("#chat-spoken")
    seated.page.evaluate(
        """() => new MutationObserver((changes) => {
            for (const change of changes) change.addedNodes.forEach((n) => heard.push(n.innerText))
        }).observe(document.getElementById("chat-spoken"), { childList: (window.heard = []) })"""
    )
    expect(spoken).to_have_attribute("aria-live", "polite")
    box.fill("Half a thou")
    seated.page.wait_for_load_state("networkidle")  # The tab's icon is fetched a little late.
    seated.requests.clear()
    venue.run(SAY, name="Ben", text="Hello")
    seated.sees("Hello")
    assert [r.url for r in seated.requests if "/stream" not in r.url] == []

    seated.context.set_offline(True)
    seated.sees("You’re offline")
    venue.run(
        SAY + "    from seren.core.live.feed import forget; forget(event.pk)",
        name="Ben",
        text="Missed",
    )
    seated.context.set_offline(False)
    seated.sees("Missed")
    assert seated.page.evaluate("heard") == ["Ben: Hello", "Ben: Missed"]
    assert seated.chat() == ["Earlier", "Hello", "Missed"]
    expect(box).to_be_focused()
    expect(box).to_have_value("Half a thou")


def test_reporting_blocking_and_moving_away(venue, seated):
    venue.run(SAY, name="Ben", text="Something rude")
    other_tab = seated.context.new_page()
    other_tab.goto(seated.url)
    seated.tap("Report")
    seated.sees("this one message")
    seated.tap("Alert the organisers")
    seated.tap("Block")
    seated.sees("Ben is blocked")
    expect(other_tab.locator("#chat-log li, #mates h3")).to_have_count(0)
    seated.tap("Move me discreetly")
    seated.sees("No table this round")
    assert venue.run("event.complaints.get().message.text") == "Something rude"

    seated.open("me/blocked/").tap("Unblock")
    seated.sees("Nobody.")


def test_the_timetable_and_staff_actions_arrive_live(venue, new_phone):
    nairobi = {"time_zone": "Africa/Nairobi", "ends_at": "2041-01-01T00:00Z"}
    venue.run("Event.objects.filter(pk=event.pk).update(**fields)", fields=nairobi)
    phone = new_phone(timezone_id="America/Lima")
    phone.join("Ada")
    phone.open().sees("I’m here")
    venue.run(SITTING)
    phone.sees("Check-in opens Mon 5 Mar, 00:40")
    phone.sees("due Mon 5 Mar, 01:00")

    venue.run(
        """
        from seren.people.recovery import issue_recovery_code
        issue_recovery_code(event.attendees.get(), event.organisers.get())
        """
    )
    phone.sees("code was issued for you")
    phone.tap("Review")
    phone.sees("What staff have done")
    phone.sees("code was issued for you")
    phone.open().sees("Check-in opens")
    phone.stops_seeing("code was issued for you")


def test_a_rating_needs_a_number_unless_nobody_came(venue, seated):
    seated.tap("Rate this meeting")
    seated.tap("Save")
    seated.sees("Choose a number first")
    seated.tick("Keep in touch")
    seated.sees("no contact details to share")
    seated.tick("Did not come")
    seated.tap("Save")
    seated.sees("Your answers are saved")
    assert venue.run("event.attendees.get(name='Ben').presence.state") == "asked"
