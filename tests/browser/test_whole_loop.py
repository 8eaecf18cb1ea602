PICKS = {
    "Ada": ["Web basics", "Web testing"],
    "Ben": ["Web security"],
    "Cleo": ["Data scaling", "Systems scaling"],
    "Dev": ["Systems basics"],
}


def open_console(venue, new_phone):
    stack, organiser = venue.stack, new_phone()
    organiser.page.set_viewport_size({"width": 1280, "height": 900})
    organiser.page.goto(f"{stack.url}/admin/core/event/{venue.run('event.pk')}/console/")
    organiser.page.get_by_label("Username").fill(stack.username)
    organiser.page.get_by_label("Password").fill(stack.password)
    organiser.tap("Log in")
    return organiser


def run_round(organiser, phones, number):
    """Return each person's partner, as their own phone shows it."""
    organiser.page.get_by_label("Table size").fill("2")
    organiser.tap("Start round")
    organiser.tap("Publish")
    partners = {}
    for name, phone in phones.items():
        phone.sees(f"Round {number} · Your table")
        [partners[name]] = phone.mates()
    for name, partner in partners.items():
        assert partners[partner] == name
        assert phones[partner].table_number() == phones[name].table_number()
    return partners


def test_four_attendees_meet_rate_and_meet_someone_new(venue, new_phone):
    phones = {name: new_phone() for name in PICKS}
    for name, phone in phones.items():
        phone.join(name)
        phone.pick(PICKS[name])
        phone.send_report()
        phone.check_in()
    organiser = open_console(venue, new_phone)

    first = run_round(organiser, phones, 1)
    organiser.tap("Close round")
    for value, (name, phone) in enumerate(phones.items(), start=2):
        phone.tap("Rate your meeting")
        phone.rate(value, keep_in_touch=[first[name]])
        phone.sees("You’re in")
        phone.stops_seeing("How was round")

    venue.run(
        """
        from tests.support.stack import wait_for
        wait_for(lambda: event.artifacts.filter(kind="ratings", examples=4).exists())
        """
    )
    organiser.sees("was trained at")

    second = run_round(organiser, phones, 2)
    assert all(first[name] != second[name] for name in phones)
