import pytest
import time_machine

from matching.models import Mark, Rating
from tests.support.factories import make_attendee, run_round

LIST, FORM = "/e/meetup/meetings/", "/e/meetup/meetings/1-1/"


@pytest.fixture
def mates(ada, event):
    mates = [make_attendee(event, name=name).pk for name in ("Ben", "Cleo")]
    run_round(event)
    return mates


def test_an_empty_list_says_what_comes_next(client, ada):
    assert "will be listed here" in client.get(LIST).text


def test_answers_are_shown_again_and_can_be_changed(client, mates):
    ben, cleo = mates
    assert "To rate" in client.get(LIST).text
    client.post(FORM, {"value": 4, "keep_in_touch": ben, "absent": cleo})
    assert dict(Mark.objects.values_list("person", "kind")) == {
        ben: "keep_in_touch",
        cleo: "absent",
    }
    assert client.get(FORM).text.count(" checked") == 3

    client.post(FORM, {"value": 2})
    assert "2 of 5" in client.get(LIST).text
    assert not Mark.objects.exists()


def test_wrong_answers_are_explained(client, ada, mates):
    both = {"value": 3, "keep_in_touch": mates[0], "absent": mates[0]}
    assert "from 1 to 5" in client.post(FORM, {}).text
    assert "cannot tick someone" in client.post(FORM, both).text
    assert "valid choice" in client.post(FORM, {"value": 6}).text
    assert "valid choice" in client.post(FORM, {"value": 3, "absent": ada.pk}).text
    assert not Rating.objects.exists()


def test_a_meeting_that_nobody_came_to_needs_no_rating(client, mates):
    client.post(FORM, {"absent": mates})
    assert Rating.objects.get().value is None


def test_answers_are_fixed_when_the_event_ends(client, event, mates):
    client.post(FORM, {"value": 4})
    with time_machine.travel(event.ends_at):
        assert "can no longer be changed" in client.post(FORM, {"value": 1}).text
    assert Rating.objects.get().value == 4
