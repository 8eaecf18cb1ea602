"""Shared ranking vectors. Rewrite them with: python -m tests.privacy.device.ranking_vectors"""

import json
from pathlib import Path
from random import Random

from privacy.device.ranking import Ranker

PATH = Path(__file__).resolve().parents[3] / "docs" / "ranking-vectors.json"


def random_bundle(rng, curvature):
    def point(size, reach):
        return [round(rng.uniform(-reach, reach), 2) for _ in range(size)]

    def some_topics():
        return rng.sample(range(1, 8), rng.randrange(3))

    return {
        "space": {"curvature": curvature, "sharpness": 9, "pick_weight": 0.4, "origin_weight": 0.2},
        "topics": [{"id": id_, "at": point(4, 1), "disc": point(2, 0.7)} for id_ in range(1, 7)],
        "items": [
            {"id": id_, "kind": "talk" if id_ % 4 else "campaign", "topics": some_topics()}
            | {"at": point(4, 1), "bias": round(rng.random(), 2)}
            for id_ in range(1, 13)
        ],
        "people": [{"id": id_, "pins": some_topics()} for id_ in range(1, 11)],
    }


def case(seed):
    """Some of the ids are unknown or repeated, and the first owner has none."""
    rng = Random(seed)
    bundle = random_bundle(rng, (0.5, 0, 2, 0.06)[seed % 4])
    picks, taps = rng.choices(range(1, 8), k=seed % 5), rng.choices(range(1, 14), k=seed % 3 * 2)
    ranker, asked = Ranker(bundle), (picks, taps, [2, 5], 6)
    return {
        "bundle": bundle,
        **dict(zip(("picks", "taps", "exclude", "limit"), asked, strict=True)),
        "talks": ranker.rank_items("talk", *asked),
        "people": ranker.rank_people(*asked),
        "disc": [round(x, 6) for x in ranker.place_on_disc(picks, taps)],
    }


def build():
    return [case(seed) for seed in range(8)]


if __name__ == "__main__":
    PATH.write_text("[\n" + ",\n".join(map(json.dumps, build())) + "\n]\n")
