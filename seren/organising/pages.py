"""What an event's pages share. A page is `def view(request, event, **url_arguments)`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.forms import BaseForm, IntegerField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from seren.core.errors import Refusal
from seren.core.formats.files import FormatError
from seren.core.models import Event

View = Callable[..., HttpResponse]
Route = tuple[str, View, str]
"""A path under the event's, its view, and a name: "people" is reversed as admin:event_people."""


@dataclass(frozen=True)
class Tab:
    label: Any
    routes: Sequence[Route]
    """The first is the page that the tab opens."""

    @property
    def url_name(self) -> str:
        return f"admin:event_{self.routes[0][2]}"


@dataclass(frozen=True)
class Paged:
    page: Page
    previous_url: str | None
    next_url: str | None


def show(request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    return TemplateResponse(request, f"organising/{template}.html", context)


def go_to(name: str, event: Event, *arguments: object) -> HttpResponse:
    return redirect(f"admin:event_{name}", event.pk, *arguments)


def last_seen(request: HttpRequest) -> int:
    """The newest row's id when the form was drawn. A like row after it shows a retry."""
    return IntegerField().clean(request.POST.get("after", 0))


@contextmanager
def refusals_shown(request: HttpRequest, form: BaseForm | None = None) -> Iterator[None]:
    """Show a service's refusal on the form that caused it, or else at the top of the next page."""
    try:
        yield
    except (Refusal, FormatError, ValidationError) as refusal:
        text = " ".join(refusal.messages) if isinstance(refusal, ValidationError) else str(refusal)
        if form is None:
            messages.error(request, text)
        else:
            form.add_error(None, text)


def paginate(request: HttpRequest, items: Any, size: int, parameter: str = "page") -> Paged:
    """One page of `items`, for organising/parts/pager.html."""
    page = Paginator(items, size).get_page(request.GET.get(parameter))

    def url(number: int) -> str:
        query = request.GET.copy()
        query.pop("seen", None)
        query[parameter] = str(number)
        return f"?{query.urlencode()}"

    return Paged(
        page,
        url(page.number - 1) if page.has_previous() else None,
        url(page.number + 1) if page.has_next() else None,
    )
