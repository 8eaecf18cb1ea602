"""Who may see what: other organisers, attendees' accounts, and private data."""

import re

import pytest
import time_machine
from django.utils import timezone

from matching.models import Mark, PairPreference, Rating
from matching.preferences import separate
from matching.ratings import rate
from privacy.models import StoredReport
from seren.core.models import User
from seren.organising.tabs import TABS
from tests.support.factories import (
    draft_round,
    make_attendee,
    make_attendees,
    make_event,
    make_organiser,
    run_round,
)

PATTERNS = ["", "change/", "history/", "delete/", *(r[0] for tab in TABS for r in tab.routes)]
PASSWORD = "plum-orchard-47"


def paths(event, patterns=PATTERNS):
    ids = {
        "round_id": event.rounds.last().pk,
        "attendee_id": event.attendees.first().pk,
        "job_id": event.jobs.first().pk,
        "user_id": event.organisers.first().pk,
    }
    return [re.sub(r"<\w+:(\w+)>", lambda name: str(ids.get(name[1], 1)), p) for p in patterns]


@pytest.fixture
def theirs(db):
    event = make_event(make_organiser(), name="Secret summit")
    make_attendees(event, 4)
    draft_round(event)
    return event


@pytest.mark.parametrize("superuser", [False, True])
def test_another_organisers_event_does_not_exist(client, organiser, theirs, superuser):
    User.objects.filter(pk=organiser.pk).update(is_superuser=superuser)
    assert "Secret summit" not in client.get("/admin/", follow=True).text
    for path in paths(theirs):
        url = f"/admin/core/event/{theirs.pk}/{path}"
        assert (client.get(url).status_code, client.post(url).status_code) == (404, 404), path


def test_their_ids_do_nothing_under_my_event(client, visit, event, theirs):
    mine, *_ = make_attendees(event, 4)
    stranger, topic = theirs.attendees.first(), theirs.topics.first()
    with_their_ids = [p for p in PATTERNS if re.search(r":(round|attendee|job|user)_id>", p)]
    for path in paths(theirs, with_their_ids):
        response = client.post(f"/admin/core/event/{event.pk}/{path}", {"minutes": 5}, follow=True)
        assert response.status_code in (404, 405) or 'class="error"' in response.text, path
    move = f"/admin/core/event/{event.pk}/rounds/{draft_round(event).pk}/move/{mine.pk}/"
    assert client.post(move, {"swap": stranger.pk}).status_code == 404
    assert "valid choice" in visit("topics/", {"rename": "", "topic": topic.pk, "name": "Mine"})
    assert theirs.rounds.get().state == "draft"


def test_every_page_needs_a_staff_account(client, theirs):
    client.force_login(theirs.attendees.first().user)
    for path in paths(theirs):
        assert client.get(f"/admin/core/event/{theirs.pk}/{path}").url.startswith("/admin/login/")


def test_no_page_depends_on_ratings_ticks_blocks_reports_or_contacts(client, event):
    def every_page():
        pages = {}
        for path in paths(event):
            response = client.get(f"/admin/core/event/{event.pk}/{path}")
            if response.status_code == 200 and "html" in response.get("Content-Type", ""):
                pages[path] = re.sub(r"\w{64}", "token", response.text)
        return pages

    first, second, *_ = make_attendees(event, 4)
    seat = run_round(event).seats.get(attendee=first)
    draft_round(event)
    rate(first, seat, 5)
    with time_machine.travel(timezone.now(), tick=False):
        before = every_page()
        rate(first, seat, 1, keep_in_touch=[second.pk])
        separate(first, second, PairPreference.Kind.BLOCK)
        event.attendees.update(contact_email="private@example.org", contact_phone="5550199")
        StoredReport.objects.create(
            attendee=first, kind="topics", mechanism=1, line=1, epsilon=4, k=1, slots=[0], bins=[7]
        )
        assert (Rating.objects.get().value, Mark.objects.count()) == (1, 1)
        assert {"console/", "delete/", "people/"} <= before.keys()
        assert every_page() == before


def test_the_address_cannot_filter_by_private_data(client, event):
    assert client.get("/admin/core/event/?rounds__seats__rating__value=5").status_code == 400


def test_only_superusers_see_accounts_and_never_an_attendees(client, organiser, event):
    account = make_attendee(event).user
    assert client.get("/admin/core/user/").status_code == 403
    assert client.get(f"/admin/core/user/{organiser.pk}/password/").status_code == 403
    User.objects.filter(pk=organiser.pk).update(is_superuser=True)
    page = client.get("/admin/core/user/").text
    assert organiser.username in page
    assert account.username not in page
    for path in (f"core/user/{account.pk}/password/", "knox/authtoken/", "auth/group/"):
        assert client.get(f"/admin/{path}").status_code == 404
    client.post(
        "/admin/core/user/add/", {"username": "kim", "password1": PASSWORD, "password2": PASSWORD}
    )
    assert User.objects.get(username="kim").is_staff


def test_adding_and_removing_organisers(visit, event, organiser):
    colleague, account = make_organiser(), make_attendee(event).user
    assert "at least one organiser" in visit(f"organisers/{organiser.pk}/remove/", {})
    assert "No organiser has" in visit("organisers/", {"colleague": account.username})
    visit("organisers/", {"colleague": colleague.username})
    new = {"username": "kim", "password1": PASSWORD, "password2": PASSWORD, "is_superuser": "on"}
    visit("organisers/", new)
    visit(f"organisers/{organiser.pk}/remove/", {})
    assert set(event.organisers.values_list("username", "is_staff", "is_superuser")) == {
        (colleague.username, True, False),
        ("kim", True, False),
    }


def test_wrong_passwords_are_limited_by_account(client, db):
    def sign_in(user, password):
        client.logout()
        return client.post("/admin/login/", {"username": user.username, "password": password})

    target, bystander = make_organiser(PASSWORD), make_organiser(PASSWORD)
    with time_machine.travel(timezone.now(), tick=False):
        for _ in range(10):
            assert "correct username" in sign_in(target, "wrong").text
        assert "Too many tries" in sign_in(target, PASSWORD).text
        assert {sign_in(bystander, PASSWORD).status_code for _ in range(12)} == {302}
