"""Web push: browsers' subscriptions, and sending to the push services that Seren trusts."""

import base64
import json
import re
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from knox.models import AuthToken

from matching.models import PushSubscription
from seren.core.errors import Refusal
from seren.core.models import Attendee

TIMEOUT_SECONDS = 5
_GONE = (404, 410)


def public_key() -> str:
    """The `applicationServerKey` with which a browser subscribes."""
    point = _private_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


@transaction.atomic
def subscribe(attendee: Attendee, token: AuthToken, endpoint: str, p256dh: str, auth: str) -> None:
    """One subscription for each signed-in device. It ends when that device is signed out."""
    if not _is_trusted(endpoint):
        raise Refusal("unknown_push_service", _("This browser's push service is not supported."))
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decode(p256dh))
        if len(_decode(auth)) != 16:
            raise ValueError
    except ValueError:
        raise Refusal("invalid_push_keys", _("These are not a subscription's keys.")) from None
    keys = {"endpoint": endpoint, "p256dh": p256dh, "auth": auth}
    PushSubscription.objects.update_or_create(attendee=attendee, token=token.pk, defaults=keys)


def unsubscribe(attendee: Attendee, token: AuthToken) -> None:
    PushSubscription.objects.filter(attendee=attendee, token=token.pk).delete()


def subscriptions(event_id: int) -> QuerySet[PushSubscription]:
    """Those whose device is still signed in to the account that holds the entry."""
    signed_in = AuthToken.objects.filter(pk=OuterRef("token"), user=OuterRef("attendee__user"))
    return PushSubscription.objects.filter(
        Exists(signed_in), attendee__event=event_id, attendee__removed_at=None
    )


def send(subscription: PushSubscription, payload: dict[str, Any], seconds_to_live: int) -> bool:
    """Try once, with no use of the database. False if the browser has unsubscribed."""
    # Imported here, as they are slow to load and only workers send.
    import requests
    from py_vapid import Vapid
    from pywebpush import WebPushException, webpush

    if not _is_trusted(subscription.endpoint):
        return False
    keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
    with requests.Session() as session:
        session.max_redirects = 0  # A redirect would lead past the list of trusted hosts.
        try:
            webpush(
                {"endpoint": subscription.endpoint, "keys": keys},
                json.dumps(payload),
                vapid_private_key=Vapid(_private_key()),
                vapid_claims={"sub": f"mailto:{settings.DEFAULT_FROM_EMAIL}"},
                timeout=TIMEOUT_SECONDS,
                ttl=seconds_to_live,
                headers={"Urgency": "high"},
                requests_session=session,
            )
        except WebPushException as error:
            return error.response is None or error.response.status_code not in _GONE
        except requests.RequestException:
            pass  # The table is on the stream and the page too, and is soon stale.
    return True


def _is_trusted(endpoint: str) -> bool:
    """Matched as text, since URL parsers disagree about where a hostile URL's host ends."""
    origins = (re.escape(o).replace(r"\*", "[a-z0-9-]+") for o in settings.PUSH_SERVICES)
    return bool(re.fullmatch(f"({'|'.join(origins)})/[!-~]*", endpoint))


def _private_key() -> ec.EllipticCurvePrivateKey:
    """Derived from the secret key, so that there is no second secret to keep."""
    digest = salted_hmac("web push", "key", algorithm="sha256").digest()
    return ec.derive_private_key(int.from_bytes(digest[:31]) + 1, ec.SECP256R1())


def _decode(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")
