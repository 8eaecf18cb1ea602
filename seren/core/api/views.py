"""The base of every endpoint. A subclass gets idempotency and a rate limit on all its writes."""

import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.permissions import SAFE_METHODS, AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from seren.core.accounts.limits import Limit
from seren.core.api import idempotency
from seren.core.api.bodies import Body
from seren.core.api.pagination import Pages
from seren.core.errors import NotFound, Refusal
from seren.core.events.access import access_attendee
from seren.core.models import Attendee, User

WRITES_BY_ACCOUNT = Limit("write", times=300, seconds=60)
_sqlite_writer = threading.Lock()


def _turn_to_write() -> AbstractContextManager[object]:
    """SQLite's own queue of writers sleeps for up to 100 ms at a time, and lets latecomers pass."""
    return _sqlite_writer if connection.vendor == "sqlite" else nullcontext()


class Endpoint(APIView):
    """For a signed-in account.

    A write's handler runs in a transaction. As anywhere else, a service that refuses undoes its
    own work only, so a handler calls one service that writes.
    """

    needs_key = False
    guards_secrets = False
    """Set where strangers may write, or the answer holds a secret: the key must be unguessable."""

    # Whose request this is. A handler that creates one of them sets it, for the receipt.
    user: User
    attendee: Attendee

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        method = str(request.method)
        if method not in self.allowed_methods:
            raise exceptions.MethodNotAllowed(method)
        super().initial(request, *args, **kwargs)
        if isinstance(request.user, User):
            self.user = request.user
        if method not in SAFE_METHODS:
            setattr(self, method.lower(), partial(self._write, getattr(self, method.lower())))

    @property
    def allowed_methods(self) -> list[str]:
        return [method for method in super().allowed_methods if method != "OPTIONS"]

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {**super().default_response_headers, "Cache-Control": "no-store"}

    @property
    def caller(self) -> User | None:
        return getattr(self, "user", None)

    @property
    def address(self) -> str:
        return self.request.META.get("REMOTE_ADDR", "")

    def read(self, body: type[Body]) -> dict[str, Any]:
        serializer = body(data=self.request.data, partial=self.request.method == "PATCH")
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def page(self, rows: QuerySet[Any] | Sequence[Any], describe: Callable[[Any], Any]) -> Response:
        """`describe` gets a whole page of rows, so that it can fetch what they need at once."""
        pages = Pages()
        shown = pages.paginate_queryset(rows, self.request)  # type: ignore[arg-type]
        return pages.get_paginated_response(describe(shown))

    def repeated_part(self) -> object:
        """What of the body a retry must repeat."""
        return self.request.data

    def _write(self, handler: Callable[..., Response], request: Request, **path: str) -> Response:
        attempt = self._attempt(request)
        with _turn_to_write(), transaction.atomic():
            try:
                if self.caller:
                    WRITES_BY_ACCOUNT.count(self.caller.pk)
                if attempt and (earlier := attempt.begin(self._owners())):
                    return earlier
                response = handler(request, **path)
            except (Refusal, ValidationError, exceptions.APIException) as refusal:
                # Commit all the same: a failed try must still count against the rate limits.
                if attempt:
                    attempt.abandon()
                return self.handle_exception(refusal)
            if attempt:
                attempt.finish(response, self._owners())
            return response

    def _owners(self) -> idempotency.Owners:
        known = (name for name in ("user", "attendee") if hasattr(self, name))
        return {f"{name}_id": getattr(self, name).pk for name in known}

    def _attempt(self, request: Request) -> idempotency.Attempt | None:
        key = request.headers.get(idempotency.HEADER)
        if key is None and not self.needs_key:
            return None
        idempotency.check_key(key or "", self.guards_secrets)
        what = [request.method, request.path, self.repeated_part()]
        return idempotency.Attempt(str(key), self.caller, what)


class PublicEndpoint(Endpoint):
    """For anyone, signed in or not."""

    permission_classes = (AllowAny,)
    guards_secrets = True


class AttendeeEndpoint(Endpoint):
    """For someone who has joined the event whose `slug` is in the path."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.attendee = access_attendee(self.user, kwargs["slug"])


class Nowhere(APIView):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        message = _("There is no such endpoint. See /api/v1/docs; no path ends with a slash.")
        raise NotFound("not_found", message)
