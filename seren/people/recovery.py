"""For someone who has lost both phone and code: a single-use code, and merging a second entry."""

from contextlib import suppress
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F, ForeignObjectRel, Sum
from django.utils.translation import gettext as _

from matching.models import Mark, Round
from matching.reseating import give_up_seat, live_round
from matching.seat_views import seat_news
from privacy.models import Budget
from seren.core.accounts.codes import issue_code
from seren.core.errors import Refusal
from seren.core.events.access import lock_event
from seren.core.events.cards import CARD_FIELDS, CONTACT_FIELDS
from seren.core.events.joining import drop_account_if_unused
from seren.core.live.feed import SIGNED_OUT, News, broadcast
from seren.core.models import Attendee, Code, User
from seren.people.models import StaffAction
from seren.people.removal import remove
from seren.roster.models import Listing

_KEPT_IF_SET = (
    *CARD_FIELDS, *CONTACT_FIELDS, "pins", "email", "user_id", "needs_step_free", "mentor_capacity",
)  # fmt: skip


@transaction.atomic
def issue_recovery_code(attendee: Attendee, organiser: User) -> str:
    """Using it moves the entry to the new phone, and signs the lost one out of this event."""
    Code.objects.filter(attendee=attendee, kind=Code.Kind.RECOVERY, used_at=None).delete()
    _log(attendee, StaffAction.Kind.RECOVERY_CODE, organiser)
    return issue_code(Code.Kind.RECOVERY, attendee=attendee)


@transaction.atomic
def merge(keep: Attendee, duplicate: Attendee, organiser: User) -> None:
    """Give `keep`, the entry whose phone is in use, the duplicate's history.

    In a clash `keep` wins, except that of two seats in a past round the rated one stays.
    """
    if keep == duplicate or keep.event_id != duplicate.event_id:
        raise Refusal("not_a_pair", _("Choose two different people at this event."))
    lock_event(keep.event_id)
    live = live_round(keep.event_id)
    if live and live.seats.filter(attendee=keep, table__isnull=False).exists():
        give_up_seat(duplicate, for_good=True)
    sat = duplicate.seats.exclude(table=None)
    rated = sat.filter(round__state=Round.State.CLOSED, rating__isnull=False)
    keep.seats.filter(rating=None, round__in=rated.values("round")).delete()
    keep.seats.filter(table=None, round__in=sat.values("round")).delete()
    touched = set(sat.filter(round=live).values_list("table", flat=True)) if live else set()
    spent = Budget.objects.filter(attendee__in=[keep, duplicate]).aggregate(all=Sum("hundredths"))
    listed = Listing.objects.filter(attendee__in=[keep, duplicate])
    fingerprints = [each for listing in listed for each in listing.fingerprints]
    _hand_over_rows(duplicate, keep)
    listed.update(fingerprints=fingerprints)  # Or the next import would add the duplicate again.
    Budget.objects.filter(attendee=keep).update(hundredths=spent["all"] or 0)
    Mark.objects.filter(person=keep, rating__seat__attendee=F("person")).delete()

    for name in _KEPT_IF_SET:
        setattr(keep, name, getattr(keep, name) or getattr(duplicate, name))
    keep.on_projector &= duplicate.on_projector
    # The history of both is now one, so it may train shared models only if both could.
    keep.told_of_federation &= duplicate.told_of_federation
    keep.left_federation |= duplicate.left_federation
    # Both phones are told, in case the two entries were not one person after all.
    _log(keep, StaffAction.Kind.MERGE, organiser, duplicate)
    broadcast(keep.event_id, [News(SIGNED_OUT, {}, [duplicate.pk])])
    account = duplicate.user
    duplicate.delete()
    keep.save()
    if account:
        drop_account_if_unused(account)
    if live:
        broadcast(keep.event_id, seat_news(live, set(filter(None, touched))))
    if duplicate.removed_at:
        remove(keep)


def describe_staff_actions(attendee: Attendee) -> list[dict[str, Any]]:
    return [_describe(action) for action in attendee.staff_actions.order_by("-pk")]


def _hand_over_rows(duplicate: Attendee, keep: Attendee) -> None:
    """Repoint every row that names the duplicate, bar those that the constraints refuse."""
    for relation in Attendee._meta.get_fields(include_hidden=True):
        if not isinstance(relation, ForeignObjectRel):
            continue
        rows, column = relation.field.model._default_manager, relation.field.name
        for pk in list(rows.filter(**{column: duplicate}).values_list("pk", flat=True)):
            with suppress(IntegrityError), transaction.atomic():
                rows.filter(pk=pk).update(**{column: keep})


def _log(attendee: Attendee, kind: StaffAction.Kind, organiser: User, *also: Attendee) -> None:
    action = attendee.staff_actions.create(kind=kind, organiser=organiser.username)
    told = [person.pk for person in (attendee, *also)]
    broadcast(attendee.event_id, [News("staff_action", _describe(action), told)])


def _describe(action: StaffAction) -> dict[str, Any]:
    return {
        "kind": str(action.kind),
        "text": str(action.get_kind_display()),
        "organiser": action.organiser,
        "done_at": action.done_at,
    }
