"""What every view here shares: no caching, refusals as pages, and the signed-in attendee."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from seren.core.errors import NotFound, Refusal
from seren.core.events.access import access_attendee, access_event
from seren.core.models import Attendee, User
from seren.people.pages import browser

View = Callable[..., HttpResponse]


def page(view: View) -> View:
    @never_cache
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Refusal as refusal:
            context: dict[str, Any] = {"reason": refusal.message}
            if refusal.code == "removed":
                context["event"] = access_event(arguments["slug"])
                return render(request, "people/removed.html", context, status=refusal.status)
            return render(request, "people/refused.html", context, status=refusal.status)

    return answer


def attendee_page(view: View) -> View:
    """Passes the view the attendee in place of the slug, and sends anyone else to join."""

    @page
    @wraps(view)
    def answer(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        attendee = find_attendee(browser.account(request), slug)
        if attendee is None:
            return redirect("people:event", slug)
        return view(request, attendee, **arguments)

    return answer


def find_attendee(user: User | None, slug: str, *, even_removed: bool = False) -> Attendee | None:
    try:
        return access_attendee(user, slug, even_removed=even_removed) if user else None
    except NotFound:
        return None


def show(request: HttpRequest, attendee: Attendee, name: str, **context: Any) -> HttpResponse:
    context |= {"attendee": attendee, "event": attendee.event}
    return render(request, f"people/{name}.html", context)


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, which keeps all that was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, refusal.message)
    except ValidationError as error:
        form.add_error(None, error.messages)
