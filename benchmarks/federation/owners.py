"""Public data as the clicks of several owners."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.cluster.vq import kmeans2

from benchmarks.csv_rows import read_rows
from benchmarks.recommend import Population, read_pairs
from recsys.clicks.data import NOTHING, Clicks, Features, Field, stable_hash
from recsys.clicks.encoding import Campaign, Person, encode

MUSIC_OWNERS = 8
TEST_SHARE = 0.25
CRITEO_BUCKETS = 128
CAMPAIGNS_AN_EVENT = 30
IMPRESSIONS_A_PERSON = 15
POPULAR_ARTISTS = 400


@dataclass(frozen=True)
class Owner:
    """Models learn from `clicks`, and are judged on `test`, which none of them has seen."""

    clicks: Clicks
    test: Clicks


@dataclass(frozen=True)
class Music:
    """`earlier` and `later` say who likes which artist, in the training and in the test file."""

    population: Population
    earlier: np.ndarray
    later: np.ndarray

    def encode(self, pairs: np.ndarray, seed: int, artists: np.ndarray | None = None) -> Clicks:
        """Only the `artists` given get an id. Keys change with the seed, and so who is held out."""
        catalogue, pins = self.population.catalogue, self.population.likes.topics
        people = [Person(seed * len(pins) + row, topics) for row, topics in enumerate(pins)]
        keys = {} if artists is None else {artist: key for key, artist in enumerate(artists)}
        campaigns = [Campaign(t, key=keys.get(row)) for row, t in enumerate(catalogue.item_topics)]
        clicked = (self.earlier | self.later)[tuple(pairs.T)]
        return encode(catalogue.areas, people, campaigns, pairs, clicked)


@cache
def read_music(folder: Path) -> Music:
    population = Population.read(folder)
    tests = read_pairs(folder / "likes_test.csv", "item", population.people, population.items)
    earlier, later = (
        _marked(likes, len(population.items)) for likes in (population.likes.items, tests)
    )
    return Music(population, earlier, later)


def music(folder: Path, seed: int, by_taste: bool) -> list[Owner]:
    """Each like stands against one artist whom that listener does not like. Artists are shared."""
    data, rng = read_music(folder), np.random.default_rng(seed)
    lots = np.where(data.earlier | data.later, np.inf, rng.random(data.earlier.shape))
    turns = lots.argsort(1).argsort(1)
    first, second = data.earlier.sum(1, keepdims=True), data.later.sum(1, keepdims=True)
    shown = data.earlier | (turns < first)
    tested = (data.later | (turns < first + second)) & ~shown
    if by_taste:
        tastes = _marked(data.population.likes.topics, len(data.population.catalogue.areas))
        owner_of = kmeans2(tastes.astype(float), MUSIC_OWNERS, minit="++", seed=rng)[1]
    else:
        owner_of = rng.permutation(len(lots)) % MUSIC_OWNERS

    def rows(cells: np.ndarray, owner: int) -> Clicks:
        pairs = np.argwhere(cells & (owner_of == owner)[:, None])
        clicks = data.encode(pairs, seed)
        fields = (*(f for f in clicks.features.fields if not f.local), Field("artist", len(lots.T)))
        categories = clicks.categories | {"artist": pairs[:, 1:]}
        return replace(
            clicks,
            features=replace(clicks.features, fields=fields),
            categories={field.name: categories[field.name] for field in fields},
        )

    return [Owner(rows(shown, owner), rows(tested, owner)) for owner in np.unique(owner_of)]


def events(folder: Path, seed: int, sizes: tuple[int, ...]) -> list[Owner]:
    """Simulated events, encoded as Seren does: they share no attendee, no campaign and no id.

    Attendees see random campaigns, and click on the artists whom they like. An event is tested on
    how all the listeners who did not attend would answer its campaigns.
    """
    data, rng = read_music(folder), np.random.default_rng(seed)
    popular = rng.permutation(np.argsort(-data.earlier.sum(0), kind="stable")[:POPULAR_ARTISTS])
    everyone = rng.permutation(len(data.earlier))
    owners = []
    for number, attendees in enumerate(np.split(everyone, np.cumsum(sizes))[:-1]):
        artists = popular[number * CAMPAIGNS_AN_EVENT :][:CAMPAIGNS_AN_EVENT]
        halves = []
        for people in (attendees, np.setdiff1d(everyone, attendees)):
            seen = rng.permuted(np.tile(artists, (len(people), 1)), axis=1)
            pairs = np.broadcast_arrays(people[:, None], seen[:, :IMPRESSIONS_A_PERSON])
            halves.append(data.encode(np.stack(pairs, axis=-1).reshape(-1, 2), seed, artists))
        owners.append(Owner(*halves))
    return owners


def meetings(folder: Path, seed: int) -> list[Owner]:
    """Whether a person would keep in touch with a partner. Each event is an owner."""
    people, answers = read_rows(folder / "people.csv"), read_rows(folder / "ratings.csv")
    row_of = {person["person"]: row for row, person in enumerate(people)}
    who, whom = (np.array([row_of[a[side]] for a in answers]) for side in ("person", "partner"))
    names = [name for name in people[0] if name not in ("person", "event", "field")]
    interests = np.array([[float(person[name] or 5.5) for name in names] for person in people])
    interests = (interests - 5.5) / 4.5 / np.sqrt(len(names))
    studies = np.unique([person["field"] for person in people], return_inverse=True)[1]
    alike = [(interests[who] * interests[whom]).sum(1), studies[who] == studies[whom]]
    numbers = np.column_stack([interests[who], interests[whom], *alike]).astype(np.float32)
    kinds = int(studies.max()) + 1
    fields = Field("field", kinds), Field("their_field", kinds), Field("partner", len(people), True)
    columns = studies[who], studies[whom], whom
    clicks = Clicks(
        Features(numbers.shape[1], fields),
        numbers,
        {field.name: column[:, None] for field, column in zip(fields, columns, strict=True)},
        np.array([answer["keep_in_touch"] == "1" for answer in answers]),
        seed * len(people) + who,
    )
    event_of, rng = np.array([a["event"] for a in answers]), np.random.default_rng(seed)
    return [_set_aside(clicks[event_of == event], rng) for event in np.unique(event_of)]


def criteo(path: Path, seed: int, variant: str) -> list[Owner]:
    """Two owners, with the earlier and the later half. Rows that are alike count as one person."""
    rows, rng = read_rows(path), np.random.default_rng(seed)
    counts, hashed = (
        [name for name in rows[0] if name[1:].isdigit() and name[0] == k] for k in "IC"
    )
    numbers = np.arcsinh([[float(row[name] or 0) for name in counts] for row in rows])
    numbers = (numbers - numbers.mean(0)) / numbers.std(0).clip(min=1e-9)
    half = len(rows) // 2
    if variant == "factor 2":
        numbers[:half] *= 2
        numbers[half:] /= 2
    elif variant == "random noise":
        numbers[:half] += rng.normal(0, 0.5, numbers[:half].shape)
    categories = {
        name: np.array(
            [[stable_hash(r[name], CRITEO_BUCKETS) if r[name] else NOTHING] for r in rows]
        )
        for name in hashed
    }
    clicks = Clicks(
        Features(len(counts), tuple(Field(name, CRITEO_BUCKETS) for name in hashed)),
        numbers.astype(np.float32),
        categories,
        np.array([row["Label"] == "1" for row in rows]),
        np.array([stable_hash(f"{seed} {[r[n] for n in counts + hashed]}", 2**62) for r in rows]),
    )
    whole = _testers(clicks, rng)
    is_early = np.arange(len(rows)) < half
    return [Owner(clicks[own & ~whole], clicks[own & whole]) for own in (is_early, ~is_early)]


def _set_aside(clicks: Clicks, rng: np.random.Generator) -> Owner:
    is_test = _testers(clicks, rng)
    return Owner(clicks[~is_test], clicks[is_test])


def _testers(clicks: Clicks, rng: np.random.Generator) -> np.ndarray:
    count, owners = clicks.people()
    return (rng.permutation(count) < TEST_SHARE * count)[owners]


def _marked(lists: list[list[int]], size: int) -> np.ndarray:
    marks = np.zeros((len(lists), size), bool)
    for row, indices in zip(marks, lists, strict=True):
        row[indices] = True
    return marks
