import pytest

from privacy.models import StoredReport
from tests.support.api import Api, refusal
from tests.support.factories import (
    make_attendee,
    make_event,
)

pytestmark = pytest.mark.django_db

REPORT = {
    "kind": "topics",
    "mechanism": 1,
    "line": 1,
    "epsilon": 4,
    "k": 1,
    "slots": [0],
    "bins": [3],
}


@pytest.fixture
def api():
    return Api(make_attendee(make_event()))


def test_a_retry_spends_nothing_whatever_it_says_of_replacing(api):
    for replace in (False, False, True):
        response = api.post("reports", {"report": REPORT, "replace": replace}, key="a")
        assert (response.status_code, response.json()["spent"]) == (201, 4)
    assert api.get("privacy").json()["spent"] == 4
    malformed = {"report": REPORT, "replace": {}}
    assert refusal(api.post("reports", malformed, key="a")) == (400, "wrong_type")


def test_another_report_must_be_asked_for_and_fit_the_budget(api):
    api.post("reports", {"report": REPORT}, key="a")
    second = {"report": REPORT | {"bins": [5]}}
    assert refusal(api.post("reports", second, key="b")) == (409, "report_exists")
    second["replace"] = True
    assert refusal(api.post("reports", second, key="a")) == (409, "idempotency_key_reused")
    assert api.post("reports", second, key="b").json()["spent"] == 8
    third = {"report": REPORT, "replace": True}
    assert refusal(api.post("reports", third, key="c")) == (400, "over_budget")
    assert StoredReport.objects.get().bins == [5]


def test_the_key_is_required(api):
    assert refusal(api.post("reports", {"report": REPORT})) == (400, "invalid_idempotency_key")


@pytest.mark.parametrize(
    "change", [{"bins": [999]}, {"bins": [1.5]}, {"epsilon": 5}, {"line": 2}, {"kind": "poster"}]
)
def test_a_report_that_no_device_drew_is_refused(api, change):
    response = api.post("reports", {"report": REPORT | change}, key="a")
    assert refusal(response) == (400, "invalid_report")
    assert api.get("privacy").json()["spent"] == 0


@pytest.mark.parametrize(
    "body", [{"report": REPORT, "picks": ["Knitting"]}, {"report": REPORT | {"Knitting": True}}]
)
def test_picks_are_refused_and_not_echoed(api, body):
    response = api.post("reports", body, key="a")
    assert response.status_code == 400
    assert "Knitting" not in response.text
    assert not StoredReport.objects.exists()
