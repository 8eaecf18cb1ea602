import pytest

from tests.support.api import Api, refusal
from tests.support.factories import make_event

pytestmark = pytest.mark.django_db


def test_anyone_with_the_link_reads_the_description():
    event = make_event(name="PyDay", languages=["de"])
    answer = Api().get(f"/events/{event.slug}").json()
    assert (answer["name"], answer["languages"], answer["mails_codes"]) == ("PyDay", ["de"], False)
    assert answer["language_names"]["de"] == "Deutsch"


def test_an_unknown_event():
    assert refusal(Api().get("/events/nothing")) == (404, "unknown_event")
