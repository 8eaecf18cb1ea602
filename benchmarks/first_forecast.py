"""Whether a federated model gets a young event its first forecast sooner than its own does."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from unittest.mock import patch

import django
import numpy as np

from benchmarks.federation import owners
from benchmarks.federation.command import DATA, MUSIC, SEEDS
from recsys.clicks.data import Arrays, Clicks
from seren.federation.strategies.clicks import ClickLearner, click_plan
from seren.federation.strategies.simulation import federate

LARGE = (100, 100, 200, 400)
SMALL = (50, 50, 50)
SIZES = (50, 100, 200, 400, 800)
YOUNG_EVENTS = 8


def gate_passes(seed: int) -> Iterator[tuple[int, str, bool]]:
    """For each young event at each size: whether it has a forecast, alone and with each offer."""
    events = owners.events(DATA / MUSIC, seed, (*LARGE, *[0] * YOUNG_EVENTS))
    large = [event.clicks for event in events[: len(LARGE)]]
    small = [
        _of(clicks, np.array(list(dict.fromkeys(clicks.attendees))[:size]))
        for clicks, size in zip(large, SMALL, strict=False)
    ]
    offers = {"large": _shared_model(large, seed), "small": _shared_model(small, seed)}
    taken, rng = np.concatenate([c.attendees for c in large]), np.random.default_rng(seed)
    for event in events[len(LARGE) :]:
        crowd = rng.permutation(np.setdiff1d(event.test.attendees, taken))
        for size in SIZES:
            for name, passes in _verdicts(_of(event.test, crowd[:size]), offers).items():
                yield size, name, passes


def _verdicts(clicks: Clicks, offers: dict[str, Arrays]) -> dict[str, bool]:
    """As the worker does it: the lower held-out loss wins, and must then beat the base rate."""
    from recsys.click_history import Tree  # These need Django to be set up.
    from recsys.click_models import ClickModel
    from recsys.click_training import assess, learn_model, levelled

    (training, held_out), tree = clicks.split(), Tree([], [], [])

    with patch("secrets.randbits", return_value=0):
        own = assess(learn_model(tree, training, held_out, lambda _share: None), held_out)
    return {"alone": own[1]} | {
        name: min(own, assess(levelled(ClickModel(weights, tree, None), training), held_out))[1]
        for name, weights in offers.items()
    }


def _shared_model(members: Sequence[Clicks], seed: int) -> Arrays:
    learners = [ClickLearner(*clicks.split(), seed) for clicks in members]
    return federate(learners, click_plan(members[0].features), seed)[0].models["fedavg"]


def _of(clicks: Clicks, attendees: np.ndarray) -> Clicks:
    return clicks[np.isin(clicks.attendees, attendees)]


def main() -> None:
    if not (DATA / MUSIC).exists():
        print(f"Skipping: the music data is absent from {DATA}.")
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "seren.settings")
    django.setup()
    passed: Counter[tuple[int, str]] = Counter()
    for seed in range(SEEDS):
        passed.update((size, name) for size, name, passes in gate_passes(seed) if passes)
        print(f"Seed {seed} is done.", file=sys.stderr)
    print(f"Of {SEEDS * YOUNG_EVENTS} events, those with a forecast:")
    for size in SIZES:
        counts = (f"{name} {passed[size, name]}" for name in ("alone", "large", "small"))
        print(f"{size} attendees: {', '.join(counts)}")


if __name__ == "__main__":
    main()
