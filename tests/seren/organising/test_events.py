import re
from datetime import UTC, datetime

import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile

from seren.core.events.joining import join
from seren.core.events.starter_trees import STARTERS, starter_tree
from seren.core.events.topics import current_line
from seren.core.models import Event, User
from tests.support.factories import make_attendee, make_attendees, make_event, run_round

FORM = {
    "name": "Py Café",
    "time_zone": "America/New_York",
    "ends_at": "2099-07-01T18:00",
    "languages": ["en", "fr"],
    "starter": "science",
    "access": "link",
    "random_share": 0,
    "retention_days": 90,
}


def create(client, **changes):
    return client.post("/admin/core/event/add/", {**FORM, **changes}, follow=True)


def leaves(event):
    return list(event.topics.exclude(position=None).values_list("area", "name"))


@pytest.mark.parametrize("starter", STARTERS)
def test_creating_an_event_lands_on_its_console(client, organiser, starter):
    response = create(client, starter=starter)
    event = organiser.organised_events.get()
    assert response.redirect_chain == [(f"/admin/core/event/{event.pk}/console/", 302)]
    assert re.fullmatch(r"py-cafe-\w{6}", event.slug)
    assert event.ends_at == datetime(2099, 7, 1, 22, tzinfo=UTC)
    assert event.languages == ["en", "fr"]
    assert leaves(event) == starter_tree(starter)
    assert 40 <= len(leaves(event)) <= 60


def test_topics_can_be_pasted_or_uploaded(client, organiser):
    create(client, starter="own", outline="Food\r\n\tCrêpes\r\n\tSoup")
    upload = SimpleUploadedFile("t.csv", "Area;Topic\nFood;Crêpes\nFood;Soup".encode("cp1252"))
    create(client, starter="own", upload=upload)
    assert list(map(leaves, Event.objects.all())) == [[("Food", "Crêpes"), ("Food", "Soup")]] * 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"starter": "own"}, "Type or paste your topics"),
        ({"starter": "own", "outline": "\n".join(f"t{n}" for n in range(2001))}, "1 to 2000"),
        ({"time_zone": "Mars/Olympus"}, "Select a valid choice"),
        ({"ends_at": "2020-01-01T10:00"}, "That time has passed"),
        ({"languages": []}, "required"),
    ],
)
def test_a_bad_form_names_the_cause_and_stores_nothing(client, organiser, changes, message):
    assert message in create(client, **changes).text
    assert not Event.objects.exists()


def test_settings_are_shown_and_typed_in_the_events_zone(visit, event):
    visit("change/", {**FORM, "slug": event.slug})
    event.refresh_from_db()
    assert event.ends_at == datetime(2099, 7, 1, 22, tzinfo=UTC)
    assert 'value="2099-07-01T18:00"' in visit("change/")


def test_the_event_cannot_end_before_a_planned_sitting(visit, event):
    later = datetime(2099, 7, 2, tzinfo=UTC)
    event.sittings.create(starts_at=later, ends_at=later)
    assert "The timetable runs later" in visit("change/", {**FORM, "slug": event.slug})


def test_the_link_is_fixed_once_people_have_joined(visit, event):
    make_attendee(event)
    assert "the link cannot change" in visit("change/", {**FORM, "slug": "other"})


def test_editing_the_tree_and_renaming_keep_ids(visit, event):
    before = current_line(event).topics
    assert "Web - Web basics - Web testing" in visit("topics/")
    assert "already has" in visit(
        "topics/", {"rename": "", "topic": before[0], "name": "web testing"}
    )
    visit("topics/", {"rename": "", "topic": before[0], "name": "HTML"})
    assert current_line(event).version == 1
    page = visit("topics/", {"outline": "Web\n  Web testing\n  HTML\n  CSS"})
    assert "1 added, 10 removed" in page
    assert current_line(event).topics[:2] == [before[1], before[0]]


def test_deleting_drops_only_the_accounts_left_unused(visit, event, organiser):
    regular, *_ = make_attendees(event, 4)
    join(make_event(), {"name": "Regular"}, regular.user, "test")
    run_round(event)
    visit("change/", {**FORM, "slug": event.slug})
    visit("delete/", {"post": "yes"})
    assert not Event.objects.filter(pk=event.pk).exists()
    assert set(User.objects.all()) == {organiser, regular.user}
    assert not LogEntry.objects.exists()
