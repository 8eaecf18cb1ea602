"""GET /api/v1/events/<slug>/state for a crowd: in batches, and without Django's handler.

It only ever answers with the state. Whatever is to be refused or redirected goes on to the
ordinary endpoint, so that errors have one source.
"""

import io
import re
from collections import defaultdict

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.db import Error as DatabaseError
from django.utils import translation
from rest_framework.renderers import JSONRenderer

from seren.core.live.batching import Batcher
from seren.core.live.queries import Caller, Member, identify
from seren.core.live.stream import token_in
from seren.core.live.wire import Scope, Send, send_json
from seren.core.models import Attendee
from seren.people.state import current_states

PATH = re.compile(r"/api/v1/events/([-\w]{1,100})/state", re.ASCII)


async def try_to_serve(scope: Scope, send: Send) -> bool:
    match = PATH.fullmatch(scope["path"])
    if not match or not _is_ordinary(request := ASGIRequest(scope, io.BytesIO())):
        return False
    caller = Caller(token_in(request.headers), match[1])
    try:
        body = await _states.ask((caller, translation.get_language_from_request(request)))
    except DatabaseError:
        return False
    if body:
        await send_json(send, 200, body)
    return body is not None


def _is_ordinary(request: ASGIRequest) -> bool:
    try:
        request.get_host()
    except DisallowedHost:
        return False
    is_redirected = settings.SECURE_SSL_REDIRECT and not request.is_secure()
    return request.method == "GET" and request.accepts("application/json") and not is_redirected


def render_states(questions: list[tuple[Caller, str]]) -> list[bytes | None]:
    """A body for each caller who is a member, in the language asked for."""
    groups: dict[tuple[int, str], dict[int, Attendee]] = defaultdict(dict)
    for place, member in enumerate(identify([caller for caller, _language in questions])):
        if isinstance(member, Member):
            groups[member.attendee.event_id, questions[place][1]][place] = member.attendee
    bodies: list[bytes | None] = [None] * len(questions)
    for (_event, language), group in groups.items():
        with translation.override(language):
            for place, state in zip(group, current_states(list(group.values())), strict=True):
                bodies[place] = JSONRenderer().render(state)
    return bodies


_states = Batcher(render_states)
