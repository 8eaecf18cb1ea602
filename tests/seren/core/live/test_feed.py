import pytest
from django.db import transaction

from seren.core.live.feed import News, broadcast, cursor
from seren.core.models import Event, Update

pytestmark = pytest.mark.django_db


def test_each_event_numbers_its_committed_updates_without_gaps(django_assert_max_num_queries):
    event, other = (Event.objects.create(name=slug, slug=slug).pk for slug in "ab")
    broadcast(other, [News("hello", {}, None)])
    broadcast(event, [News("hello", {}, None), News("for nobody", {}, [])])
    with transaction.atomic():
        broadcast(event, [News("undone", {}, None)])
        transaction.set_rollback(True)
    with django_assert_max_num_queries(10):
        broadcast(event, (News("table", {"table": n}, [n]) for n in range(1000)))
    numbers = Update.objects.filter(event=event).order_by("pk").values_list("number", flat=True)
    assert list(numbers) == list(range(1, 1002))
    assert (cursor(event), cursor(other)) == (1001, 1)
