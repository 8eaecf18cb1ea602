"""Suggestions, ranked on the device from the bundle that everyone downloads.

`js/ranking.js` is the twin for browsers, and docs/recommender.md specifies both.
"""

import heapq
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

Id = int | str
Card = Mapping[str, Any]

DEFAULT_LIMIT = 10
# The cosine above which a pick or a tap is related enough to be given as the reason.
RELATED = 0.3
# Scores that agree this far are tied, so that rounding cannot make two languages disagree.
SCORE_SCALE = 1e6


class Suggestion(TypedDict):
    id: Id
    score: float
    why: dict[str, Id] | None


class Point(NamedTuple):
    """Coordinates on the hyperboloid, with |x|², γ = √(1 + c|x|²) and the radius."""

    at: tuple[float, ...]
    square: float
    gamma: float
    radius: float


class Profile(NamedTuple):
    """Someone's place, and their topics and items as a unit vector of weights."""

    point: Point
    weights: dict[tuple[str, Id], float]


# Someone's known picks and taps, as ("topic", id) and ("item", id), with their points.
Anchors = dict[tuple[str, Id], Point]


class Geometry:
    """Hyperbolic space of curvature −c, which is Euclidean at c = 0."""

    def __init__(self, curvature: float) -> None:
        self.c = curvature

    def point(self, at: Sequence[float]) -> Point:
        square = math.hypot(*at) ** 2
        gamma = math.sqrt(1 + self.c * square)
        return Point(tuple(at), square, gamma, self._arc(2 * square / (1 + gamma)))

    def midpoint(
        self, weighted: Iterable[tuple[float, Point]], origin_weight: float, dimensions: int
    ) -> Point:
        total, mass = [0.0] * dimensions, origin_weight
        for weight, point in weighted:
            total = [sum_ + weight * x for sum_, x in zip(total, point.at, strict=True)]
            mass += weight * point.gamma
        scale = math.sqrt(mass**2 - self.c * math.hypot(*total) ** 2)
        return self.point([x / scale for x in total])

    def closeness(self, a: Point, b: Point) -> float:
        """Half of what the squared distance falls short of the two squared radii."""
        rise = (a.square - b.square) / (a.gamma + b.gamma)
        distance = self._arc(math.dist(a.at, b.at) ** 2 - self.c * rise**2)
        return (a.radius**2 + b.radius**2 - distance**2) / 2

    def likeness(self, a: Point, b: Point) -> float:
        """Closeness on a scale up to 1: a cosine in flat space, and 0 with the origin."""
        return self.closeness(a, b) / (a.radius * b.radius) if a.radius and b.radius else 0.0

    def _arc(self, squared_chord: float) -> float:
        chord, root = math.sqrt(max(squared_chord, 0)), math.sqrt(self.c)
        return 2 * math.asinh(root * chord / 2) / root if root else chord


class Ranker:
    """Ranks one bundle. `picks` are topic ids and `taps` item ids; unknown ones are ignored."""

    def __init__(self, bundle: Mapping[str, Any]) -> None:
        self._space = bundle["space"]
        self._geometry = Geometry(self._space["curvature"])
        self._topics = {topic["id"]: topic for topic in bundle["topics"]}
        self._items = {item["id"]: item for item in bundle["items"]}
        self._people = bundle["people"]
        self._topic_points = {id_: self._geometry.point(t["at"]) for id_, t in self._topics.items()}
        self._item_points = {id_: self._geometry.point(i["at"]) for id_, i in self._items.items()}
        placed = bundle["topics"] or bundle["items"]
        self._dimensions = len(placed[0]["at"]) if placed else 0
        self._pin_profiles: dict[tuple[Id, ...], Profile] = {}

    def profile(self, picks: Iterable[Id], taps: Iterable[Id]) -> Profile:
        """Someone with these picks and taps, placed at their midpoint."""
        anchors = self._anchors(picks, taps)
        weights = {key: self._space["pick_weight"] if key[0] == "topic" else 1.0 for key in anchors}
        weighted = zip(weights.values(), anchors.values(), strict=True)
        point = self._geometry.midpoint(weighted, self._space["origin_weight"], self._dimensions)
        length = math.hypot(*weights.values())
        return Profile(point, {key: weight / length for key, weight in weights.items()})

    def affinity(self, a: Profile, b: Profile) -> float:
        """How near two people are in the space, plus the cosine of what they share exactly."""
        shared = sum(a.weights[key] * b.weights[key] for key in a.weights.keys() & b.weights.keys())
        reach = math.sqrt(a.point.radius * b.point.radius)
        return shared + reach * self._geometry.likeness(a.point, b.point)

    def rank_items(
        self,
        kind: str,
        picks: Sequence[Id],
        taps: Sequence[Id],
        exclude: Iterable[Id] = (),
        limit: int = DEFAULT_LIMIT,
    ) -> list[Suggestion]:
        """The best items of a kind, leaving out those that are tapped or excluded."""
        owner, hidden = self.profile(picks, taps).point, {*taps, *exclude}
        sharpness, closeness = self._space["sharpness"], self._geometry.closeness
        scored = (
            (item["bias"] + sharpness * closeness(owner, self._item_points[id_]), item)
            for id_, item in self._items.items()
            if item["kind"] == kind and id_ not in hidden
        )
        anchors = self._anchors(picks, taps)
        return [
            self._suggest(item["id"], score, item["topics"], self._item_points[item["id"]], anchors)
            for score, item in _best(scored, limit)
        ]

    def rank_people(
        self,
        picks: Sequence[Id],
        taps: Sequence[Id],
        exclude: Iterable[Id] = (),
        limit: int = DEFAULT_LIMIT,
    ) -> list[Suggestion]:
        """The people whose pins are most like the owner. Exclude the owner's own id."""
        owner, hidden = self.profile(picks, taps), set(exclude)
        scored = (
            (self.affinity(owner, self._pinned(person)), person)
            for person in self._people
            if person["id"] not in hidden
        )
        anchors = self._anchors(picks, taps)
        return [
            self._suggest(person["id"], score, person["pins"], self._pinned(person).point, anchors)
            for score, person in _best(scored, limit)
        ]

    def place_on_disc(self, picks: Sequence[Id], taps: Sequence[Id]) -> list[float]:
        """The owner on the map: the midpoint of their picks and of their taps' topics."""
        weighted = [(self._space["pick_weight"], pick) for pick in _known(picks, self._topics)]
        for tap in _known(taps, self._items):
            topics = _known(self._items[tap]["topics"], self._topics)
            weighted += [(1 / len(topics), topic) for topic in topics]
        plane, lifted = Geometry(1), []
        for weight, topic in weighted:
            x, y = self._topics[topic]["disc"]
            stretch = 2 / (1 - x * x - y * y)
            lifted.append((weight, plane.point([stretch * x, stretch * y])))
        middle = plane.midpoint(lifted, 0 if lifted else 1, 2)
        return [x / (1 + middle.gamma) for x in middle.at]

    def _anchors(self, picks: Iterable[Id], taps: Iterable[Id]) -> Anchors:
        topics = {("topic", id_): self._topic_points[id_] for id_ in _known(picks, self._topics)}
        return topics | {("item", id_): self._item_points[id_] for id_ in _known(taps, self._items)}

    def _pinned(self, person: Card) -> Profile:
        pins = tuple(person["pins"])
        if pins not in self._pin_profiles:
            self._pin_profiles[pins] = self.profile(pins, ())
        return self._pin_profiles[pins]

    def _suggest(
        self, id_: Id, score: float, topics: Sequence[Id], point: Point, anchors: Anchors
    ) -> Suggestion:
        """The reason is a pick that the card names, or else the most related pick or tap."""
        named = [(kind, anchor) for kind, anchor in anchors if kind == "topic" and anchor in topics]
        nearest = _best(((self._geometry.likeness(point, at), k) for k, at in anchors.items()), 1)
        reasons = named + [key for likeness, key in nearest if likeness > RELATED]
        return {"id": id_, "score": score, "why": dict(reasons[:1]) or None}


def _known(ids: Iterable[Id], cards: Mapping[Id, Card]) -> list[Id]:
    return [id_ for id_ in dict.fromkeys(ids) if id_ in cards]


def _best(scored: Iterable[tuple[float, Any]], limit: int) -> list[tuple[float, Any]]:
    """The highest scores; ties stay in the order given."""
    rounded = ((math.floor(score * SCORE_SCALE + 0.5) / SCORE_SCALE, x) for score, x in scored)
    return heapq.nlargest(limit, rounded, key=lambda pair: pair[0])
