"""Unsent choices outlast Back and a reload, and a new table interrupts without losing them."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.in_the_browser

PINNED = "[event.topics.get(pk=pin).name for pin in event.attendees.get().pins]"
SLIDERS = """
    from privacy.sliders import save_sliders
    save_sliders(event, [{"label": label, "low": 0, "high": 40} for label in ("Years", "Talks")])
"""


def test_back_goes_one_step_and_leaving_loses_no_choice(venue, phone):
    venue.run(SLIDERS)
    phone.join("Ada")
    phone.pick(["Web basics", "Data testing"], pins=["Data testing"])
    phone.page.get_by_label("Years").fill("7")
    phone.tick("Skip these questions")
    phone.tap("Next")
    phone.page.get_by_role("radio", name="Much more blur").check()
    phone.page.go_back()
    phone.sees("A little more about you")
    phone.tap("Back")
    phone.sees("Pin one to your card?")

    phone.tap("Now")
    phone.sees("Your pins are not saved yet")
    assert venue.run(PINNED) == []
    phone.page.go_back()
    phone.tap("Next")
    expect(phone.page.get_by_label("Years")).to_have_value("7")
    expect(phone.page.get_by_text("Not answered").filter(visible=True)).to_have_count(1)
    phone.tap("Next")
    phone.send_report()
    [sent] = phone.sent("POST", "/reports")
    assert (sent.post_data_json["report"]["epsilon"], venue.run(PINNED)) == (1, ["Data testing"])
    phone.sees("I’m here")
    phone.stops_seeing("Your pins are not saved yet")

    phone.open("topics/").page.get_by_role("checkbox", name="Data testing").uncheck()
    phone.page.reload()
    phone.sees("1 of 8 picked")


def test_forward_does_not_pass_unanswered_questions(venue, phone):
    venue.run(SLIDERS)
    phone.join("Ada")
    phone.pick(["Web basics"])
    phone.tick("Skip these questions")
    phone.tap("Next")
    phone.page.go_back()
    phone.page.get_by_label("Skip these questions").uncheck()
    phone.page.evaluate("history.forward()")
    phone.sees("Set every slider")


def test_a_pin_taken_back_while_its_report_waits_is_not_sent(venue, phone):
    phone.join("Ada")
    phone.pick(["Web basics", "Data testing"], pins=["Web basics", "Data testing"])
    phone.tap("Show my report")
    phone.sees("Ready to send")
    phone.go_offline()
    phone.tap("Send")
    phone.sees("Not sent yet")
    phone.page.evaluate("history.go(-2)")
    phone.sees("Pin one to your card?")
    phone.page.get_by_role("checkbox", name="Data testing").uncheck()
    phone.go_online()
    phone.page.wait_for_url(phone.url)
    assert venue.run(PINNED) == ["Web basics"]


@pytest.mark.parametrize("on_its_own_page", [False, True])
def test_a_new_table_shows_over_a_rating_which_is_kept(venue, seated, on_its_own_page):
    def open_from_meetings():
        seated.open("meetings/").page.get_by_role("link", name="Round 1").click()
        seated.page.wait_for_url("**/meetings/1-1/")

    venue.run("rounds.close(event.rounds.last())")
    if on_its_own_page:
        open_from_meetings()
    else:
        seated.tap("Rate your meeting")
    seated.page.get_by_role("radio", name="4").check()
    seated.tick("Did not come")
    seated.tick("Keep in touch")  # Which takes back the other.
    seated.stops_seeing("Go to table")
    venue.seat_everyone()

    seated.page.get_by_role("link", name="Go to table 1").click()
    seated.sees("Round 2 · Your table")
    seated.stops_seeing("How was it?")
    open_from_meetings()
    seated.sees("not saved yet")
    seated.tap("Save")
    seated.sees("Your answers are saved")
    [sent] = seated.sent("PUT", "/meetings/1-1/rating")
    ben = venue.run("event.attendees.get(name='Ben').pk")
    assert sent.post_data_json == {"value": 4, "keep_in_touch": [ben], "absent": []}
    assert [key for key in seated.stored() if ":rating:" in key] == []


def test_a_new_table_shows_on_discover_and_over_an_old_chat(venue, seated):
    venue.run("rounds.close(event.rounds.last())")
    seated.open("discover/").sees("Your card is not listed")
    seated.stops_seeing("Go to table")
    venue.seat_everyone()
    seated.sees("Go to table 1")
    seated.open("meetings/1-1/chat/").sees("Go to table 1")
