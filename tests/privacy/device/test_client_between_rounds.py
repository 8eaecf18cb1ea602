"""Suggestions, chat and one's own data, through the client and a real server."""

import uuid

import pytest

from privacy.device.client import ApiError, Client, FileStore
from privacy.device.transport import Transport
from tests.support.stack import wait_for


@pytest.fixture
def person(stack, tmp_path):
    slug = f"between-{uuid.uuid4().hex}"
    stack.run(
        """
        from tests.support.factories import *
        from tests.support.items import *

        event = make_event(slug=slug)
        web, *_, systems = topic_ids(event)
        make_talk(event, "Web", topics=[web])
        make_talk(event, "Systems", topics=[systems], starts_at="2190-01-01T09:00Z")
        make_campaign(event).pk
        """,
        slug=slug,
    )

    def person(name):
        client = Client(stack.url, slug, FileStore(tmp_path / name))
        client.id = client.join(name, discoverable=True)["me"]["id"]
        return client

    return person


@pytest.fixture
def requests(monkeypatch):
    sent, open_ = [], Transport._open

    def record(self, method, path, headers, data, timeout):
        sent.append((method, path, dict(headers), data))
        return open_(self, method, path, headers, data, timeout)

    monkeypatch.setattr(Transport, "_open", record)
    return sent


def test_different_picks_give_different_suggestions_from_the_same_requests(person, requests):
    ada, bo = person("Ada"), person("Bo")
    web, *_, systems = ada.topics()
    traffic = []
    for client, pick, title in ((ada, web, "Web"), (bo, systems, "Systems")):
        client.pick([pick["id"]])
        requests.clear()
        best = client.suggest("talk")[0]
        client.attend(best["id"])
        assert best["why"] == {"topic": pick["id"], "name": pick["name"]}
        assert [talk["title"] for talk in client.agenda()] == [title]
        traffic.append(list(requests))
    assert traffic[0] == traffic[1]
    assert traffic[0][-1][2]["If-None-Match"].startswith("W/")


def test_the_agenda_is_in_order_of_time(person):
    ada = person("Ada")
    web, systems, _ = (item["id"] for item in ada.bundle()["items"])
    for talk in (web, systems, web):
        ada.attend(talk)
    assert [talk["id"] for talk in ada.agenda()] == [systems, web]
    ada.attend(systems, False)
    assert ada.ledger.agenda == [web]


def test_taps_contacts_and_wishes(person):
    ada, bo = person("Ada"), person("Bo")
    offer = ada.suggest("campaign")[0]["id"]
    ada.interested(offer)
    ada.share_contact(offer, "ada@example.org")
    ada.wish(ada.suggest("people")[0]["id"])
    done = {"taps": [offer], "shared": [offer], "wishes": [bo.id], "leave_out": []}
    assert ada.discoveries() == done

    ada.withdraw_contact(offer)
    assert ada.discoveries()["shared"] == []
    ada.interested(offer, False)
    ada.wish(bo.id, False)
    assert not any(ada.discoveries().values())
    with pytest.raises(ValueError, match="people, talk, campaign"):
        ada.suggest("talks")


def test_chat_connect_block_and_leave(stack, person):
    ada, bo = person("Ada"), person("Bo")
    ada.check_in()
    bo.check_in()
    stack.run("round_ = rounds.start_round(event)")
    wait_for(lambda: stack.run("event.rounds.get().state") == "draft")
    stack.run("rounds.publish(event.rounds.get()); None")
    stack.run("from seren.chat.announcements import announce; announce(event, 'Lunch'); None")
    meeting = ada.state()["seat"]["table"]["meeting"]

    hello = bo.say(meeting, "Hello")
    assert ada.messages(meeting) == [hello]
    assert [each["text"] for each in ada.announcements()] == ["Lunch"]
    ada.rate(meeting, 5, keep_in_touch=[bo.id])
    bo.rate(meeting, 5, keep_in_touch=[ada.id])
    assert [card["name"] for card in ada.connections()] == ["Bo"]

    ada.complain("Rude", message=hello["id"])
    assert ada.block(bo.id) == meeting
    assert ada.blocks() == [{"id": bo.id, "name": "Bo"}]
    ada.move(meeting)
    ada.unblock(bo.id)
    assert ada.blocks() == []
    assert [complaint["text"] for complaint in ada.export()["complaints"]] == ["Rude"]
    ada.erase()
    with pytest.raises(ApiError, match="401"):
        ada.me()
