"""What each model holds about an attendee, what they may download of it, and how it is erased.

A test fails for any model that is not listed here, and erases someone to check each rule.
"""

from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.db.models import QuerySet
from django.utils import timezone

from seren.core.events.cards import PROFILE_FIELDS
from seren.core.models import Attendee


@dataclass(frozen=True)
class Personal:
    """Rows that go when their attendee is erased."""

    owner: str
    """The lookup from a row to its attendee."""
    title: str = ""
    """The heading in the download."""
    columns: tuple[str, ...] = ()
    only: dict[str, Any] = field(default_factory=dict)
    withheld: str = ""
    """Why the download names these rows but leaves out their contents."""


@dataclass(frozen=True)
class NotPersonal:
    reason: str


_SETTINGS = NotPersonal("It describes the event, and names no attendee.")
_STAFF = NotPersonal("It concerns organisers.")
_OWN_FILE = NotPersonal("The organiser's own file, held until a worker has read it.")
_OTHERS = "They are, or are worked out from, other people's ratings, ticks, blocks or complaints."

RULES: dict[str, Personal | NotPersonal] = {
    "core.Attendee": Personal(
        "pk",
        "profile",
        (
            "id", *PROFILE_FIELDS, "mentor_capacity", "told_of_federation", "left_federation",
            "created_at", "removed_at",
        ),
    ),
    # An account goes with the last of its events.
    "core.User": Personal("attendee", "account", ("email", "date_joined")),
    "knox.AuthToken": Personal("user__attendee", "devices", ("created", "expiry")),
    "core.Code": Personal("attendee", "codes", ("kind", "sent_to", "issued_at", "used_at")),
    "core.Receipt": Personal(
        "attendee", "answers_to_retries", withheld="Only the device that asked can decrypt them."
    ),
    "matching.PushSubscription": Personal("attendee", "push_subscriptions", ("endpoint",)),
    "people.StaffAction": Personal("attendee", "staff_actions", ("kind", "organiser", "done_at")),
    "privacy.StoredReport": Personal(
        "attendee",
        "reports",
        ("kind", "mechanism", "line", "epsilon", "k", "slots", "bins", "updated_at"),
    ),
    "privacy.Budget": Personal("attendee", "epsilon_spent", ("hundredths",)),
    "privacy.Belief": Personal("attendee", "beliefs", withheld=_OTHERS),
    "matching.Presence": Personal("attendee", "check_in", ("state", "until", "confirmed_at")),
    "matching.Seat": Personal(
        "attendee",
        "seats",
        ("round__number", "table", "reason", "moved_at", "left_table", "at_random", "found_nobody"),
        only={"round__published_at__isnull": False},
    ),
    "matching.Rating": Personal(
        "seat__attendee", "ratings", ("seat__round__number", "value", "updated_at")
    ),
    "matching.Mark": Personal(
        "rating__seat__attendee", "marks", ("rating__seat__round__number", "person__name", "kind")
    ),
    # The organiser's keep-apart pairs often stem from someone else's complaint.
    "matching.PairPreference": Personal(
        "owner",
        "blocks_and_wishes",
        ("other__name", "kind", "created_at"),
        only={"kind__in": ["block", "wish"]},
    ),
    "chat.Message": Personal("author", "messages", ("round__number", "table", "text", "sent_at")),
    "chat.Complaint": Personal("author", "complaints", ("about__name", "text", "sent_at")),
    "insights.ClosingAnswer": Personal("attendee", "closing_answer", ("answer", "updated_at")),
    "insights.Membership": Personal("attendee", "community", withheld=_OTHERS),
    "matching.Table": Personal("host", "hosted_tables", ("number",)),
    "recsys.Tap": Personal("attendee", "taps", ("item__title", "shared_email", "tapped_at")),
    "recsys.Impression": Personal(
        "attendee", "random_campaigns", ("item__title", "clicked", "updated_at")
    ),
    "roster.Listing": Personal("attendee", "roster_digests", ("fingerprints",)),
    "roster.Invitation": Personal("attendee", "invitation", ("state",)),
    "roster.Upload": NotPersonal("The organiser's own file, held for an hour at most."),
    "roster.ErasureMark": NotPersonal("A keyed hash, tied to nobody, which goes with retention."),
    "core.Update": NotPersonal("A short-lived copy of other rows; any erasure deletes them all."),
    "core.RateCount": NotPersonal("A short-lived count under a keyed hash."),
    "core.Job": NotPersonal("It holds only a task's name and an id."),
    "operating.Heartbeat": NotPersonal("It concerns the workers."),
    "core.Artifact": NotPersonal("It holds population parameters only."),
    "privacy.Release": NotPersonal("It covers at least ten people."),
    "insights.FinalResults": NotPersonal("It holds released aggregates only."),
    "insights.SyntheticCrowd": NotPersonal("It holds released aggregates only."),
    "insights.SyntheticExport": NotPersonal("Its people do not exist."),
    "insights.SyntheticTable": _OWN_FILE,
    "insights.FileAudit": _OWN_FILE,
    "federation.SendingBudget": NotPersonal("It counts what the whole event has spent."),
    "federation.Run": NotPersonal("Its figures cover at least ten people."),
    "federation.Sent": NotPersonal("What it learned from attendees is differentially private."),
    "chat.Announcement": NotPersonal("The organiser's words, which go with the event's retention."),
    **dict.fromkeys(
        (
            "core.Event", "core.Feed", "core.Topic", "core.TopicLine", "privacy.SliderList",
            "matching.Room", "matching.Round", "matching.Sitting", "recsys.Item", "recsys.Picture",
        ),
        _SETTINGS,
    ),
    **dict.fromkeys(
        (
            "admin.LogEntry", "auth.Group", "auth.Permission", "contenttypes.ContentType",
            "sessions.Session",
        ),
        _STAFF,
    ),
}  # fmt: skip


def rows_about(attendee_id: int, label: str, rule: Personal) -> QuerySet:
    return apps.get_model(label)._default_manager.filter(**{rule.owner: attendee_id})


def export(attendee: Attendee) -> dict[str, Any]:
    """Ready for DjangoJSONEncoder."""
    data: dict[str, Any] = {"event": attendee.event.name, "exported_at": timezone.now()}
    withheld = {"what_others_said_of_you": _OTHERS}
    for label, rule in RULES.items():
        if isinstance(rule, NotPersonal):
            continue
        if rule.withheld:
            withheld[rule.title] = rule.withheld
            continue
        rows = rows_about(attendee.pk, label, rule).filter(**rule.only).order_by("pk")
        names = [column.removeprefix("rating__").removeprefix("seat__") for column in rule.columns]
        data[rule.title] = [
            {name.replace("__", "_"): value for name, value in zip(names, row, strict=True)}
            for row in rows.values_list(*rule.columns)
        ]
    return {**data, "withheld": withheld}
