from datetime import timedelta

import pytest
from django.utils import timezone

from benchmarks.crowds import make_crowd
from matching.models import Rating
from seren.core.jobs.running import run_pending
from seren.insights.community_map.maps import DRAW, LULL, keep_maps_fresh
from tests.support.factories import draft_round, publish_round

pytestmark = pytest.mark.django_db


def test_only_events_that_use_bridges_are_redrawn_and_only_after_the_rush():
    event, now = make_crowd(24, 1), timezone.now()

    def drawings():
        keep_maps_fresh()
        run_pending()
        return list(event.jobs.filter(task=DRAW).values_list("queue", flat=True))

    Rating.objects.update(updated_at=now - 2 * LULL)
    assert drawings() == []
    event.sittings.create(format="bridges", starts_at=now, ends_at=now)
    Rating.objects.update(updated_at=now + timedelta(hours=1))
    assert drawings() == []
    Rating.objects.update(updated_at=now - 2 * LULL)
    assert drawings() == drawings() == ["slow"]
    event.jobs.update(due_at=now - 3 * LULL)
    assert drawings() == ["slow", "slow"]


def test_without_a_map_a_bridges_round_is_seated_and_says_why(visit):
    event = make_crowd(8, 0)
    round_ = draft_round(event, format="bridges")
    assert round_.seats.exclude(table=None).count() == 8
    assert "There is no community map yet" in visit(event, "").text
    publish_round(round_)
    assert "There is no community map yet" in visit(event, "").text
