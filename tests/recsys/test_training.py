import uuid

import pytest

from privacy.device.client import Client
from privacy.device.stores import MemoryStore
from recsys.changes import items_changed
from recsys.hyperbolic import training as engine
from recsys.spaces import RECOMMENDER
from recsys.taps import tap
from seren.core.events.topics import save_tree
from seren.core.jobs.running import run_pending
from tests.support.api import Api
from tests.support.factories import TREE, make_attendee, make_attendees, make_event
from tests.support.items import make_talk, topic_ids
from tests.support.stack import wait_for


@pytest.fixture
def event(db):
    event = make_event()
    event.talks = [make_talk(event, topics=[topic]) for topic in topic_ids(event)[:4]]
    return event


@pytest.fixture
def lessons(monkeypatch):
    """Skips the fitting, and lists the taps that each training was given."""
    given = []

    def train(catalogue, likes, **options):
        given.append(sorted(item for person in likes.items for item in person))
        return engine.untrained_space(catalogue)

    monkeypatch.setattr(engine, "train", train)
    return given


@pytest.fixture
def always_worse(monkeypatch):
    errors = iter([2.0, 1.0] * 9)
    monkeypatch.setattr(engine, "held_out_error", lambda *_: next(errors))


def crowd_taps(talk, count):
    for person in make_attendees(talk.event, count, here=False):
        tap(person, talk.pk)
    run_pending(include_delayed=True)


def promotions(event):
    versions = event.artifacts.filter(kind=RECOMMENDER).order_by("version")
    return list(versions.values_list("promoted", flat=True))


def test_the_bundle_moves_only_once_ten_people_have_tapped(event):
    api, liked = Api(make_attendee(event)), event.talks[2]
    before = api.get("bundle").content

    crowd_taps(liked, 9)
    assert api.get("bundle").content == before

    crowd_taps(event.talks[0], 20)
    crowd_taps(liked, 11)
    learned = api.get("bundle").content
    assert learned != before

    crowd_taps(liked, 9)
    assert api.get("bundle").content == learned


def test_an_item_learns_in_whole_tens_even_when_others_cause_a_training(event, lessons):
    crowd_taps(event.talks[0], 10)
    crowd_taps(event.talks[0], 1)
    crowd_taps(event.talks[1], 10)
    assert lessons == [[0] * 10, [0] * 10 + [1] * 10]


def test_a_change_of_tree_or_items_does_not_let_a_few_new_taps_through(event, lessons):
    crowd_taps(event.talks[0], 19)
    crowd_taps(event.talks[0], 1)
    make_talk(event)
    items_changed(event)
    run_pending(include_delayed=True)
    save_tree(event, TREE[::-1])
    items_changed(event)
    run_pending(include_delayed=True)
    assert (lessons, promotions(event)) == ([[0] * 10], [True, True])


def test_a_worse_version_is_kept_back(event, lessons, always_worse):
    crowd_taps(event.talks[0], 10)
    crowd_taps(event.talks[0], 20)
    assert promotions(event) == [True, False]
    assert len(lessons[1]) == 20  # Ten people were held out.


@pytest.mark.parametrize("change", [make_talk, lambda event: save_tree(event, TREE[1:])])
def test_an_obsolete_version_never_stays_for_being_better(event, lessons, always_worse, change):
    crowd_taps(event.talks[0], 10)
    change(event)
    crowd_taps(event.talks[0], 20)
    assert promotions(event) == [True, True]


def test_the_slow_worker_trains_on_taps(stack):
    slug = f"training-{uuid.uuid4().hex}"
    liked = stack.run(
        """
        from recsys.changes import TRAIN
        from recsys.taps import tap
        from seren.core.jobs.outbox import enqueue
        from tests.support.factories import *
        from tests.support.items import *

        event = make_event(slug=slug)
        talks = [make_talk(event, topics=topic_ids(event)[:1]) for _ in range(3)]
        for talk, count in zip(talks, (0, 10, 30)):
            for person in make_attendees(event, count, here=False):
                tap(person, talk.pk)
        enqueue(event.pk, TRAIN, event.pk, "slow")  # Without the usual wait.
        talks[-1].pk
        """,
        slug=slug,
    )
    wait_for(lambda: stack.run("event.artifacts.count()"))

    newcomer = Client(stack.url, slug, MemoryStore())
    newcomer.join("Ada")
    assert newcomer.suggest("talk")[0]["id"] == liked
    assert stack.run("event.artifacts.get().examples") == 40
