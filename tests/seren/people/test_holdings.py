"""Downloading and erasing what is held about someone."""

import json
from datetime import timedelta
from unittest.mock import ANY

import pytest
import time_machine
from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder

from matching.models import PairPreference, Round
from matching.preferences import separate
from matching.ratings import rate
from privacy.device.reports import draw_topics
from privacy.device.topic_line import TopicLine
from privacy.reports import receive_report
from seren.chat.complaints import complain_about_person
from seren.chat.messages import send_message
from seren.core.events.joining import join
from seren.core.events.topics import current_line
from seren.core.jobs.running import run_pending
from seren.core.models import User
from seren.insights.audits.models import FileAudit
from seren.insights.closing import answer_closing_question
from seren.insights.results import event_results
from seren.insights.synthetic.models import SyntheticTable
from seren.people.blocking import block
from seren.people.erasure import enforce_retention, erase
from seren.people.holdings import RULES, Personal, export, rows_about
from seren.people.recovery import issue_recovery_code
from tests.support.factories import (
    draft_round,
    make_attendee,
    make_attendees,
    make_event,
    make_organiser,
    publish_round,
    run_round,
    seat_of,
    tables_of,
)

pytestmark = pytest.mark.django_db
PERSONAL = {label: rule for label, rule in RULES.items() if isinstance(rule, Personal)}


@pytest.fixture
def people():
    """Three at one table, each of whom has done all that an attendee can."""
    organiser = make_organiser()
    event = make_event(organiser, retention_days=28)
    names = ("Zelda", "Yusuf", "Xiomara")
    people = [make_attendee(event, name=n, email=f"{n}@example.org") for n in names]
    line, round_ = TopicLine(1, tuple(current_line(event).topics)), run_round(event)
    for person, ticked, disliked in zip(
        people, people[1:] + people[:1], people[2:] + people[:2], strict=True
    ):
        seat = seat_of(person, round_)
        receive_report(person, draw_topics([], [], line, 4).to_json(), "key")
        send_message(person, seat, f"Hello from {person.name}")
        rate(person, seat, 4, keep_in_touch=[ticked.pk])
        complain_about_person(person, disliked.pk, f"{person.name} objects")
        block(person, disliked.pk)
        answer_closing_question(person, "yes")
        issue_recovery_code(person, organiser)
    run_pending(include_delayed=True)
    return people


def whole_database():
    return repr([list(model._default_manager.values()) for model in apps.get_models()]).lower()


def holding(person_id):
    return {label for label, rule in PERSONAL.items() if rows_about(person_id, label, rule)}


def test_every_model_has_a_rule():
    assert set(RULES) == {model._meta.label for model in apps.get_models()}


def test_a_model_that_names_an_attendee_is_personal():
    attendee = apps.get_model("core.Attendee")
    naming = {
        model._meta.label
        for model in apps.get_models()
        if any(field.related_model is attendee for field in model._meta.concrete_fields)
    }
    assert naming <= PERSONAL.keys()


def test_the_download_has_ones_own_answers_and_nobody_elses(people):
    zelda, yusuf, xiomara = people
    separate(zelda, yusuf, PairPreference.Kind.KEEP_APART)
    data = json.loads(json.dumps(export(zelda), cls=DjangoJSONEncoder))
    assert data["profile"][0]["email"] == "zelda@example.org"
    assert data["marks"] == [{"round_number": 1, "person_name": "Yusuf", "kind": "keep_in_touch"}]
    assert data["blocks_and_wishes"] == [
        {"other_name": xiomara.name, "kind": "block", "created_at": ANY}
    ]
    assert [row["text"] for row in data["complaints"]] == ["Zelda objects"]
    assert [row["text"] for row in data["messages"]] == ["Hello from Zelda"]
    assert (len(data["ratings"]), len(data["reports"])) == (1, 1)


def test_erasing_leaves_no_trace_and_spares_the_others(people):
    zelda, yusuf, _xiomara = people
    assert "zelda" in whole_database()
    assert {"privacy.Belief", "knox.AuthToken", "matching.Mark"} <= holding(zelda.pk)
    erase(zelda)
    assert holding(zelda.pk) == set()
    assert "zelda" not in whole_database()
    assert {"privacy.StoredReport", "matching.Rating", "chat.Message"} <= holding(yusuf.pk)


def test_an_account_lives_on_while_it_has_another_event(people):
    user = people[0].user
    elsewhere, _signed_in = join(make_event(), {"name": "Z"}, user, "test")
    erase(people[0])
    assert User.objects.filter(pk=user.pk).exists()
    erase(elsewhere)
    assert not User.objects.filter(pk=user.pk).exists()


def test_a_round_publishes_repaired_after_an_erasure():
    event = make_event()
    gone, *_ = make_attendees(event, 4)
    round_ = draft_round(event, table_size=2)
    erase(gone)
    assert publish_round(round_).state == Round.State.PUBLISHED
    assert list(map(len, tables_of(round_).values())) == [3]


def test_retention_reminds_once_then_erases_all_but_the_results(people, mailoutbox):
    event = people[0].event
    event.organisers.update(email="team@example.org")
    results = event_results(event)
    FileAudit.objects.create(event=event, filename="Zelda.csv")
    SyntheticTable.objects.create(event=event, count=1, summary={"left out": "Zelda"})
    for day in (20, 22, 27):
        with time_machine.travel(event.ends_at + timedelta(days=day)):
            enforce_retention()
        assert len(mailoutbox) == (day > 21)
    assert "zelda" in whole_database()

    with time_machine.travel(event.ends_at + timedelta(days=28, minutes=1)):
        enforce_retention()
    assert not any(holding(person.pk) for person in people)
    assert not any(person.name.lower() in whole_database() for person in people)
    assert event_results(event) == results
