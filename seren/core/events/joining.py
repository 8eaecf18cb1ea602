"""Joining an event, and signing in again with a code."""

import secrets
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from seren.core.accounts.codes import issue_code, redeem
from seren.core.accounts.limits import CODES_BY_ADDRESS, JOINS_BY_ADDRESS
from seren.core.accounts.models import ATTENDEE_PREFIX
from seren.core.accounts.tokens import issue_token
from seren.core.errors import Conflict, NotAllowed, Refusal
from seren.core.events.access import require_open
from seren.core.events.cards import fill_profile
from seren.core.events.federating import was_shown
from seren.core.live.feed import News, broadcast
from seren.core.models import Attendee, Code, Event, User


@dataclass(frozen=True)
class SignedIn:
    user: User
    token: str
    personal_code: str | None = None
    """Only for a new account. It cannot be read back later."""


class NoticeNeeded(Exception):
    """The code is an invitation to an event whose notice was not shown. It is not used up."""

    def __init__(self, event: Event) -> None:
        self.event = event


def join(
    event: Event, profile: dict[str, Any], user: User | None, address: str, shown_notice: str = ""
) -> tuple[Attendee, SignedIn]:
    """Add someone to an open event, with a new account unless they are signed in."""
    require_open(event)
    if event.access == Event.Access.ROSTER:
        raise NotAllowed("roster_only", _("This event is by invitation. Enter your personal code."))
    JOINS_BY_ADDRESS.count(address)
    attendee = Attendee(event=event, told_of_federation=was_shown(event, shown_notice))
    fill_profile(attendee, profile)
    with transaction.atomic():
        signed_in = _sign_in(user)
        _attach(attendee, signed_in.user, attendee.email)
    return attendee, signed_in


def sign_in(
    text: str, user: User | None, address: str, shown_notice: str = "", *, must_tell: bool = False
) -> SignedIn:
    """Use a code of any kind. `user` is whoever is already signed in on this device."""
    CODES_BY_ADDRESS.count(address)
    with transaction.atomic():
        code = redeem(text)
        if code.attendee is None:
            return _sign_in(code.user)
        if code.attendee.user_id is None:
            _note_telling(code.attendee, shown_notice, must_tell)
        signed_in = _sign_in(user)
        _claim(code, code.attendee, signed_in.user)
        return signed_in


def _sign_in(user: User | None) -> SignedIn:
    if user:
        return SignedIn(user, issue_token(user))
    user = User.objects.create_user(f"{ATTENDEE_PREFIX}{secrets.token_hex(12)}")
    return SignedIn(user, issue_token(user), issue_code(Code.Kind.PERSONAL, user=user))


def _note_telling(entry: Attendee, shown_notice: str, must_tell: bool) -> None:
    if was_shown(entry.event, shown_notice):
        entry.told_of_federation = True
        entry.save(update_fields=["told_of_federation"])
    elif must_tell and entry.event.federates:
        raise NoticeNeeded(entry.event)


def _claim(code: Code, attendee: Attendee, user: User) -> None:
    previous = attendee.user
    if previous == user:
        return
    if previous and code.kind != Code.Kind.RECOVERY:
        raise Refusal("already_claimed", _("This invitation has been used. Ask the organiser."))
    _attach(attendee, user, code.sent_to)
    if previous:
        broadcast(attendee.event_id, [News("signed_out", {}, [attendee.pk])])
        drop_account_if_unused(previous)


def _attach(attendee: Attendee, user: User, own_address: str) -> None:
    # The row lock lets only one of two simultaneous joins pass the check below.
    user = User.objects.select_for_update().get(pk=user.pk)
    if Attendee.objects.filter(event=attendee.event_id, user=user).exists():
        raise Conflict(
            "already_joined", _("This device is already signed in to this event. Sign out first.")
        )
    attendee.user = user
    attendee.save(update_fields=["user"] if attendee.pk else None)
    if own_address and not user.email:
        user.email = own_address
        user.save(update_fields=["email"])


def drop_account_if_unused(user: User) -> None:
    User.objects.filter(pk=user.pk, is_staff=False, attendee=None).delete()
