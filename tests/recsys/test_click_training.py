import uuid

import numpy as np
import pytest

from privacy.device.client import Client
from privacy.device.stores import MemoryStore
from recsys import click_training, slot
from recsys.campaigns import save_campaign
from recsys.changes import TRAIN_CLICKS, clicks_changed
from recsys.click_history import Tree, attendee_key, event_clicks
from recsys.click_models import CLICKS, ClickModel, latest_verdict, offer_model
from recsys.clicks.dlrm import initial_weights
from recsys.clicks.encoding import features
from recsys.forecasts import forecast_of
from recsys.models import Impression, Item
from seren.core.errors import Refusal
from seren.core.jobs.running import run_pending
from tests.support.api import Api
from tests.support.factories import TREE, make_attendee, make_event
from tests.support.items import make_campaign, topic_ids
from tests.support.slot import browse, make_crowd
from tests.support.stack import wait_for


@pytest.fixture
def event(db):
    event = make_event()
    event.dull, event.liked = (make_campaign(event, topics=[t]) for t in topic_ids(event)[:2])
    event.both = [event.dull, event.liked]
    return event


def favouring(favourite):
    return lambda person, campaign: 0.6 if campaign.topics == favourite.topics else 0.1


def work():
    run_pending(include_delayed=True)


def forecast(campaign):
    return forecast_of(Item.objects.get(pk=campaign.pk))


def draft(event, topics):
    campaign = Item(event=event, title="Draft", topics=topics, is_draft=True)
    save_campaign(campaign)
    run_pending()  # With no wait.
    return campaign


def order_on_a_phone(event):
    found = Api(make_attendee(event)).get("suggestions?kind=campaign").json()["suggestions"]
    return [one["id"] for one in found]


def model_that_likes(event, topic):
    tree = Tree.of(event)
    weights = initial_weights(features(len(tree.ids)))
    weights["direct.field.topics"][tree.ids.index(topic)] = 2.6
    return weights


def test_planted_tastes_reach_the_phone_and_the_forecast_until_they_fade(event):
    crowd = make_crowd(event, 300)
    assert order_on_a_phone(event) == [event.dull.pk, event.liked.pk]
    browse(crowd, event.both, favouring(event.liked))
    work()
    assert order_on_a_phone(event) == [event.liked.pk, event.dull.pk]
    liked = forecast(event.liked)
    assert (liked.base_rate, liked.rate) == pytest.approx((35, 60), abs=8)

    # The same views again with the opposite clicks, so that the two campaigns end level.
    other = {event.dull.pk: event.liked, event.liked.pk: event.dull}
    Impression.objects.bulk_create(
        Impression(
            attendee_id=v.attendee_id,
            item=other[v.item_id],
            period=v.period + 99,
            clicked=v.clicked,
        )
        for v in Impression.objects.all()
    )
    clicks_changed(event)
    work()
    assert forecast(event.liked).rate is None
    assert order_on_a_phone(event) == [event.dull.pk, event.liked.pk]


def test_random_clicks_leave_the_model_unused(event):
    browse(make_crowd(event, 200), event.both, lambda person, campaign: 0.2)
    work()
    assert ClickModel.current(event)
    assert not latest_verdict(event).is_used
    assert "no model predicts clicks better" in forecast(event.liked).why_none
    assert [item.prior for item in event.items.all()] == [None, None]


def test_nothing_moves_until_ten_more_people_have_clicked(event):
    browse(make_crowd(event, 100), event.both, favouring(event.liked))
    work()
    before = forecast(event.liked)
    unclicked = Impression.objects.filter(clicked=False).order_by("pk")
    *nine, tenth = list({view.attendee_id: view for view in unclicked[:40]}.values())[:10]
    for view in nine:
        slot.click(view.attendee, view.pk)
    work()
    assert (event.artifacts.filter(kind=CLICKS).count(), forecast(event.liked)) == (1, before)
    slot.click(tenth.attendee, tenth.pk)
    work()
    assert event.artifacts.filter(kind=CLICKS).count() == 2


def test_a_campaign_that_few_have_seen_teaches_nothing(event, monkeypatch):
    monkeypatch.setattr(click_training.secrets, "randbits", lambda bits: 0)
    crowd, probe = make_crowd(event, 100), make_campaign(event, topics=topic_ids(event)[-1:])
    browse(crowd, event.both, favouring(event.liked))

    def learned(chance):
        browse(crowd[:9], [probe], lambda person, campaign: chance, views=20)
        work()
        result = forecast(probe), ClickModel.current(event).weights
        for rows in (probe.impressions, event.artifacts, event.release_set):
            rows.all().delete()
        return result

    np.testing.assert_equal(learned(0), learned(1))


def test_a_probe_cannot_read_what_a_model_holds_on_one_person(event, monkeypatch):
    """A model that was tuned here without noise may well hold it."""
    monkeypatch.setattr(click_training, "fit", lambda start, *rows, **options: start)
    rare, unpinned = topic_ids(event)[-2:]
    crowd = make_crowd(event, 250, pins=[]) + make_crowd(event, 1, pins=[rare])
    browse(crowd, event.both, favouring(event.liked))
    weights = model_that_likes(event, event.liked.topics[0])
    for field in ("topics", "common"):
        weights[f"direct.field.{field}"][Tree.of(event).ids.index(rare)] = 9
    offer_model(event, weights)
    work()
    probed, control = (forecast(draft(event, [topic])) for topic in (rare, unpinned))
    assert probed.rate
    assert probed == control


def test_a_federated_model_waits_for_clicks_to_confirm_it(event, monkeypatch):
    monkeypatch.setattr(click_training, "fit", lambda start, *rows, **options: start)
    offer_model(event, model_that_likes(event, event.liked.topics[0]), is_noised=True)
    work()
    assert "federated model waits" in forecast(event.liked).why_none

    browse(make_crowd(event, 250), event.both, favouring(event.liked))
    work()
    confirmed = forecast(event.liked)
    assert confirmed.is_federated
    assert confirmed.rate == pytest.approx(60, abs=8)

    offer_model(event, model_that_likes(event, event.dull.topics[0]), is_noised=True)
    work()
    assert not event.artifacts.filter(kind=CLICKS).latest("version").promoted
    assert forecast(event.liked) == confirmed


def test_a_model_for_another_tree_is_refused(event):
    with pytest.raises(Refusal, match="another topic tree"):
        offer_model(event, initial_weights(features(len(TREE) + 1)))


def test_federation_gets_the_included_alone_in_an_order_that_others_share(db):
    def rows(tree):
        event = make_event(tree=tree)
        pins = [event.topics.get(name__iexact="Web basics").pk]
        told = make_crowd(event, 1, pins=pins, told_of_federation=True)
        left = make_crowd(event, 1, told_of_federation=True, left_federation=True)
        campaign = make_campaign(event, topics=pins)
        browse(told + left + make_crowd(event, 1), [campaign], lambda *_: 1, views=2)
        clicks = event_clicks(event)
        assert clicks.attendees.tolist() == [attendee_key(told[0].pk)] * 2
        return clicks.numbers, clicks.categories["pins"], clicks.categories["topics"]

    shouted = [(area.upper(), name.upper()) for area, name in reversed(TREE)]
    np.testing.assert_equal(rows(TREE), rows(shouted))
    assert len(event_clicks(make_event())) == 0


def test_who_is_held_out_cannot_be_told_without_the_secret_key(event, settings):
    browse(make_crowd(event, 100, told_of_federation=True), [event.dull], lambda *_: 0.5, views=1)

    def sides():
        clicks = event_clicks(event)
        return np.isin(clicks.attendees, clicks.split()[1].attendees).tolist()

    before = sides()
    assert sides() == before
    settings.SECRET_KEY = "Another installation's."
    assert sides() != before


def test_the_slow_worker_learns_from_clicks(stack):
    slug = f"clicks-{uuid.uuid4().hex}"
    liked = stack.run(
        """
        from seren.core.jobs.outbox import enqueue
        from tests.support.factories import make_event
        from tests.support.items import make_campaign
        from tests.support.slot import browse, make_crowd

        event = make_event(slug=slug)
        dull, liked = make_campaign(event), make_campaign(event)
        browse(make_crowd(event, 300), [dull, liked], lambda _, item: 0.7 if item == liked else 0.1)
        liked.pk
        """,
        slug=slug,
    )
    phone = Client(stack.url, slug, MemoryStore())
    phone.join("Ada")
    assert phone.suggest("campaign")[0]["id"] != liked
    stack.run("enqueue(event.pk, task, event.pk, 'slow')", task=TRAIN_CLICKS)  # Without the wait.
    wait_for(lambda: phone.suggest("campaign")[0]["id"] == liked)
