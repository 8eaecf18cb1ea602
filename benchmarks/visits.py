"""A request for every route in the URLconf, against a simulated event in mid-round."""

import json
import re
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from benchmarks.crowds import TABLE_SIZE, make_crowd
from matching.models import Mark, Rating, Round, Seat, Table
from matching.ratings import rate
from matching.seat_views import meeting_id
from privacy.device.reports import draw_topics
from privacy.device.topic_line import TopicLine
from seren.chat.complaints import complain_about_person
from seren.chat.messages import send_message
from seren.chat.models import Complaint
from seren.core.accounts import tokens
from seren.core.accounts.codes import new_personal_code
from seren.core.bulk import insert_columns
from seren.core.models import Attendee, User
from seren.insights.models import ClosingAnswer

ROUNDS = 3
_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


@dataclass(frozen=True)
class Visit:
    method: str
    route: str

    def __str__(self) -> str:
        return f"{self.method} /{self.route}"


def visits() -> Iterator[Visit]:
    """The methods that each endpoint has; for any other view, GET and POST."""
    for route, view in _routes(get_resolver().url_patterns):
        if route in ("api/", "admin/<url>"):  # These catch whatever is left.
            continue
        methods = view.cls().allowed_methods if hasattr(view, "cls") else ["GET", "POST"]
        yield from (Visit(method, route) for method in methods if method not in ("HEAD", "OPTIONS"))


def _routes(patterns: list[Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for entry in patterns:
        piece = re.sub(r"\(\?P(<\w+>)[^)]*\)", r"\1", str(entry.pattern)).strip("^$")
        route = prefix + _PARAMETER.sub(r"<\1>", piece)
        if isinstance(entry, URLResolver):
            yield from _routes(entry.url_patterns, route)
        else:
            yield route, entry.callback


class Scene:
    """Two rounds are over, one is running, and the next is a draft. One attendee has a phone."""

    def __init__(self, people: int) -> None:
        self.event = event = make_crowd(people, ROUNDS)
        event.attendees.update(pins=[event.topics.all()[0].pk])  # So that no count rests on luck.
        live = event.rounds.get(number=ROUNDS)
        live.state, live.ends_at = Round.State.PUBLISHED, timezone.now() + timedelta(hours=1)
        live.save()
        draft = event.rounds.create(number=ROUNDS + 1, state=Round.State.DRAFT, seed=0)
        ids = list(event.attendees.values_list("pk", flat=True))
        tables = [place // TABLE_SIZE + 1 for place in range(people)]
        insert_columns(Seat, {"attendee": ids, "table": tables}, round=draft.pk)
        room = event.rooms.create(name="Hall")
        numbers = sorted(set(tables))
        insert_columns(Table, {"number": numbers}, event=event.pk, room=room.pk, seats=6)
        tomorrow = timezone.now() + timedelta(days=1)
        sitting = event.sittings.create(starts_at=tomorrow, ends_at=tomorrow + timedelta(hours=1))
        talk = event.items.create(kind="talk", title="A talk")
        campaign = event.items.create(kind="campaign", title="An offer", sponsor="Example")
        event.projector_key = uuid.uuid4().hex
        event.save()

        seat, mates_seat = live.seats.filter(table=1).order_by("pk")[:2]
        me, mate = seat.attendee, mates_seat.attendee
        Seat.objects.filter(round=live, table=1).update(absent=False)
        Rating.objects.filter(seat__attendee__in=[me, mate]).delete()
        rate(mate, mates_seat, 5, [me.pk])
        past = me.seats.get(round__number=1)
        Mark.objects.create(
            rating=Rating.objects.create(seat=past, value=5),
            person=mate,
            kind=Mark.Kind.KEEP_IN_TOUCH,
        )
        Attendee.objects.filter(pk=mate.pk).update(discoverable=True)
        event.jobs.update(due_at=timezone.now())  # Or counts would change once it fell due.
        self._sign_in(me)
        message = send_message(mate, mates_seat, "Hello")
        complain_about_person(me, mate.pk, "")
        self._values = {
            **dict.fromkeys(("object_id", "event_id"), event.pk),
            **dict.fromkeys(("attendee_id", "person", "person_id", "other_id"), mate.pk),
            **dict.fromkeys(("item", "talk_id"), talk.pk),
            "slug": event.slug,
            "item_id": campaign.pk,
            "meeting": meeting_id(ROUNDS, 1),
            "round_id": live.pk,
            "draft_id": draft.pk,
            "room_id": room.pk,
            "number": 1,
            "sitting_id": sitting.pk,
            "message_id": message.pk,
            "complaint_id": Complaint.objects.get(author=me).pk,
            "owner_id": me.pk,
            "app_label": "core",
        }
        line = TopicLine(1, tuple(event.topics.values_list("pk", flat=True)))
        report = draw_topics([], [], line, 1).to_json()
        self._bodies: dict[str, dict[str, Any]] = {
            "join": {"name": "Newcomer"},
            "me": {"about": "Hello"},
            "reports": {"report": report, "replace": True},
            "presence": {"state": "here"},
            "rating": {"value": 4, "keep_in_touch": [mate.pk]},
            "messages": {"text": "Hello"},
            "complaints": {"person": mate.pk},
            "closing-question": {"answer": ClosingAnswer.Answer.values[0]},
            "mailed-code": {"email": "nobody@example.org"},
            "sign-in": {"code": self._code},
            "erase": {"confirm": "yes"},
            "announce": {"text": "Lunch"},
            "extend": {"minutes": 5},
            "delete": {"post": "yes"},
            "keep-apart": {"first": f"(#{me.pk})", "second": f"(#{mate.pk})"},
        }

    def _sign_in(self, attendee: Attendee) -> None:
        attendee.user = User.objects.create_user(f"attendee-{attendee.pk}")
        attendee.save()
        self._token, self._code = (
            tokens.issue_token(attendee.user),
            new_personal_code(attendee.user),
        )
        self._organiser = User.objects.create_superuser(f"organiser-{self.event.pk}")
        self.event.organisers.add(self._organiser)
        browser = Client()
        browser.force_login(self._organiser)
        self._session = browser.cookies["sessionid"].value

    def request(self, visit: Visit) -> int:
        """Its status. Whatever it changes is undone, so that every visit finds the same event."""
        values = dict(self._values)
        if "/user/" in visit.route:
            values |= dict.fromkeys(("id", "object_id"), self._organiser.pk)
        if visit.route.endswith(("publish/", "discard/")):
            values["round_id"] = values["draft_id"]
        path = "/" + _PARAMETER.sub(lambda name: str(values.get(name[1], 0)), visit.route)
        body = self._bodies.get(path.strip("/").split("/")[-1], {})
        secret = self.event.projector_key if path.startswith("/projector/") else self._token
        headers = {"Authorization": f"Bearer {secret}", "Idempotency-Key": str(uuid.uuid4())}
        client = Client(headers={"Host": "localhost", **headers}, raise_request_exception=False)
        client.handler = self._handler  # Or each request would load the middleware.
        client.cookies.load({"sessionid": self._session, tokens.COOKIE: self._token})
        if path.endswith("/join"):
            del client.defaults["HTTP_AUTHORIZATION"], client.cookies[tokens.COOKIE]
        with transaction.atomic():
            if visit.method == "GET":
                response = client.get(path, {"kind": "people"} if "suggestions" in path else {})
            elif path.startswith("/api/"):
                text = json.dumps(body) if body else ""
                response = client.generic(visit.method, path, text, "application/json")
            else:
                response = client.post(path, body)
            response.getvalue()
            transaction.set_rollback(True)
        return response.status_code

    _handler = Client().handler
