"""Keeping those who erased their data out of later imports, without keeping who they were."""

from django.utils.crypto import salted_hmac

from seren.core.formats.rosters import Person
from seren.core.models import Attendee, Event
from seren.roster.models import ErasureMark
from seren.roster.recognising import fingerprints, known_people


def mark_erased(attendee: Attendee) -> None:
    """Call it while their row still exists."""
    marks = [
        ErasureMark(event=attendee.event, digest=_digest(attendee.event, fact))
        for known in known_people(attendee.event, pk=attendee.pk)
        for fact in (*known.addresses, *known.fingerprints)
    ]
    ErasureMark.objects.bulk_create(marks, ignore_conflicts=True)


def erased_lines(event: Event, people: list[Person]) -> set[int]:
    """The rows that someone since erased was imported from, or that have their address."""
    marks = set(ErasureMark.objects.filter(event=event).values_list("digest", flat=True))
    return {
        person.line
        for person in (people if marks else ())
        if any(_digest(event, fact) in marks for fact in (person.email, *fingerprints(person)))
    }


def _digest(event: Event, fact: str) -> str:
    return salted_hmac(f"erased from event {event.pk}", fact, algorithm="sha256").hexdigest()
