"""An attendee's card and settings, personal code and signed-in devices."""

from typing import cast

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from seren.core.accounts.codes import new_personal_code
from seren.core.accounts.tokens import revoke, signed_in_devices
from seren.core.events.cards import update_profile
from seren.core.forms import posted
from seren.core.models import Attendee, User
from seren.people.pages import browser
from seren.people.pages.forms import ProfileForm
from seren.people.pages.page import attendee_page, errors_on, page, show


@attendee_page
def profile(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    """With `?welcome`, this is where someone from the roster finishes their card."""
    slug, is_welcome = attendee.event.slug, "welcome" in request.GET
    form = ProfileForm(posted(request), initial=model_to_dict(attendee, ProfileForm.Meta.fields))
    if form.is_valid():
        with errors_on(form):
            # Only the changes: an address that an organiser typed must not become the account's.
            update_profile(attendee, {name: form.cleaned_data[name] for name in form.changed_data})
            if is_welcome:
                has_code = browser.carried_code(request, _user(attendee))
                return redirect("people:code" if has_code else "people:topics", slug)
            messages.success(request, _("Saved."))
            return redirect("people:profile", slug)
    return show(request, attendee, "profile", form=form, is_welcome=is_welcome)


@attendee_page
def code(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    user = _user(attendee)
    if request.method == "POST":
        return browser.carry_code(redirect(request.path), user, new_personal_code(user))
    shown, has_report = browser.carried_code(request, user), attendee.reports.exists()
    return show(request, attendee, "code", code=shown, has_report=has_report)


@attendee_page
def devices(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    user = _user(attendee)
    if request.method == "POST":
        revoke(user, request.POST.get("device", ""))
        messages.success(request, _("That device is signed out."))
        return redirect(request.path)
    current = browser.device(request)
    return show(request, attendee, "devices", devices=signed_in_devices(user), current=current)


@require_POST
@page
def sign_out(request: HttpRequest) -> HttpResponse:
    response = browser.forget(request, redirect("people:index"))
    messages.success(request, _("You are signed out."))
    return response


def _user(attendee: Attendee) -> User:
    return cast(User, attendee.user)  # The attendee was found by their account.
