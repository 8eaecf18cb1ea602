import json
from pathlib import Path

import pytest

from privacy.device import ranking
from privacy.device.ranking import Ranker
from tests.privacy.device import ranking_vectors

MODULE = Path(ranking.__file__).parent / "js" / "ranking.js"
PUBLISHED = json.loads(ranking_vectors.PATH.read_text())
REPLAY = """async cases => {
  const { Ranker } = await import("/ranking.js");
  return cases.map(({ bundle, picks, taps, exclude, limit }) => {
    const ranker = new Ranker(bundle);
    return {
      talks: ranker.rankItems("talk", picks, taps, exclude, limit),
      people: ranker.rankPeople(picks, taps, exclude, limit),
      disc: ranker.placeOnDisc(picks, taps).map((x) => Number(x.toFixed(6))),
    };
  });
}"""

ROBOTS, DRONES, POETRY = 1, 2, 3
AT = {ROBOTS: [0.7, 0.7, 0], DRONES: [1, 0, 0], POETRY: [0, 0, 1]}
DISC = {ROBOTS: [0.8, 0], DRONES: [0.7, 0.3], POETRY: [-0.8, 0]}
BUNDLE = {
    "space": {"curvature": 0.5, "sharpness": 12, "pick_weight": 1, "origin_weight": 0.3},
    "topics": [{"id": topic, "at": AT[topic], "disc": DISC[topic]} for topic in AT],
    "items": [
        {"id": id_, "kind": kind, "topics": [topic], "at": AT[topic], "bias": bias}
        for id_, kind, topic, bias in [
            (10, "talk", POETRY, 1),
            (11, "talk", DRONES, 0),
            (12, "talk", ROBOTS, 0),
            (13, "campaign", POETRY, 0),
        ]
    ],
    "people": [{"id": id_, "pins": pins} for id_, pins in enumerate([[], [DRONES], [ROBOTS]])],
}
RANKER = Ranker(BUNDLE)


def reasons(suggestions):
    return [(suggestion["id"], suggestion["why"]) for suggestion in suggestions]


def test_a_pick_leads_to_its_topic_then_to_its_neighbours_and_explains_only_those():
    because = {"topic": ROBOTS}
    talks = RANKER.rank_items("talk", [ROBOTS], [])
    assert reasons(talks) == [(12, because), (11, because), (10, None)]
    assert reasons(RANKER.rank_people([ROBOTS], [])) == [(2, because), (1, because), (0, None)]


def test_a_tap_explains_a_suggestion_and_is_not_suggested_again():
    talks = RANKER.rank_items("talk", [], [11], exclude=[10])
    assert reasons(talks) == [(12, {"item": 11})]


def test_without_known_picks_popularity_decides():
    assert reasons(RANKER.rank_items("talk", [99], [98], limit=2)) == [(10, None), (11, None)]
    assert reasons(RANKER.rank_people([], [], exclude=[1])) == [(0, None), (2, None)]


def test_the_owner_stands_among_their_topics_on_the_map():
    assert RANKER.place_on_disc([], []) == [0, 0]
    assert RANKER.place_on_disc([DRONES], []) == pytest.approx(DISC[DRONES])
    assert RANKER.place_on_disc([ROBOTS], [10]) == pytest.approx([0, 0])


def test_an_empty_bundle_suggests_nothing():
    ranker = Ranker(BUNDLE | {"topics": [], "items": [], "people": []})
    assert ranker.rank_items("talk", [1], [2]) == ranker.rank_people([1], [2]) == []


def test_python_gives_the_published_vectors():
    assert ranking_vectors.build() == PUBLISHED


def test_javascript_gives_the_published_vectors(context, open_tab):
    context.route("**/ranking.js", lambda route: route.fulfill(path=MODULE))
    expected = [{key: case[key] for key in ("talks", "people", "disc")} for case in PUBLISHED]
    assert open_tab().evaluate(REPLAY, PUBLISHED) == expected
