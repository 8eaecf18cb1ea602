"""Who a browser is signed in as. Django's session is left to the admin, so one can be both."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from knox.models import AuthToken

from seren.core.accounts import tokens
from seren.core.events.joining import SignedIn
from seren.core.models import User

# Only a code's digest is stored, so the browser itself carries a new one to the page that shows it.
_CODE_COOKIE = "seren_code"
_CODE_SHOWN_FOR = timedelta(minutes=15)


def device(request: HttpRequest) -> AuthToken | None:
    token = request.COOKIES.get(tokens.COOKIE)
    return tokens.authenticate(token) if token else None


def account(request: HttpRequest) -> User | None:
    signed_in = device(request)
    return signed_in.user if signed_in else None


def remember(request: HttpRequest, response: HttpResponse, signed_in: SignedIn) -> HttpResponse:
    _revoke(request)
    response.set_cookie(tokens.COOKIE, signed_in.token, **_flags(tokens.LIFETIME))
    if signed_in.personal_code:
        carry_code(response, signed_in.user, signed_in.personal_code)
    return response


def forget(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    _revoke(request)
    response.delete_cookie(tokens.COOKIE)
    response.delete_cookie(_CODE_COOKIE)
    return response


def carry_code(response: HttpResponse, user: User, code: str) -> HttpResponse:
    response.set_signed_cookie(_CODE_COOKIE, code, user.username, **_flags(_CODE_SHOWN_FOR))
    return response


def carried_code(request: HttpRequest, user: User) -> str | None:
    return request.get_signed_cookie(_CODE_COOKIE, None, user.username, _CODE_SHOWN_FOR)


def address(request: HttpRequest) -> str:
    return str(request.META["REMOTE_ADDR"])


def _revoke(request: HttpRequest) -> None:
    if current := device(request):
        current.delete()


def _flags(lifetime: timedelta) -> dict[str, Any]:
    # Lax, so that a scanned QR code opens the page already signed in.
    return {"max_age": lifetime, "httponly": True, "samesite": "Lax", "secure": settings.IS_HTTPS}
