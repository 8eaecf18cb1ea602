"""A topic tree made of a programme's tracks, for the organiser to edit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from seren.core.formats.programme_entries import TRACK_SEPARATOR
from seren.core.formats.topic_trees import ONLY_AREA, Leaf

_NO_SUBJECT = re.compile(
    r"no track|none|others?|misc(ellaneous)?|general|main( track)?|keynotes?|plenary|breaks?|"
    r"lunch|social|lightning talks?|track ?\w|\W*",
    re.IGNORECASE,
)
_LEVELS = re.compile(r": | [-–>/] ")


def tree_from_tracks(tracks: Iterable[str]) -> list[Leaf]:
    """From each talk's track. "Data: Search" is the topic Search, in the area Data."""
    leaves: dict[str, Leaf] = {}
    together: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for track in tracks:
        names = [name for name in track.split(TRACK_SEPARATOR) if not _NO_SUBJECT.fullmatch(name)]
        for name in names:
            *area, topic = _LEVELS.split(name, maxsplit=1)
            leaves.setdefault(name.casefold(), (area[0] if area else ONLY_AREA, topic))
            together[name.casefold()].update(map(str.casefold, names))
    line = [leaves[name] for name in _neighbours_together(together)]
    return sorted(line, key=lambda leaf: leaf[0])


def _neighbours_together(together: dict[str, Counter[str]]) -> list[str]:
    """Follow each track with the one that most often shares a talk with it.

    Order matters: the noise on a pick moves it to its neighbours in the tree.
    """
    left = dict.fromkeys(sorted(together))
    line: list[str] = []
    while left:
        partners = together[line[-1]].most_common() if line else []
        line.append(next((name for name, _count in partners if name in left), next(iter(left))))
        del left[line[-1]]
    return line
