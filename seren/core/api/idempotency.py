"""Idempotency keys: a write is done once, and its retries get the same answer.

Answers may hold tokens and codes, so each is encrypted under the caller's key, which is not stored.
The request is the cipher's associated data. So another request fails to open the answer, and there
is no digest of a body to guess from.
"""

import json
import re
import secrets
from datetime import timedelta

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from seren.core.errors import Conflict, NotAllowed, Refusal
from seren.core.models import Receipt, User
from seren.core.prepared import execute

HEADER = "Idempotency-Key"
LIFETIME = timedelta(hours=24)
SHORTEST_SECRET_KEY = 22  # 128 bits in base64.
_FEWEST_DISTINCT_CHARACTERS = 6
_NONCE_BYTES = 12
_TAKE = """
    INSERT INTO core_receipt (digest, user_id, attendee_id, sealed, created_at)
    VALUES (%s, %s, %s, %s, %s) ON CONFLICT DO NOTHING
"""
_SEAL = "UPDATE core_receipt SET user_id = %s, attendee_id = %s, sealed = %s WHERE digest = %s"

Owners = dict[str, int]
"""A receipt's `user_id` and `attendee_id`, as far as they are known."""


def key_pattern(guards_secrets: bool) -> str:
    return f"^[!-~]{{{SHORTEST_SECRET_KEY if guards_secrets else 1},128}}$"


def check_key(key: str, guards_secrets: bool) -> None:
    if not re.fullmatch(key_pattern(False), key):
        message = _("Send an Idempotency-Key header of 1 to 128 ASCII characters, with no spaces.")
        raise Refusal("invalid_idempotency_key", message)
    if guards_secrets and (
        len(key) < SHORTEST_SECRET_KEY or len(set(key)) < _FEWEST_DISTINCT_CHARACTERS
    ):
        message = _("This Idempotency-Key could be guessed. Use a random UUID.")
        raise NotAllowed("guessable_idempotency_key", message)


class Attempt:
    """One try at a write. Use it inside the write's own transaction."""

    def __init__(self, key: str, user: User | None, request: object) -> None:
        secret = f"{user.pk if user else 'anonymous'} {key}"
        self._digest = salted_hmac("receipt", secret, algorithm="sha256").hexdigest()
        self._cipher = AESGCM(salted_hmac("receipt seal", secret, algorithm="sha256").digest())
        self._request = json.dumps(request, sort_keys=True).encode()

    def begin(self, owners: Owners) -> Response | None:
        """Take the key, or return its earlier answer."""
        # This insert waits for a simultaneous twin to commit, and then gives way to it.
        if execute(_TAKE, self._digest, *_columns(owners), b"", timezone.now()):
            return None
        sealed = bytes(Receipt.objects.get(pk=self._digest).sealed)
        if not sealed:
            return None
        try:
            text = self._cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], self._request)
        except InvalidTag:
            message = _("This Idempotency-Key was used for a different request. Use a new one.")
            raise Conflict("idempotency_key_reused", message) from None
        status, data = json.loads(text)
        return Response(data, status, headers={"Idempotent-Replayed": "true"})

    def finish(self, response: Response, owners: Owners) -> None:
        """Keep the answer until it expires, or until an owner is erased, be it by this write."""
        nonce = secrets.token_bytes(_NONCE_BYTES)
        text = json.dumps([response.status_code, response.data], cls=JSONEncoder).encode()
        sealed = nonce + self._cipher.encrypt(nonce, text, self._request)
        execute(_SEAL, *_columns(owners), sealed, self._digest)

    def abandon(self) -> None:
        """A refused write leaves its key free for another try."""
        Receipt.objects.filter(pk=self._digest, sealed=b"").delete()


def _columns(owners: Owners) -> tuple[int | None, int | None]:
    return owners.get("user_id"), owners.get("attendee_id")


def forget_old_receipts() -> None:
    Receipt.objects.filter(created_at__lt=timezone.now() - LIFETIME).delete()
