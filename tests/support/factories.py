"""Events and people for tests, made through the same services as real ones."""

import itertools

from matching import rounds
from matching.hall import current_seats
from matching.models import Presence
from matching.presence import set_presence
from seren.core.events.joining import join
from seren.core.events.topics import save_tree
from seren.core.jobs.running import run_pending
from seren.core.models import Event, User

TREE = [
    (area, f"{area} {topic}")
    for area in ("Web", "Data", "Systems")
    for topic in ("basics", "testing", "scaling", "security")
]
_serial = itertools.count(1)


def make_organiser(password=None):
    return User.objects.create_user(f"organiser{next(_serial)}", password=password, is_staff=True)


def make_event(organiser=None, tree=TREE, **fields):
    number = next(_serial)
    event = Event.objects.create(**{"name": f"Meetup {number}", "slug": f"m{number}", **fields})
    if organiser:
        event.organisers.add(organiser)
    save_tree(event, tree)
    return event


def make_attendee(event, *, here=True, **profile):
    """A joined attendee, whose `token` and `code` are left on it for the test to use."""
    attendee, signed_in = join(event, {"name": f"Person {next(_serial)}", **profile}, None, "test")
    attendee.token, attendee.code = signed_in.token, signed_in.personal_code
    if here:
        set_presence(attendee, Presence.State.HERE)
    return attendee


def make_attendees(event, count, **profile):
    return [make_attendee(event, **profile) for _ in range(count)]


def draft_round(event, **settings):
    round_ = rounds.start_round(event, **{"seed": 1, **settings})
    run_pending()
    round_.refresh_from_db()
    return round_


def publish_round(round_):
    rounds.publish(round_)
    run_pending()
    round_.refresh_from_db()
    return round_


def run_round(event, **settings):
    return publish_round(draft_round(event, **settings))


def tables_of(round_):
    """The attendee ids at each table number."""
    tables = {}
    for attendee, table in current_seats(round_).items():
        tables.setdefault(table, set()).add(attendee)
    return tables


def make_tables(event, *seats, step_free=()):
    """Tables numbered from 1, with these seat counts."""
    room = event.rooms.create(name="Hall", directions="Up the stairs")
    return [
        event.tables.create(room=room, number=number, seats=count, step_free=number in step_free)
        for number, count in enumerate(seats, 1)
    ]


def seat_of(attendee, round_):
    return round_.seats.get(attendee=attendee)


def table_mates(attendee, round_):
    table = tables_of(round_).get(seat_of(attendee, round_).table, set())
    return list(round_.event.attendees.filter(pk__in=table - {attendee.pk}))
