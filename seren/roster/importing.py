"""Adding a roster's people to an event. An import only ever adds."""

from dataclasses import dataclass, replace
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from seren.core.errors import NotFound
from seren.core.events.access import lock_event, require_open
from seren.core.formats.rosters import Person, Remark, Roster, read_roster_table
from seren.core.models import Attendee, Event
from seren.roster.erased import erased_lines
from seren.roster.models import Listing, Upload
from seren.roster.recognising import Known, fingerprints, known_people, recognise

HOLD_UPLOADS_FOR = timedelta(hours=1)
_BATCH = 2000


@dataclass(frozen=True)
class Plan:
    new: list[Person]
    present: list[tuple[Person, Known]]
    skipped: list[Remark]
    altered: list[Remark]

    @property
    def summary(self) -> str:
        counts = {"new": len(self.new), "present": len(self.present), "skipped": len(self.skipped)}
        return _("%(new)d added, %(present)d already there, %(skipped)d skipped.") % counts


def plan_import(event: Event, roster: Roster) -> Plan:
    """What importing would do right now."""
    known, erased = known_people(event), erased_lines(event, roster.people)
    found = recognise(roster.people, known, erased)
    used = {address for each in known for address in each.addresses}
    plan = Plan([], [], list(roster.skipped), list(roster.altered))
    for listed in roster.people:
        is_erased = listed.line in erased
        person = replace(listed, email="") if is_erased or listed.email in used else listed
        if person.line in found:
            plan.present.append((person, found[person.line]))
            continue
        if is_erased:
            reason = _("They had their data erased. If they ask to come back, add them by hand.")
            plan.skipped.append(Remark(person.line, person.name, reason))
            continue
        plan.new.append(person)
        if person is not listed:
            reason = _("Kept without an address, as someone in the event already has it.")
            plan.altered.append(Remark(person.line, person.name, reason))
    plan.skipped.sort()
    left_out = erased - found.keys()
    plan.altered[:] = sorted(remark for remark in plan.altered if remark.line not in left_out)
    return plan


@transaction.atomic
def import_roster(event: Event, roster: Roster) -> Plan:
    require_open(event)
    lock_event(event.pk)  # Of two imports at once, the second sees the first one's people.
    plan = plan_import(event, roster)
    for start in range(0, len(plan.new), _BATCH):
        _add(event, plan.new[start : start + _BATCH])
    _complete(plan.present)
    return plan


def _add(event: Event, people: list[Person]) -> None:
    shared = {"event_id": event.pk, "languages": event.languages}
    attendees = Attendee.objects.bulk_create(
        Attendee(name=each.name, email=each.email, organisation=each.organisation, **shared)
        for each in people
    )
    Listing.objects.bulk_create(
        Listing(attendee_id=attendee.pk, fingerprints=fingerprints(person))
        for attendee, person in zip(attendees, people, strict=True)
    )


def _complete(present: list[tuple[Person, Known]]) -> None:
    """Remember any new way to recognise them, and fill the blanks of unclaimed entries."""
    listings = []
    for person, known in present:
        if unseen := [each for each in fingerprints(person) if each not in known.fingerprints]:
            listings.append(Listing(attendee_id=known.pk, fingerprints=known.fingerprints + unseen))
        blanks = {
            name: getattr(person, name)
            for name in ("email", "organisation")
            if getattr(person, name) and not getattr(known, name)
        }
        if blanks and known.is_unclaimed:
            Attendee.objects.filter(pk=known.pk, user=None).update(**blanks)
    Listing.objects.bulk_create(
        listings,
        _BATCH,
        update_conflicts=True,
        update_fields=["fingerprints"],
        unique_fields=["attendee"],
    )


def hold_upload(event: Event, file_name: str, content: bytes) -> Upload:
    """Keep a readable file for its preview, in place of the event's last one."""
    require_open(event)
    read_roster_table(content)
    with transaction.atomic():
        lock_event(event.pk)
        Upload.objects.filter(event=event).delete()
        return Upload.objects.create(event=event, file_name=file_name, content=content)


def access_upload(event: Event, upload_id: int) -> Upload:
    fresh = Upload.objects.filter(uploaded_at__gt=timezone.now() - HOLD_UPLOADS_FOR)
    upload = fresh.filter(event=event, pk=upload_id).first()
    if upload is None:
        message = _("That file has been imported, replaced or held too long. Upload it again.")
        raise NotFound("no_upload", message)
    return upload


def forget_old_uploads() -> None:
    Upload.objects.filter(uploaded_at__lte=timezone.now() - HOLD_UPLOADS_FOR).delete()
