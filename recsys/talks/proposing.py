"""Proposing a talk's topics from the words that it shares with their names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files

from seren.core.formats.programme_entries import TRACK_SEPARATOR

MOST_TOPICS = 3

_IN_TRACK, _IN_TITLE, _IN_TEXT = 3.0, 3.0, 1.0
_MOST_MENTIONS = 3
_RELATED_WORD, _PART_OF_NAME, _AREA = 0.7, 0.2, 0.1
_IS_THE_TRACK = 100.0
_ENOUGH = 2.0
_SHARE_OF_BEST = 0.45
_LONGEST_PHRASE = 3

_WORD = re.compile(r"\.net\b|\w+[+#]*")
_CONJUNCTION = re.compile(r"[,;&/()]| and | und | et ")
_ENDING = re.compile(r"(?<=\w{4})(ing|(?<!s)s)$")
_FILLERS = {"a", "an", "the", "of", "in", "on", "for", "to", "with", "at", "by", "and", "or"}

Phrase = tuple[str, ...]


class Proposer:
    def __init__(self, topics: Iterable[tuple[int, str, str]]) -> None:
        """From the id, area and name of each topic."""
        self.weights: defaultdict[Phrase, dict[int, float]] = defaultdict(dict)
        self.named: dict[str, int] = {}
        for topic, area, name in topics:
            self.named[name.casefold()] = self.named[f"{area}: {name}".casefold()] = topic
            for phrase, weight in _signs(area, name):
                self.weights[phrase][topic] = max(weight, self.weights[phrase].get(topic, 0))

    def propose(self, title: str, track: str, text: str) -> list[int]:
        """The best first, and none where the evidence is thin."""
        scores: defaultdict[int, float] = defaultdict(float)
        for words, worth in ((track, _IN_TRACK), (title, _IN_TITLE), (text, _IN_TEXT)):
            for phrase, count in Counter(
                filter(self.weights.__contains__, _phrases(words))
            ).items():
                topics = self.weights[phrase]
                for topic, weight in topics.items():
                    shared = len(topics) ** 0.5 if weight < _RELATED_WORD else 1
                    scores[topic] += worth * weight * min(count, _MOST_MENTIONS) ** 0.75 / shared
        enough = max(_ENOUGH, _SHARE_OF_BEST * max(scores.values(), default=0))
        for name in track.casefold().split(TRACK_SEPARATOR):
            if name in self.named:
                scores[self.named[name]] += _IS_THE_TRACK
        ranked = sorted(scores, key=lambda topic: (-scores[topic], topic))
        return [topic for topic in ranked[:MOST_TOPICS] if scores[topic] >= enough]


def _signs(area: str, name: str) -> Iterator[tuple[Phrase, float]]:
    """What speaks for a topic, and how strongly."""
    for part in _CONJUNCTION.split(name.casefold()):
        phrase = _stems(part)
        yield phrase[:_LONGEST_PHRASE], _PART_OF_NAME if phrase in _vague() else 1.0
        yield from (((word,), _PART_OF_NAME) for word in phrase)
        yield from ((related, _RELATED_WORD) for related in _glossary().get(phrase, []))
    yield from (((word,), _AREA) for word in _stems(area))


def _phrases(text: str) -> Iterator[Phrase]:
    words = _stems(text)
    for length in range(1, _LONGEST_PHRASE + 1):
        yield from zip(*(words[skip:] for skip in range(length)), strict=False)


def _stems(text: str) -> Phrase:
    return tuple(_stem(word) for word in _WORD.findall(text.casefold()) if word not in _FILLERS)


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return _ENDING.sub("", re.sub("ies$", "y", word.replace("iz", "is")).replace("apps", "app"))


def _vague() -> list[Phrase]:
    return _glossary()[("vague",)]


@cache
def _glossary() -> dict[Phrase, list[Phrase]]:
    lines = files("recsys.talks").joinpath("glossary.txt").read_text("utf-8").splitlines()
    entries = (line.split(":") for line in lines if line and not line.startswith("#"))
    return {
        _stems(name): [_stems(word) for word in words.split(",")]
        for names, words in entries
        for name in names.split(",")
    }
