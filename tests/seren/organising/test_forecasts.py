import re

import pytest

from seren.core.jobs.running import run_pending
from tests.support.items import make_campaign, topic_ids
from tests.support.slot import browse, make_crowd


def test_a_draft_gets_a_forecast_with_a_range_or_the_reason_for_none(visit, event):
    topics = topic_ids(event)
    form = {"sponsor": "Acme", "title": "Anvils", "is_draft": "on", "topics": topics[:1]}
    assert "after 10 people have clicked" in visit("campaigns/add/", form | {"forecast": 1})
    page = f"campaigns/{event.items.get().pk}/"

    running = [make_campaign(event, topics=[topic]) for topic in topics[:2] * 2]
    browse(make_crowd(event, 300), running, lambda _, c: 0.7 if c.topics == topics[:1] else 0.1)
    run_pending(include_delayed=True)
    figures = r"Expect <strong>(\S+)%.*?between (\S+)% and (\S+)%\. The base rate .*? is (\S+)%"
    rate, low, high, base = map(float, re.search(figures, visit(page)).groups())
    assert (base, rate) == pytest.approx((40, 70), abs=10)
    assert low < rate < high

    edited = visit(page, form | {"topics": topics[1:2], "forecast": 1})
    assert "Waiting for the worker" in edited
    assert "Expect" not in edited
    run_pending()
    assert float(re.search(figures, visit(page))[1]) == pytest.approx(10, abs=8)
