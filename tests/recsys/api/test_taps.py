import pytest

from tests.support.api import Api, refusal
from tests.support.factories import (
    make_attendee,
    make_attendees,
    make_event,
    run_round,
    table_mates,
)
from tests.support.items import make_campaign, make_talk

pytestmark = pytest.mark.django_db
NOTHING = {"taps": [], "shared": [], "wishes": [], "leave_out": []}
ADDRESS = {"email": "ada@example.org"}


@pytest.fixture
def api():
    return Api(make_attendee(make_event(), contact_email="known@example.org"))


def test_sharing_a_contact_is_a_second_step(api):
    offer = make_campaign(api.event).pk
    assert refusal(api.put(f"taps/{offer}/contact", ADDRESS)) == (409, "not_interested")
    api.put(f"taps/{offer}")
    assert api.get("discoveries").json() == NOTHING | {"taps": [offer]}

    api.put(f"taps/{offer}/contact", ADDRESS)
    api.put(f"taps/{offer}")
    assert api.get("discoveries").json() == NOTHING | {"taps": [offer], "shared": [offer]}

    api.delete(f"taps/{offer}/contact")
    assert api.get("discoveries").json() == NOTHING | {"taps": [offer]}


def test_consent_can_be_withdrawn_after_a_campaign_is_taken_down(api):
    offer = make_campaign(api.event).pk
    api.put(f"taps/{offer}")
    api.put(f"taps/{offer}/contact", ADDRESS)
    api.event.items.update(is_draft=True)

    assert api.delete(f"taps/{offer}").status_code == 204
    assert api.get("discoveries").json() == NOTHING


def test_what_is_not_on_show_cannot_be_tapped(api):
    for item in (make_campaign(api.event, is_draft=True).pk, make_talk(make_event()).pk, 10**30):
        assert refusal(api.put(f"taps/{item}")) == (404, "unknown_item")
        assert api.delete(f"taps/{item}").status_code == 204


def test_a_contact_needs_a_campaign_and_an_address(api):
    talk = make_talk(api.event).pk
    api.put(f"taps/{talk}")
    assert refusal(api.put(f"taps/{talk}/contact", ADDRESS)) == (400, "not_a_campaign")
    assert refusal(api.put(f"taps/{talk}/contact", {"email": "ada"})) == (400, "invalid")


def test_a_wish_or_a_block_shows_only_to_its_owner():
    ada, bo, cy = make_attendees(make_event(), 3, discoverable=True)
    Api(ada).put(f"wishes/{bo.pk}")
    Api(ada).put(f"blocks/{cy.pk}")

    assert Api(ada).get("discoveries").json() == NOTHING | {"wishes": [bo.pk], "leave_out": [cy.pk]}
    assert Api(bo).get("discoveries").json() == Api(cy).get("discoveries").json() == NOTHING
    Api(ada).delete(f"wishes/{bo.pk}")
    assert Api(ada).get("discoveries").json()["wishes"] == []


def test_table_mates_are_left_out():
    ada, *_ = make_attendees(make_event(), 8)
    met = sorted(mate.pk for mate in table_mates(ada, run_round(ada.event)))
    assert Api(ada).get("discoveries").json()["leave_out"] == met != []
