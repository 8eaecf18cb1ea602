import pytest

from seren.core.models import Attendee
from seren.people.recovery import issue_recovery_code
from seren.people.removal import remove
from tests.support.api import Api, refusal
from tests.support.factories import make_attendee, make_event, make_organiser

pytestmark = pytest.mark.django_db(transaction=True)


def test_even_someone_removed_can_download_and_erase():
    person = make_attendee(make_event(), name="Ada")
    remove(person)
    assert refusal(Api(person).get("state")) == (403, "removed")
    assert Api(person).get("my-data").json()["profile"][0]["name"] == "Ada"
    assert Api(person).delete("my-data", key="once").status_code == 204
    assert not Attendee.objects.exists()
    assert Api(person).get("my-data").status_code == 401


def test_an_attendee_sees_that_a_code_was_issued():
    person, organiser = make_attendee(make_event()), make_organiser()
    issue_recovery_code(person, organiser)
    [action] = Api(person).get("staff-actions").json()["results"]
    assert (action["kind"], action["organiser"]) == ("recovery_code", organiser.username)
