import pytest

from seren.core.jobs.running import run_pending
from tests.support.api import Api, refusal

pytestmark = pytest.mark.django_db


def test_the_lone_attendee_gets_another_table_and_the_others_are_asked(table):
    api = Api(table[0])
    assert api.post("meetings/1-1/nobody-came", key="once").status_code == 204
    run_pending()
    assert api.post("meetings/1-1/nobody-came", key="once").status_code == 204
    people = api.get("state").json()["seat"]["table"]["people"]
    assert {card["id"] for card in people} & {person.pk for person in table} == {table[0].pk}
    assert len(people) > 1
    assert Api(table[1]).get("state").json()["presence"]["state"] == "asked"


def test_only_for_ones_own_table(table):
    assert refusal(Api(table[0]).post("meetings/1-2/nobody-came")) == (404, "not_your_meeting")
