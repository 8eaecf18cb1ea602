from datetime import timedelta

import pytest
from django.utils import timezone

from seren.core.models import Attendee, Event
from seren.core.prepared import Prepared

pytestmark = pytest.mark.django_db


def people(ids, after):
    return Attendee.objects.filter(pk__in=ids, event__ends_at__gt=after).order_by("pk")


SHAPES = [
    lambda *given: people(*given).values_list("pk", "languages", "newcomer", "created_at"),
    lambda *given: people(*given).values_list("name", flat=True),
    lambda *given: people(*given).values("name", "event__slug")[:2],
    people,
]


@pytest.fixture
def ids():
    event = Event.objects.create(name="Fair", slug="fair")
    return [event.attendees.create(name=f"P{n}", languages=["cy"]).pk for n in range(6)]


@pytest.mark.parametrize("build", SHAPES)
def test_every_call_answers_as_the_orm_does(ids, build):
    prepared = Prepared(build)
    for after in (timezone.now(), timezone.now() + timedelta(days=30)):
        for chosen in ([], ids[:1], ids[1:2], ids[:3], ids[2:], ids):
            assert prepared(chosen, after) == list(build(chosen, after))


def test_related_rows_come_in_the_same_query(ids, django_assert_num_queries):
    prepared = Prepared(lambda *given: people(*given).select_related("event"))
    with django_assert_num_queries(1):
        assert prepared.first({ids[3]}, timezone.now()).event.slug == "fair"


def test_text_stays_text(ids):
    named = Prepared(lambda name: Attendee.objects.filter(name=name))
    assert named("P1' OR '%s'='%s") == []
    assert named.first("P1").pk == ids[1]
