"""Apps send their token in a header. Browsers send it in a cookie, and so must pass CSRF."""

from django.utils.translation import gettext as _
from knox.models import AuthToken
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request

from seren.core.accounts import tokens
from seren.core.models import User


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, AuthToken] | None:
        scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = tokens.authenticate(secret.strip())
        if token is None:
            raise NotAuthenticated(_("This token is wrong, expired or revoked. Sign in again."))
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class CookieAuthentication(SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[User, AuthToken] | None:
        secret = request.COOKIES.get(tokens.COOKIE)
        token = tokens.authenticate(secret) if secret else None
        if token is None:
            return None
        self.enforce_csrf(request)
        return token.user, token
