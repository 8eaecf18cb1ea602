"""The ways in: an event's link, and a code."""

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from seren.core.accounts.codes import new_personal_code
from seren.core.accounts.models import ATTENDEE_PREFIX
from seren.core.accounts.tokens import issue_token
from seren.core.errors import Conflict
from seren.core.events.access import access_event
from seren.core.events.federating import notice_for
from seren.core.events.joining import NoticeNeeded, SignedIn, join, sign_in
from seren.core.events.mailed_codes import request_code
from seren.core.forms import posted
from seren.core.models import Event, User
from seren.people.pages import browser
from seren.people.pages.forms import CodeForm, JoinForm, MailForm
from seren.people.pages.home import home
from seren.people.pages.page import errors_on, find_attendee, page

_RESUBMIT_WITHIN = timedelta(minutes=10)


@page
def index(request: HttpRequest) -> HttpResponse:
    user, form = browser.account(request), CodeForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            try:
                signed_in = _sign_in(request, form.cleaned_data["code"])
            except NoticeNeeded as needed:
                return _tell_first(request, needed.event)
            return browser.remember(request, redirect("people:index"), signed_in)
    context: dict[str, Any] = {"form": form, "account": user}
    if user:
        joined = Event.objects.filter(attendees__user=user)
        context |= {"events": joined.order_by("-ends_at")}
        context |= {"code": browser.carried_code(request, user)}
    return render(request, "people/index.html", context)


@page
def event_page(request: HttpRequest, slug: str) -> HttpResponse:
    user = browser.account(request)
    if attendee := find_attendee(user, slug):
        return redirect(request.path) if request.method == "POST" else home(request, attendee)
    event = access_event(slug)
    if event.access == Event.Access.ROSTER or event.has_ended:
        return _sign_in_page(request, event, CodeForm(), MailForm())

    form = JoinForm(posted(request), initial={"languages": event.languages})
    if form.is_valid():
        with errors_on(form):
            if user:
                signed_in = _join(request, event, form.cleaned_data, user)
            else:
                signed_in = _join_once(request, event, form.cleaned_data)
            onward = redirect("people:code" if signed_in.personal_code else "people:topics", slug)
            return browser.remember(request, onward, signed_in)
    once = request.POST.get("once") or secrets.token_urlsafe()
    context = {"event": event, "form": form, "once": once, "notice": notice_for(event)}
    return render(request, "people/join.html", context)


@page
def sign_in_page(request: HttpRequest, slug: str) -> HttpResponse:
    event, wants_mail = access_event(slug), "email" in request.POST
    code_form = CodeForm(None if wants_mail else posted(request))
    mail_form = MailForm(request.POST if wants_mail else None)
    if code_form.is_valid():
        with errors_on(code_form):
            return _use_code(request, slug, code_form.cleaned_data["code"])
    if mail_form.is_valid():
        with errors_on(mail_form):
            request_code(event, mail_form.cleaned_data["email"], browser.address(request))
            messages.info(request, _("If we know that address, a code is on its way to it."))
            return redirect("people:sign_in", slug)
    return _sign_in_page(request, event, code_form, mail_form)


def _sign_in_page(
    request: HttpRequest, event: Event, code_form: CodeForm, mail_form: MailForm
) -> HttpResponse:
    offered = mail_form if settings.EMAIL_HOST else None
    entry = find_attendee(browser.account(request), event.slug, even_removed=True)
    context = {"event": event, "form": code_form, "mail_form": offered, "attendee": entry}
    return render(request, "people/sign_in.html", {**context, "notice": notice_for(event)})


def _tell_first(request: HttpRequest, event: Event) -> HttpResponse:
    """The page on which the code was typed could not know which event it would open."""
    messages.info(request, _("Before you join, please read how this event learns with others."))
    return _sign_in_page(request, event, CodeForm(request.POST), MailForm())


def _sign_in(request: HttpRequest, code: str) -> SignedIn:
    user, shown_notice = browser.account(request), request.POST.get("shown_notice", "")
    return sign_in(code, user, browser.address(request), shown_notice, must_tell=True)


def _join(request: HttpRequest, event: Event, profile: dict[str, Any], user: User) -> SignedIn:
    shown_notice = request.POST.get("shown_notice", "")
    return join(event, profile, user, browser.address(request), shown_notice)[1]


def _use_code(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    user = browser.account(request)
    had_entry = user and user.attendee_set.filter(event__slug=slug).exists()
    try:
        signed_in = _sign_in(request, code)
    except NoticeNeeded as needed:
        return _tell_first(request, needed.event)
    claimed_entry = signed_in.personal_code or (signed_in.user == user and not had_entry)
    if claimed_entry:
        onward = reverse("people:profile", args=[slug], query={"welcome": 1})
    else:
        onward = reverse("people:event", args=[slug])
    return browser.remember(request, redirect(onward), signed_in)


@transaction.atomic
def _join_once(request: HttpRequest, event: Event, profile: dict[str, Any]) -> SignedIn:
    """A form that is sent twice names the same account both times.

    The browser never saw the first answer, so the second signs it in afresh. The name is keyed by
    this browser's CSRF secret, this copy of the form and who filled it in, so nobody else gets it.
    """
    once = request.POST.get("once") or secrets.token_urlsafe()
    key = [request.META.get("CSRF_COOKIE"), once, event.pk, profile["name"]]
    digest = salted_hmac("join", repr(key), algorithm="sha256").hexdigest()
    username = f"{ATTENDEE_PREFIX}{digest[:32]}"
    user, is_new = User.objects.get_or_create(username=username, defaults={"password": "!"})
    if is_new:
        token = _join(request, event, profile, user).token
    elif timezone.now() - user.date_joined < _RESUBMIT_WITHIN:
        token = issue_token(user)
    else:
        raise Conflict("already_joined", _("You have already joined. Sign in with your code."))
    return SignedIn(user, token, new_personal_code(user))
