import pytest

from matching.models import PairPreference
from matching.preferences import separate
from tests.support.api import Api
from tests.support.factories import (
    make_attendee,
    make_event,
    run_round,
)

pytestmark = pytest.mark.django_db


def test_pages_are_newest_first_and_cost_the_same_at_any_length(table, django_assert_num_queries):
    api = Api(table[0])
    for _ in range(2):
        run_round(api.event, table_size=3)
    for meeting in api.get("state").json()["unrated"]:
        api.put(f"meetings/{meeting}/rating", {"value": 3})
    with django_assert_num_queries(8):
        first = api.get("meetings?limit=1").json()
    with django_assert_num_queries(8):
        whole = api.get("meetings").json()["results"]
    assert [meeting["round"]["number"] for meeting in whole] == [3, 2, 1]
    assert whole == [api.get(f"meetings/{each['table']['meeting']}").json() for each in whole]
    assert (first["count"], first["results"]) == (3, whole[:1])
    assert api.get(first["next"].partition("/api/v1")[2]).json()["results"] == whole[1:2]


def test_a_blocked_table_mate_is_hidden(table):
    separate(table[0], table[1], PairPreference.Kind.BLOCK)
    (meeting,) = Api(table[0]).get("meetings").json()["results"]
    assert {card["id"] for card in meeting["table"]["people"]} == {table[0].pk, table[2].pk}


def test_no_meetings_yet():
    page = Api(make_attendee(make_event())).get("meetings").json()
    assert page == {"count": 0, "next": None, "previous": None, "results": []}


@pytest.mark.parametrize("query", ["limit=0", "limit=101", "limit=", "offset=-1", "offset=x"])
def test_a_bad_page_is_an_error(query):
    assert Api(make_attendee(make_event())).get(f"meetings?{query}").status_code == 400
