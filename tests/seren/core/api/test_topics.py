import pytest

from tests.support.api import Api
from tests.support.factories import make_event

pytestmark = pytest.mark.django_db


def test_the_tree_and_its_line():
    event = make_event(tree=[("Web", "CSS"), ("Web", "HTTP")])
    css, http = event.topics.values("id", "name")
    assert Api(event=event).get("topics").json() == {
        "line": {"version": 1, "topics": [css["id"], http["id"]]},
        "areas": [{"name": "Web", "topics": [css, http]}],
    }
