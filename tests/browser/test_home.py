import re
from datetime import datetime

HOSTILE = '<img src=x onerror="document.title=1"></script>'
CLOSE = "rounds.close(event.rounds.last())"


def test_the_table_arrives_on_the_stream_alone_and_names_stay_text(venue, phone):
    venue.run(
        """
        f.make_tables(event, 4)
        f.make_attendee(event, name=text, about=text, spot_me=text, role=text)
        event.attendees.update(is_simulated=True)
        """,
        text=HOSTILE,
    )
    phone.join("Ada")
    phone.check_in()
    phone.requests.clear()
    venue.seat_everyone()

    assert phone.table_number() == 1
    assert [r.url for r in phone.requests if "/static/" not in r.url] == []
    for _ in ("from the stream", "from the page"):
        for text in ("Hall", "Up the stairs", "simulated", f"Look for: {HOSTILE}", "Go round"):
            phone.sees(text)
        assert phone.mates() == [HOSTILE]
        assert phone.page.locator("main img").count() == 0
        phone.page.reload()


def test_the_clock_is_the_servers_and_the_zone_is_the_events(venue, new_phone):
    venue.run("Event.objects.filter(pk=event.pk).update(time_zone='Asia/Kathmandu')")
    venue.run("f.make_attendee(event).pk")
    phone = new_phone(timezone_id="America/Lima")
    phone.page.clock.set_system_time(datetime(2001, 1, 1))
    phone.join("Ada")
    phone.check_in()
    venue.seat_everyone(minutes=10, walking_minutes=0)

    ends = venue.run("f'{event.rounds.get().ends_at.astimezone(event.zone):%H:%M}'")
    phone.sees(re.compile(rf"\b[89]:\d\d left, until {ends}"))


def test_the_table_stays_while_offline_and_catches_up_afterwards(venue, phone):
    venue.run("f.make_attendee(event).pk")
    phone.join("Ada")
    phone.check_in()
    venue.seat_everyone()
    phone.table_number()

    phone.context.set_offline(True)
    phone.sees("You’re offline")
    venue.run(CLOSE)
    assert phone.table_number() == 1

    phone.context.set_offline(False)
    phone.sees("How was round 1?")
    phone.stops_seeing("You’re offline")


def test_skipping_pausing_and_leaving(venue, phone):
    venue.run("len(f.make_attendees(event, 2))")
    phone.join("Ada")
    phone.check_in()
    phone.tap("Skip a round")
    phone.sees("Skipping the next round")
    venue.seat_everyone()
    phone.sees("Chose to skip this round")
    phone.tap("Pause")
    phone.sees("until you say so")
    phone.tap("Leave")
    phone.sees("I’m here")


def test_nobody_came_asks_the_others_whether_they_are_here(venue, new_phone):
    ada, ben = new_phone(), new_phone()
    for name, phone in (("Ada", ada), ("Ben", ben)):
        phone.join(name)
        phone.check_in()
    venue.seat_everyone(walking_minutes=0)

    ada.tap("Nobody came to my table")
    ada.sees("Nobody else was free")
    ben.sees("Are you still here?")
    ben.tap("Yes, I’m here")
    ben.stops_seeing("Are you still here?")


def test_a_revoked_device_returns_to_the_join_page(new_phone):
    first, second = new_phone(), new_phone()
    second.sign_in(first.join("Ada"))
    second.sees("I’m here")
    first.open("me/devices/").tap("Sign it out")
    second.sees("Already joined?")


def test_a_card_saved_from_an_old_tab_undoes_nothing_newer(venue, phone):
    phone.join("Ada", role="Student")
    phone.open("me/")
    newer = {"role": "CTO", "needs_step_free": True, "on_projector": False, "languages": ["fr"]}
    venue.run("event.attendees.update(**newer)", newer=newer)
    phone.page.get_by_label("How to spot me").fill("red scarf")
    phone.tap("Save")
    phone.sees("Saved.")
    stored = venue.run("event.attendees.values(*newer, 'spot_me').get()")
    assert stored == {**newer, "spot_me": "red scarf"}
