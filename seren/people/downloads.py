"""Files for an attendee's own address book and calendar."""

from urllib.parse import urlsplit

import icalendar
import vobject
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.meetings import describe_meetings, meetings_of
from seren.core.formats.programme_text import one_line
from seren.core.models import Attendee


def vcard(person: Attendee) -> bytes:
    """For someone from `connections_of`."""
    card = vobject.vCard()
    card.add("fn").value = one_line(person.name)
    card.add("n").value = vobject.vcard.Name(given=one_line(person.name))
    details = {
        "org": [one_line(person.organisation)] if person.organisation else None,
        "title": one_line(person.role),
        "email": person.contact_email,
        "tel": person.contact_phone,
        "url": person.contact_url,
        "note": _("Met at %s") % one_line(person.event.name),
    }
    for name, value in details.items():
        if value:
            card.add(name).value = value
    return str(card.serialize()).encode()


def meetings_calendar(attendee: Attendee) -> bytes:
    """One entry a round, whose UID outlasts any change of table or time."""
    event, seats = attendee.event, list(meetings_of(attendee))
    calendar = icalendar.Calendar(prodid="-//Seren//Meetings//EN", version="2.0")
    host = urlsplit(settings.PUBLIC_URL).hostname
    for seat, meeting in zip(seats, describe_meetings(seats, attendee), strict=True):
        table, round_ = meeting["table"], meeting["round"]
        mates = [card["name"] for card in table["people"] if card["id"] != attendee.pk]
        place = [_("Table %d") % table["number"], table["room"]]
        entry = icalendar.Event()
        entry.add("uid", f"round-{seat.round_id}-{attendee.pk}@{host}")
        entry.add("sequence", seat.round.revision)
        entry.add("dtstamp", timezone.now())
        entry.add("dtstart", round_["starts_at"].astimezone(event.zone))
        entry.add("dtend", max(round_["starts_at"], round_["ends_at"]).astimezone(event.zone))
        entry.add("summary", one_line(f"{event.name}: {seat.round}"))
        entry.add("location", one_line(", ".join(filter(None, place))))
        entry.add("description", _("With %s") % one_line(", ".join(mates)))
        calendar.add_component(entry)
    calendar.add_missing_timezones()
    return calendar.to_ical()
