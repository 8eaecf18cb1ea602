"""An event in mid-round, with a marker in everything that somebody must not see."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from matching.models import PairPreference, Round
from matching.preferences import separate
from matching.ratings import rate
from recsys import slot, taps
from recsys.models import Picture
from seren.chat.announcements import announce
from seren.chat.complaints import complain_about_person
from seren.chat.messages import send_message
from seren.core.accounts.tokens import signed_in_devices
from seren.core.models import Event, Job
from seren.insights.audits.exports import audited_export
from seren.insights.audits.models import FileAudit
from seren.insights.synthetic.models import SyntheticCrowd, SyntheticTable
from seren.people.removal import remove
from seren.roster.models import Upload
from tests.support.factories import make_attendee, make_event, make_organiser, make_tables, seat_of
from tests.support.items import image_file, make_campaign, make_talk

MARKUP = "<x-hostile>"
PROJECTOR_KEY = "secret-projector-key"
READERS = {
    "secret-chat": {"attendee"},
    "secret-contact": {"attendee"},
    "secret-mailbox": {"attendee", "organiser"},
    "secret-complaint": {"attendee", "organiser"},
    "secret-card": {"attendee", "organiser"},
    "secret-name": {"attendee", "organiser", "projector"},
    "secret-announcement": {"attendee", "other table", "organiser"},
    "secret-talk": {"attendee", "other table", "organiser"},
    "secret-roster": {"organiser"},
    PROJECTOR_KEY: {"organiser"},
}


@dataclass
class Planted:
    event: Event
    attendees: dict
    """By the name of their part in the tests."""
    ids: dict
    """For each parameter of a URL, a value that is the attendee's or the organiser's to use."""


def hostile(text):
    return f"\"'>{MARKUP}{text}"


def plant():
    organiser = make_organiser()
    event = make_event(
        organiser, name=hostile("Summit"), slug=secrets.token_hex(8), projector_key=PROJECTOR_KEY
    )
    event.topics.filter(position=0).update(name=hostile("topic"))
    make_tables(event, 4, 4)
    event.rooms.update(name=hostile("Hall"), directions=hostile("Upstairs"))
    card = dict.fromkeys(["name", "organisation"], hostile("secret-name"))
    card |= dict.fromkeys(["role", "about", "spot_me"], hostile("secret-card"))
    attendee = make_attendee(event, **card, email="secret-mailbox@example.org")
    friend = make_attendee(event, **card, contact_email="secret-contact@example.org")
    blocked = make_attendee(event, **card)
    removed, other = make_attendee(event), make_attendee(event)
    neighbour = make_attendee(event, name=hostile("Listed"), discoverable=True)
    round_ = _published(event, [attendee, friend, blocked, removed], [other, neighbour])

    message = send_message(friend, seat_of(friend, round_), hostile("secret-chat"))
    for one, another in [(attendee, friend), (friend, attendee)]:
        rate(one, seat_of(one, round_), 5, keep_in_touch=[another.pk])
    separate(attendee, blocked, PairPreference.Kind.BLOCK)
    separate(blocked, neighbour, PairPreference.Kind.KEEP_APART)
    complaint = complain_about_person(attendee, blocked.pk, hostile("secret-complaint"))
    announce(event, hostile("secret-announcement"))
    remove(removed)
    ids = {
        **dict.fromkeys(["object_id", "event_id"], event.pk),
        **dict.fromkeys(["person", "person_id", "attendee_id"], friend.pk),
        **_programme(event, attendee),
        **_back_office(event),
        "slug": event.slug,
        "meeting": "1-1",
        "number": 1,
        "round_id": round_.pk,
        "message_id": message.pk,
        "complaint_id": complaint.pk,
        "owner_id": blocked.pk,
        "other_id": neighbour.pk,
        "user_id": organiser.pk,
        "id": signed_in_devices(attendee.user)[0].token_key,
    }
    outsider = make_attendee(make_event(slug=secrets.token_hex(8)))
    cast = {"attendee": attendee, "other table": other, "removed": removed, "other event": outsider}
    return Planted(event, cast, ids)


def _published(event, *tables):
    """Seated by hand, since the tests depend on who sits where."""
    now = timezone.now()
    times = {"published_at": now, "starts_at": now, "ends_at": now + timedelta(hours=1)}
    round_ = event.rounds.create(number=1, seed=1, state=Round.State.PUBLISHED, **times)
    for number, people in enumerate(tables, 1):
        for person in people:
            round_.seats.create(attendee=person, table=number)
    return round_


def _programme(event, attendee):
    words = dict.fromkeys(["title", "text"], hostile("secret-talk"))
    talk = make_talk(event, **words, speakers=hostile("speaker"), track=hostile("track"))
    campaign = make_campaign(event, **words, sponsor=hostile("sponsor"))
    Picture.objects.create(item=campaign, webp=image_file("WEBP"))
    taps.tap(attendee, campaign.pk)
    taps.share_contact(attendee, campaign.pk, "secret-mailbox@example.org")
    ids = dict.fromkeys(["item", "item_id"], campaign.pk)
    return ids | {"talk_id": talk.pk, "impression": slot.fill_slot(attendee).pk}


def _insights(event):
    FileAudit.objects.create(event=event, filename=hostile("survey.csv"), problem=hostile("why"))
    summary = {"picks": None, "audiences": [], "scores": []}
    for model, order in ((SyntheticCrowd, {}), (SyntheticTable, {"count": 1})):
        export = audited_export(event, [hostile("column")], [["cell"]])
        export.save()
        model.objects.create(event=event, export=export, summary=summary, **order)


def _back_office(event):
    _insights(event)
    roster = f"Name,Email\n{MARKUP}secret-roster,a@example.org\n".encode()
    upload = Upload.objects.create(event=event, file_name=hostile("list.csv"), content=roster)
    later = timezone.now() + timedelta(days=1)
    sitting = event.sittings.create(starts_at=later, ends_at=later + timedelta(hours=1))
    return {
        "upload_id": upload.pk,
        "sitting_id": sitting.pk,
        "room_id": event.rooms.get().pk,
        "job_id": event.jobs.create(subject=0, queue=Job.Queue.SLOW, state=Job.State.FAILED).pk,
    }
