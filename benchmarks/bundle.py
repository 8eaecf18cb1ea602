"""Measure the bundle: `python -m benchmarks.bundle DIR`, where DIR holds real programmes.

Every card is filled in, with words drawn one by one from the programmes. Such text compresses
worse than prose, and a copied talk would compress far better.
"""

import argparse
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.installation import scratch_installation
from seren.core.formats.programmes import read_programme

CROWDS = ((900, 100), (10_000, 0), (9500, 500), (5000, 5000), (0, 10_000))


class Writer:
    """Invents cards from the words of real talks."""

    def __init__(self, folder: Path, topics: list[int]) -> None:
        programmes = [read_programme(file.read_bytes(), UTC) for file in sorted(folder.iterdir())]
        self._talks = [talk for programme in programmes for talk in programme.talks]
        self._words = {
            part: " ".join(getattr(talk, part) for talk in self._talks).replace(",", "").split()
            for part in ("speakers", "title", "text")
        }
        self._rng, self._topics = Random(0), topics
        self._roles = [self._write("title", 2) for _ in range(200)]
        self._organisations = [self._write("title", 2) for _ in range(3000)]

    def person(self) -> dict[str, Any]:
        return {
            "name": self._write("speakers", 2),
            "organisation": self._rng.choice(self._organisations),
            "role": self._rng.choice(self._roles),
            "about": self._write("text", self._rng.randint(3, 15))[:160],
            "newcomer": self._rng.random() < 0.3,
            "pins": self._some_topics(),
        }

    def talk(self) -> dict[str, Any]:
        real = self._rng.choice(self._talks)
        start = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(minutes=30 * self._rng.randrange(100))
        return {
            "title": self._write("title", len(real.title.split())),
            "text": self._write("text", len(real.text.split())),
            "speakers": self._write("speakers", 2),
            **{"room": real.room, "track": real.track, "url": real.url},
            **{"starts_at": start, "ends_at": start + timedelta(minutes=25)},
            "topics": self._some_topics(),
        }

    def _some_topics(self) -> list[int]:
        return sorted(self._rng.sample(self._topics, self._rng.randint(1, 3)))

    def _write(self, part: str, words: int) -> str:
        return " ".join(self._rng.choices(self._words[part], k=words))


def measure(folder: Path, people: int, talks: int) -> None:
    from recsys.bundles import bundle_of
    from recsys.models import Item
    from seren.core.events.starter_trees import starter_tree
    from seren.core.events.topics import current_line, save_tree
    from seren.core.models import Attendee, Event

    event = Event.objects.create(name="Bundle", slug=f"bundle-{people}")
    save_tree(event, starter_tree("software"))
    writer = Writer(folder, current_line(event).topics)
    Attendee.objects.bulk_create(
        Attendee(event=event, discoverable=True, **writer.person()) for _ in range(people)
    )
    Item.objects.bulk_create(Item(event=event, kind="talk", **writer.talk()) for _ in range(talks))
    spent = []
    for _ in range(2):
        started = time.process_time()
        size = len(bundle_of(event).gzipped)
        spent.append(1000 * (time.process_time() - started))
    print(
        f"{people:>7,} people {talks:>6,} talks {size / 1000:6.0f} kB; "
        f"CPU {spent[0]:5.0f} ms to build, {spent[1]:3.0f} ms from the cache"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if not folder.is_dir():
        print(f"Skipped: {folder} is absent.")
        return
    with scratch_installation():
        for people, talks in CROWDS:
            measure(folder, people, talks)


if __name__ == "__main__":
    main()
