import json
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from seren.core.formats.topic_trees import parse_tree
from seren.federation import extra, membership
from seren.federation.letters import Kind, Letter
from seren.federation.models import Sent
from tests.support.factories import TREE, make_attendees, make_event, make_organiser

LEDGER = {"spent": 0.25, "entries": []}


@pytest.fixture
def event(db, client):
    client.force_login(organiser := make_organiser())
    return make_event(organiser)


@pytest.fixture
def visit(client, event):
    def visit(rest="", **data):
        url = f"/admin/core/event/{event.pk}/insights/federation/{rest}"
        return client.post(url, data, follow=True) if data else client.get(url)

    return visit


def send(event, count=1):
    membership.switch(event, on=True)
    run = event.federation_runs.create(
        model="clicks", coordinator="hub:1", member="a", private=True, rounds=9, round=count
    )
    letter = Letter(Kind.TRAIN, {"samples": "<b>"}, {"w": np.arange(600, dtype="f4") / 7})
    for number in range(count):
        membership.record(run, number + 1, letter, membership.budget_of(event).ledger, LEDGER)
    return run


def test_it_is_off_until_the_organiser_turns_it_on(visit, event):
    make_attendees(event, 3)
    assert "seren federate" not in visit().text
    event.attendees.filter(pk=event.attendees.first().pk).update(told_of_federation=True)
    page = visit(switch="on").text
    assert "<strong>1</strong> of 3 attendees are included" in page
    assert f"seren federate --event {event.slug}" in page
    assert "Require noise again" in visit(no_noise="allow").text
    assert "Turn it on" in visit(switch="off").text
    assert not membership.budget_of(event).allows_no_noise


def test_it_says_how_to_install_the_extra(visit, monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    assert "[federation]" in visit().text


def test_a_message_can_be_read_and_downloaded_whole(visit, event):
    send(event, 2)
    first = Sent.objects.order_by("pk").first()
    assert "25% spent.</strong> The whole budget is ε = 4," in visit().text
    assert "<td>25%</td>" in visit().text
    page = visit(f"message/?id={first.pk}").text
    assert "0.14285715" in page
    assert "And 100 more" in page
    assert "<b>" not in page
    line = json.loads(visit(f"sent.jsonl?id={first.pk}").getvalue())
    assert line["message"]["arrays"] == {"w": (np.arange(600, dtype="f4") / 7).tolist()}
    assert len(visit("sent.jsonl").getvalue().splitlines()) == 2


def test_another_events_messages_are_not_found(visit):
    theirs = send(make_event()).sent.get().pk
    for wanted in (theirs, "x", "²", "9" * 30):
        assert visit(f"message/?id={wanted}").status_code == 404
        assert visit(f"sent.jsonl?id={wanted}").status_code == 404
    assert visit("sent.jsonl").getvalue() == b""


def test_deleting_the_record_or_switching_off_refills_no_budget(visit, event):
    send(event)
    assert "The record is empty." in visit(delete_record="1").text
    visit(switch="off")
    assert "25% spent" in visit(switch="on").text


def test_a_killed_run_stops_being_shown_as_running(visit, event):
    send(event)
    assert "Running" in visit().text
    event.federation_runs.update(alive_at=timezone.now() - timedelta(hours=1))
    assert "has been silent" in visit().text


def test_the_topics_download_is_what_a_coordinator_reads(visit):
    assert parse_tree(visit("topics.txt").content) == TREE


def test_queries_do_not_grow_with_the_record(visit, event, django_assert_max_num_queries):
    for _ in range(6):
        send(event, 6)
    with django_assert_max_num_queries(15):
        assert "Page 1 of 3" in visit().text
