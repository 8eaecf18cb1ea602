"""Seren's own admin site. It holds only what is registered here, whatever other apps offer."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from seren.core.models import Event, User
from seren.organising.accounts import OrganiserAdmin, SignInForm
from seren.organising.event_admin import EventAdmin


class OrganiserSite(admin.AdminSite):
    site_header = site_title = "Seren"
    index_title = _("Your events")
    site_url = None
    enable_nav_sidebar = False
    login_form = SignInForm

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("admin:core_event_changelist")

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return self.index(request)


site = OrganiserSite()
site.disable_action("delete_selected")
site.register(Event, EventAdmin)
site.register(User, OrganiserAdmin)
