import pytest

from tests.support.api import Api
from tests.support.factories import make_attendees, make_event, run_round

pytestmark = pytest.mark.django_db


def test_before_and_after_a_round_is_published():
    event = make_event()
    me, mate = make_attendees(event, 2, email="private@example.org", needs_step_free=False)
    before = Api(me).get("state").json()
    assert (before["seat"], before["next_round"]) == (None, {"number": 1, "starts_at": None})

    run_round(event)
    response = Api(me).get("state")
    after = response.json()
    assert {card["id"] for card in after["seat"]["table"]["people"]} == {me.pk, mate.pk}
    assert after["unrated"] == [after["seat"]["table"]["meeting"]]
    assert after["cursor"] > before["cursor"]
    assert "private@" not in response.text
    assert response["Cache-Control"] == "no-store"
