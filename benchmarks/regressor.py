"""The rating regressor on real ratings: python -m benchmarks.regressor [--json]

The data are Fisman, Iyengar, Kamenica and Simonson's (2006) short meetings. Every method learns
from the first half of each event's rounds, and is scored on the second half.
"""

import argparse
import json
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random

import numpy as np

from matching.engine.learning.cards import read_traits
from matching.engine.learning.evidence import Evidence, Floats, Meetings
from matching.engine.learning.history import index_meetings
from matching.engine.learning.parameters import Parameters
from matching.engine.learning.people import current_interests, stored_offsets
from matching.engine.learning.regressor import Regressor
from matching.engine.learning.seats import Seats
from matching.engine.learning.training import train
from privacy.device.topic_line import topic_mechanism
from privacy.inference.crowd import fit_crowd

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "meetings"
EPSILON_HUNDREDTHS = 400
PICKS = 4
SEEDS = (0, 1, 2)
TARGET = 0.63


def read_people(people: np.ndarray, seed: int) -> Evidence:
    """Each person picks their strongest stated interests, and their field is their role."""
    rng = Random(seed)
    stated = np.nan_to_num(np.array(people.tolist())[:, 3:])
    topics = stated.shape[1]
    mechanism = topic_mechanism(EPSILON_HUNDREDTHS, topics)
    likelihood = []
    for interests in stated:
        picks = sorted(range(topics), key=lambda t: (-interests[t], rng.random()))[:PICKS]
        report = mechanism.draw(rng.choice(picks), rng)
        likelihood.append([mechanism.weight(t, report) / mechanism.total for t in range(topics)])
    roles = np.nan_to_num(people["field"]).astype(int) - 1
    return Evidence(
        areas=np.arange(topics),
        likelihood=np.array(likelihood, np.float32),
        pinned=np.zeros(stated.shape, np.bool_),
        roles=roles,
        role_names=tuple(f"field {role + 1}" for role in range(roles.max() + 1)),
        newcomers=np.zeros(len(people), np.bool_),
        sliders=np.zeros((len(people), 0)),
        meetings=Meetings.none(),
    )


def read_meetings(ratings: np.ndarray, ids: Floats) -> Meetings:
    """A partner who gave no rating sat there all the same, and gets an unanswered seat."""
    index = {person: position for position, person in enumerate(ids)}
    seats = {}
    for row in ratings:
        person, partner = index[row["person"]], index[row["partner"]]
        seats[person, partner] = row["round"], row["rating"], row["keep_in_touch"]
        seats.setdefault((partner, person), (row["round"], 0, 0))
    pairs = np.array(list(seats))
    rounds, given, ticked = np.array(list(seats.values())).T
    rows = np.arange(len(pairs))
    meeting = pairs.min(axis=1) * len(ids) + pairs.max(axis=1)
    ticks = np.column_stack([rows, pairs[:, 1]])[ticked == 1]
    return Meetings(rows, pairs[:, 0], rounds, meeting, given, ticks)


def seren_error(evidence: Evidence, later: Meetings, seed: int) -> tuple[float, float]:
    """The squared error on the later ratings, and how far the model trusts shared interest."""
    trained = train(evidence, None, None, seed)
    parameters = Parameters.of(trained.model)
    crowd = fit_crowd(evidence.areas, evidence.likelihood, evidence.pinned, parameters.habits)
    interests = current_interests(evidence, crowd, trained.people, np.arange(evidence.size))
    future = index_meetings(later, evidence.size)
    seats = Seats.of(future, read_traits(evidence), future.shared_interest(interests.mean))
    predicted = parameters.regressor.predict(seats, *stored_offsets(trained.people, evidence.size))
    misses = (predicted - future.rating)[future.answered]
    return float(np.mean(misses**2)), parameters.regressor.trust


def baseline_errors(evidence: Evidence, later: Meetings) -> tuple[float, float]:
    """The mean; and rater and partner offsets, with the shrinkage that suits the test best."""
    halves = []
    for meetings in (evidence.meetings, later):
        past = index_meetings(meetings, evidence.size)
        seats = Seats.of(past, read_traits(evidence), np.zeros(len(past.person)))
        halves.append(seats.only(past.answered))
    seats, later_seats = halves
    ratings, later_ratings = seats.rating, later_seats.rating
    errors = []
    for rater, partner in product((1, 2, 3, 4, 6, 10), repeat=2):
        peer = Regressor(ratings.mean(), leniency_ratio=1 / rater, appeal_ratio=1 / partner)
        predicted = peer.predict(later_seats, *peer.offsets(seats))
        errors.append(np.mean((predicted - later_ratings) ** 2))
    return float(np.mean((ratings.mean() - later_ratings) ** 2)), float(min(errors))


def measure() -> dict[str, float]:
    people = np.genfromtxt(DATA / "people.csv", delimiter=",", names=True)
    ratings = np.genfromtxt(DATA / "ratings.csv", delimiter=",", names=True, dtype=int)
    last_round = np.zeros(ratings["event"].max() + 1)
    np.maximum.at(last_round, ratings["event"], ratings["round"])
    early = ratings["round"] <= last_round[ratings["event"]] / 2
    first, later = (read_meetings(ratings[half], people["person"]) for half in (early, ~early))

    events = [replace(read_people(people, seed), meetings=first) for seed in SEEDS]
    runs = [seren_error(event, later, seed) for event, seed in zip(events, SEEDS, strict=True)]
    error, trust = np.mean(runs, axis=0).tolist()
    mean, offsets = baseline_errors(events[0], later)
    return {"mean": mean, "tuned_offsets": offsets, "seren": error, "trust": trust}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    arguments = parser.parse_args()
    if not DATA.is_dir():
        print(f"Skipped: {DATA} is absent.")
        return
    figures = measure()
    if arguments.json:
        print(json.dumps(figures))
        return
    print("Squared error on the second half of each event's rounds")
    print(f"  The mean rating                  {figures['mean']:.3f}")
    print(f"  Tuned rater and partner offsets  {figures['tuned_offsets']:.3f}")
    print(f"  Seren                            {figures['seren']:.3f}  (target {TARGET})")
    print(f"Rating points for one unit of shared interest: {figures['trust']:.2f}")


if __name__ == "__main__":
    main()
