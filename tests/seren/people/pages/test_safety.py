import pytest

from seren.chat.messages import send_message
from seren.people.blocking import blocked_people
from tests.support.factories import make_attendee, run_round, seat_of

HOME = "/e/meetup/"


@pytest.fixture
def said(ada, event):
    ben = make_attendee(event, name="Benedikt")
    return send_message(ben, seat_of(ben, run_round(event)), "Something rude")


def test_a_block_hides_the_card_and_the_chat_and_offers_a_move(client, ada, said):
    page = f"{HOME}people/{said.author_id}/"
    assert "Something rude" in client.get(HOME).text
    assert "Move me" not in client.get(page).text

    assert "Move me discreetly" in client.post(page, follow=True).text
    for path in ("", "meetings/", "meetings/1-1/", "meetings/1-1/chat/", "snapshot"):
        text = client.get(HOME + path).text
        assert ("Benedikt" in text, "Something rude" in text) == (False, False)

    client.post(f"{page}unblock/")
    assert not blocked_people(ada)


def test_a_complaint_names_the_person_or_the_message(client, ada, event, said):
    client.post(f"{HOME}people/{said.author_id}/report/", {"text": "Help"})
    client.post(f"{HOME}messages/{said.pk}/report/")
    filed = event.complaints.order_by("pk").values_list("author", "about", "message", "text")
    assert list(filed) == [
        (ada.pk, said.author_id, None, "Help"),
        (ada.pk, said.author_id, said.pk, ""),
    ]


def test_strangers_and_their_messages_are_not_found(client, event, said):
    stranger = make_attendee(event, here=False)
    client.cookies["seren_token"] = stranger.token
    person = f"people/{said.author_id}/"
    for path in (
        person,
        f"{person}report/",
        f"messages/{said.pk}/report/",
        "meetings/1-1/snapshot",
    ):
        assert client.get(HOME + path).status_code == 404
    assert client.get(f"{HOME}people/{10**30}/").status_code == 404
