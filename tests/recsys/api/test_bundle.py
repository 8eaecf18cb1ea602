import gzip
from datetime import timedelta

import pytest
from django.utils import timezone

from recsys import bundles
from recsys.changes import TRAIN
from recsys.models import Picture
from seren.core.events.topics import save_tree
from seren.core.jobs.running import run_pending
from seren.core.models import Job
from seren.people.erasure import erase
from seren.people.removal import remove
from tests.support.api import Api, refusal
from tests.support.factories import TREE, make_attendee, make_attendees, make_event
from tests.support.items import make_campaign, make_talk, topic_ids

pytestmark = pytest.mark.django_db
HOUR = timedelta(hours=1)


@pytest.fixture
def event():
    return make_event()


def listed(api, part):
    return [card["id"] for card in api.get("bundle").json()[part]]


def test_everyone_gets_the_same_bytes_whatever_they_have_done(event):
    pins = topic_ids(event)[:1]
    ada = make_attendee(event, name="Ada", pins=pins, contact_email="ada@example.org")
    bo = make_attendee(event, name="Hidden Bo")
    Api(ada).patch("me", {"discoverable": True})
    talk = make_talk(event, topics=pins)
    assert Api(bo).put(f"blocks/{ada.pk}").status_code == 200
    assert Api(bo).put(f"taps/{talk.pk}").status_code == 204

    answer = Api(ada).get("bundle")

    assert answer.content == Api(bo).get("bundle").content
    assert answer.json()["people"] == [
        {"id": ada.pk, "name": "Ada", "organisation": "", "role": "", "about": "", "pins": pins}
        | {"newcomer": False, "mentor": False, "simulated": False}
    ]


def test_it_is_compressed_and_not_sent_twice(event):
    api = Api(make_attendee(event))
    plain = api.get("bundle")
    packed = api.client.get(plain.request["PATH_INFO"], headers={"Accept-Encoding": "gzip, br"})
    assert packed["Content-Encoding"] == "gzip"
    assert gzip.decompress(packed.content) == plain.content
    assert plain["Cache-Control"] == "private, no-cache"

    known = {"If-None-Match": plain["ETag"]}
    assert api.get("bundle", **known).status_code == 304
    run_pending(include_delayed=True)
    make_talk(event)
    assert api.get("bundle", **known).status_code == 200


def test_strangers_get_nothing(event):
    assert Api(event=event).get("bundle").status_code == 401
    outsider = make_attendee(make_event())
    assert refusal(Api(outsider, event=event).get("bundle")) == (404, "not_joined")


def test_only_running_campaigns_are_in_it_but_every_talk(event):
    now = timezone.now()
    over = make_talk(event, text="word " * 500, starts_at=now - 2 * HOUR, ends_at=now - HOUR)
    running = make_campaign(event, starts_at=now - HOUR, ends_at=now + HOUR)
    make_campaign(event, is_draft=True)
    make_campaign(event, starts_at=now + HOUR)
    make_campaign(event, ends_at=now - HOUR)
    make_campaign(make_event())

    talk, campaign = Api(make_attendee(event)).get("bundle").json()["items"]

    assert (talk["id"], campaign["id"]) == (over.pk, running.pk)
    assert talk["text"] == "word " * 55 + "word…"
    assert campaign["image"] is None


@pytest.mark.parametrize(
    "leave", [erase, remove, lambda person: Api(person).patch("me", {"discoverable": False})]
)
def test_a_large_bundle_lags_behind_arrivals_but_never_behind_departures(event, monkeypatch, leave):
    monkeypatch.setattr(bundles, "CARDS_A_SECOND", 0.001)
    reader, leaver = make_attendees(event, 2, discoverable=True)
    api = Api(reader)
    assert listed(api, "people") == [reader.pk, leaver.pk]
    newcomer = make_attendee(event, discoverable=True)
    assert listed(api, "people") == [reader.pk, leaver.pk]

    leave(leaver)

    assert listed(api, "people") == [reader.pk, newcomer.pk]


def test_it_is_built_once(event):
    make_talk(event)
    assert bundles.bundle_of(event) is bundles.bundle_of(event)


def test_a_changed_tree_is_served_at_once_and_asks_for_training(event):
    first, *_, last = topic_ids(event)
    api = Api(make_attendee(event, pins=[first, last], discoverable=True))
    make_talk(event, topics=[first, last])
    waiting = Job.objects.filter(task=TRAIN, state=Job.State.QUEUED)
    api.get("bundle")
    assert waiting.exists()
    run_pending(include_delayed=True)
    api.get("bundle")
    assert not waiting.exists()

    save_tree(event, [*TREE[1:], ("Art", "Opera")])
    bundle = api.get("bundle").json()

    assert [topic["id"] for topic in bundle["topics"]] == topic_ids(event)
    assert bundle["people"][0]["pins"] == bundle["items"][0]["topics"] == [last]
    assert waiting.exists()


def test_an_event_without_topics_has_a_bundle_too(event):
    api, talk = Api(make_attendee(event)), make_talk(event)
    event.topics.all().delete()
    assert listed(api, "items") == [talk.pk]
    run_pending(include_delayed=True)
    assert listed(api, "topics") == []


def test_an_image_is_cached_under_an_address_that_changes_with_it(event):
    api, campaign = Api(make_attendee(event)), make_campaign(event)
    assert refusal(api.get(f"items/{campaign.pk}/image")) == (404, "no_image")
    Picture.objects.create(item=campaign, webp=b"webp")
    address = api.get("bundle").json()["items"][0]["image"]

    image = api.get(address.removeprefix("/api/v1"), Accept="image/webp")

    assert (image.content, image["Content-Type"]) == (b"webp", "image/webp")
    assert "immutable" in image["Cache-Control"]
    campaign.save()
    assert api.get("bundle").json()["items"][0]["image"] != address
    event.items.update(is_draft=True)
    assert refusal(api.get(f"items/{campaign.pk}/image")) == (404, "unknown_item")
