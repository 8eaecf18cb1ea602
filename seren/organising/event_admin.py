"""An organiser's events: the list, the form, and the way in to every tab."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from seren.core.events.access import members, organised_by
from seren.core.events.deleting import delete_event
from seren.core.events.topics import save_tree
from seren.core.models import Event, User
from seren.organising.console.retention import reminder
from seren.organising.event_forms import EventForm, NewEventForm
from seren.organising.pages import Tab, View, go_to
from seren.organising.tabs import TABS

_BASICS = ["name", "time_zone", "ends_at", "languages"]
_MORE = ["slug", "access", "planned_rounds", "random_share", "retention_days"]


class EventAdmin(admin.ModelAdmin):
    list_display = ["console_link", "people", "ends", "retention"]
    list_display_links = None
    ordering = ["-ends_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return organised_by(cast(User, request.user))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Being staff is enough: `get_queryset` decides whose events these are."""
        return request.user.is_staff

    has_add_permission = has_change_permission = has_view_permission
    has_delete_permission = has_module_permission = has_view_permission

    # The list

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Your events")})

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        """A filter typed into the address could otherwise ask about ratings, one at a time."""
        return False

    @admin.display(description=_("Event"), ordering="name")
    def console_link(self, event: Event) -> str:
        return format_html(
            '<a href="{}">{}</a>', reverse("admin:event_console", args=[event.pk]), event.name
        )

    @admin.display(description=_("People"))
    def people(self, event: Event) -> int:
        return members(event).count()

    @admin.display(description=_("Ends"), ordering="ends_at")
    def ends(self, event: Event) -> str:
        return date_format(event.ends_at.astimezone(event.zone), "D j M Y, H:i T")

    @admin.display(description="")
    def retention(self, event: Event) -> str:
        return reminder(event)

    # Creating, changing and deleting

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        return EventForm if obj else NewEventForm

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj:
            return [(None, {"fields": _BASICS + _MORE})]
        return [
            (None, {"fields": [*_BASICS, "starter", "outline", "upload"]}),
            (_("More settings"), {"fields": _MORE, "classes": ["collapse"]}),
        ]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        if not change:
            form.instance.organisers.add(request.user)
            save_tree(form.instance, form.leaves)

    def response_add(self, request: HttpRequest, obj: Event, *args: Any, **kw: Any) -> HttpResponse:
        return go_to("console", obj)

    def response_change(self, request: HttpRequest, obj: Event) -> HttpResponse:
        self.message_user(request, _("The settings are saved."))
        return go_to("console", obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every row that goes with the event: each rating, report and block."""
        return [], {}, set(), []

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        """Without Django's transaction around it, since `delete_event` works in short ones."""
        return self._delete_view(request, object_id, extra_context)  # type: ignore[attr-defined]

    def delete_model(self, request: HttpRequest, obj: Event) -> None:
        content_type = get_content_type_for_model(obj)
        LogEntry.objects.filter(content_type=content_type, object_id=str(obj.pk)).delete()
        delete_event(obj)

    # An event's pages

    def get_urls(self) -> list[URLPattern]:
        def stock(view: Callable[..., HttpResponse]) -> View:
            return lambda request, event: view(request, str(event.pk))

        def route(rest: str, view: View, name: str, tab: Tab | None = None) -> URLPattern:
            guarded = self.admin_site.admin_view(self._event_page(view, tab))
            return path(f"<int:object_id>/{rest}", guarded, name=name)

        return [
            path(
                "", self.admin_site.admin_view(self.changelist_view), name="core_event_changelist"
            ),
            path("add/", self.admin_site.admin_view(self.add_view), name="core_event_add"),
            route("", lambda request, event: go_to("console", event), "event"),
            route("change/", stock(self.change_view), "core_event_change"),
            route("history/", stock(self.history_view), "core_event_history"),
            route("delete/", stock(self.delete_view), "core_event_delete"),
            *(
                route(rest, view, f"event_{name}", tab)
                for tab in TABS
                for rest, view, name in tab.routes
            ),
        ]

    def _event_page(self, view: View, tab: Tab | None) -> View:
        """Give a view its event, if that is the organiser's own, and run it in the event's zone."""

        @wraps(view)
        def page(request: HttpRequest, object_id: int, **arguments: Any) -> HttpResponse:
            event = self.get_queryset(request).filter(pk=object_id).first()
            if event is None:
                raise Http404
            with timezone.override(event.zone):
                response = view(request, event, **arguments)
                if isinstance(response, TemplateResponse):
                    response.context_data = {
                        **self.admin_site.each_context(request),
                        **{"event": event, "tabs": TABS, "current_tab": tab},
                        **(response.context_data or {}),
                    }
                    response.render()
            return response

        return page
