import pytest

from seren.core.models import Update
from tests.support.api import Api, refusal
from tests.support.factories import make_attendee, make_event, run_round

pytestmark = pytest.mark.django_db


@pytest.fixture
def pair():
    event = make_event()
    ada = make_attendee(event, contact_phone="+44 20", email="private@example.org")
    bo = make_attendee(event, contact_url="https://example.org/bo")
    run_round(event)
    return ada, bo


def tick(person, *others):
    Api(person).put("meetings/1-1/rating", {"value": 4, "keep_in_touch": [o.pk for o in others]})


def connections(person):
    return Api(person).get("connections").json()["results"]


def test_a_one_way_tick_shows_nothing_to_either(pair):
    ada, bo = pair
    tick(ada, bo)
    tick(bo)
    assert connections(ada) == connections(bo) == []
    assert refusal(Api(ada).get(f"connections/{bo.pk}/vcard")) == (404, "not_a_connection")
    assert not Update.objects.filter(kind="connection")


def test_ticking_each_other_shares_what_each_chose(pair):
    ada, bo = pair
    tick(ada, bo)
    tick(bo, ada)
    [seen_by_bo], [seen_by_ada] = connections(bo), connections(ada)
    assert (seen_by_bo["contact_phone"], seen_by_bo["contact_email"]) == ("+44 20", "")
    assert seen_by_ada["contact_url"] == "https://example.org/bo"
    assert b"TEL:+44 20" in Api(bo).get(f"connections/{ada.pk}/vcard", Accept="text/vcard").content
    news = {u.recipients[0]: u.payload for u in Update.objects.filter(kind="connection")}
    assert news == {ada.pk: seen_by_ada, bo.pk: seen_by_bo}


def test_a_block_ends_a_connection_until_it_is_lifted(pair):
    ada, bo = pair
    tick(ada, bo)
    tick(bo, ada)
    Api(ada).put(f"blocks/{bo.pk}")
    assert connections(ada) == connections(bo) == []
    assert Api(ada).get("blocks").json()["results"] == [{"id": bo.pk, "name": bo.name}]
    assert Api(bo).get("blocks").json()["results"] == []
    Api(ada).delete(f"blocks/{bo.pk}")
    assert len(connections(bo)) == 1


def test_ids_cannot_be_tried_to_list_the_roster(pair):
    unseen = make_attendee(pair[0].event, here=False)
    for person in (unseen.pk, 10**30):
        assert refusal(Api(pair[0]).put(f"blocks/{person}")) == (404, "unknown_person")


def test_the_calendar_lists_the_meeting(pair):
    assert b"LOCATION:Table 1" in Api(pair[0]).get("calendar").content


def test_the_closing_question_opens_after_a_meeting(pair):
    answered = Api(pair[0]).put("closing-question", {"answer": "yes"})
    assert answered.json()["answer"] == "yes"
    newcomer = Api(make_attendee(pair[0].event, here=False))
    assert refusal(newcomer.put("closing-question", {"answer": "no"})) == (409, "no_meetings")
