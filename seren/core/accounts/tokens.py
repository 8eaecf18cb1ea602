"""Attendees' tokens. Apps send one in a header; browsers hold one in an HttpOnly cookie."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from knox.crypto import hash_token
from knox.models import AuthToken

from seren.core.errors import NotFound
from seren.core.models import User
from seren.core.prepared import Prepared

COOKIE = "seren_token"
LIFETIME = timedelta(days=365)


def issue_token(user: User) -> str:
    token: str = AuthToken.objects.create(user, expiry=LIFETIME)[1]
    return token


def authenticate(token: str) -> AuthToken | None:
    return authenticate_all([token])[0]


def authenticate_all(tokens: list[str]) -> list[AuthToken | None]:
    """One query, where knox's own class makes three for each."""
    digests = {token: hash_token(token) for token in tokens if token and token.isascii()}
    found = {token.pk: token for token in _live(set(digests.values()), timezone.now())}
    return [found.get(digests.get(token)) for token in tokens]


@Prepared
def _live(digests: set[str], now: datetime) -> QuerySet[AuthToken]:
    live = AuthToken.objects.filter(digest__in=digests, expiry__gt=now, user__is_active=True)
    return live.select_related("user")


def signed_in_devices(user: User) -> list[AuthToken]:
    return list(AuthToken.objects.filter(user=user, expiry__gt=timezone.now()).order_by("created"))


def revoke(user: User, token_key: str) -> None:
    # PostgreSQL cannot even be asked about a NUL.
    if (
        "\0" in token_key
        or not AuthToken.objects.filter(user=user, token_key=token_key).delete()[0]
    ):
        raise NotFound("unknown_token", _("That device is not signed in to your account."))
