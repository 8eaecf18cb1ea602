from random import Random

import numpy as np
import pytest

from privacy.device.reports import draw_sliders, draw_topics
from privacy.device.topic_line import TopicLine
from privacy.evidence import slider_values, topic_likelihoods
from privacy.reports import receive_report
from privacy.sliders import save_sliders
from seren.core.events.topics import current_line, save_tree
from tests.support.factories import TREE, make_attendee, make_attendees, make_event

pytestmark = pytest.mark.django_db


def likelihood_by_topic(event, attendee):
    topics, likelihood = topic_likelihoods(event, np.array([attendee.pk]))
    return dict(zip([topic.pk for topic in topics], likelihood[0].tolist(), strict=True))


def test_earlier_reports_decode_alike_after_topics_are_renamed_added_and_removed():
    event = make_event()
    early, offline = make_attendees(event, 2)
    old = current_line(event)
    line = TopicLine(old.version, tuple(old.topics))
    report = draw_topics([old.topics[5]], [], line, 4, Random(1)).to_json()
    receive_report(early, report, "a")
    before = likelihood_by_topic(event, early)
    assert max(before, key=before.get) == old.topics[5]

    event.topics.filter(pk=old.topics[5]).update(name="Renamed")
    leaves = list(event.topics.values_list("area", "name"))
    save_tree(event, [("New", "First"), *reversed(leaves[2:])])
    receive_report(offline, report, "b")

    assert current_line(event).version == 2
    for attendee in (early, offline):
        after = likelihood_by_topic(event, attendee)
        assert after.pop(current_line(event).topics[0]) == min(before.values())
        assert after == before


def test_saving_the_same_tree_makes_no_new_line():
    event = make_event()
    save_tree(event, [(area.upper(), name.upper()) for area, name in TREE])
    assert (current_line(event).version, event.topics.count()) == (1, len(TREE))


def test_slider_answers_follow_their_question_into_a_new_list():
    event, rng = make_event(), Random(0)
    years = {"label": "Years", "low": 0, "high": 40}
    save_sliders(event, [years])
    people = [make_attendee(event, here=False) for _ in range(60)]
    for number, person in enumerate(people):
        receive_report(person, draw_sliders([1 if number < 30 else -1], 1, 2, rng).to_json(), "k")
    save_sliders(event, [{"label": "Team size", "low": 1, "high": 50}, years])

    values = slider_values(event, np.array([person.pk for person in people]))
    assert not values[:, 0].any()
    assert values[:30, 1].mean() > 0.2 > -0.2 > values[30:, 1].mean()
