"""Typed codes: 60 random bits, in an alphabet that survives handwriting and phone keyboards."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from seren.core.errors import Refusal
from seren.core.models import Code, User

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011")
_LIFETIMES = {Code.Kind.MAILED: timedelta(minutes=30), Code.Kind.RECOVERY: timedelta(hours=2)}


def draw_code(kind: Code.Kind, **fields: Any) -> tuple[str, Code]:
    """The text to show once, and its unsaved row."""
    text = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3))
    expires_at = timezone.now() + _LIFETIMES[kind] if kind in _LIFETIMES else None
    return text, Code(digest=_digest(text), kind=kind, expires_at=expires_at, **fields)


def issue_code(kind: Code.Kind, **fields: Any) -> str:
    text, code = draw_code(kind, **fields)
    code.save()
    return text


@transaction.atomic
def new_personal_code(user: User) -> str:
    """The code with which an account signs in on other devices. The last one stops working."""
    Code.objects.filter(user=user, kind=Code.Kind.PERSONAL).delete()
    return issue_code(Code.Kind.PERSONAL, user=user)


def redeem(text: str) -> Code:
    """Find a live code. Every kind but the personal one is used up."""
    now = timezone.now()
    live = Code.objects.filter(
        Q(expires_at=None) | Q(expires_at__gt=now), digest=_digest(text), used_at=None
    )
    code = live.first()
    if code is None or (code.kind != Code.Kind.PERSONAL and not live.update(used_at=now)):
        raise Refusal("wrong_code", _("That code is mistyped, expired or already used."))
    return code


def _digest(text: str) -> str:
    plain = "".join(filter(str.isalnum, text.upper())).translate(_LOOKALIKES)
    return hashlib.sha256(plain.encode()).hexdigest()
