"""The row of values kept for each person, and the interests to use for them now.

A row holds a mark of the tree, leniency and appeal, and then the positions, means and variances of
the largest entries of the person's interest vector.
"""

from zlib import crc32

import numpy as np

from matching.engine.learning.evidence import Evidence, Floats, Integers
from matching.engine.learning.model import PERSON_WIDTH, PersonState
from privacy.inference.crowd import Crowd
from privacy.inference.interests import Interests, expected_interests

_TREE, _LENIENCY, _APPEAL = range(3)
_ENTRIES = slice(3, None)
_KEPT = PERSON_WIDTH // 3 - 1


def pack_people(
    areas: Integers, interests: Interests, leniency: Floats, appeal: Floats
) -> PersonState:
    people, nodes = interests.mean.shape
    kept = min(_KEPT, nodes)
    largest = np.argpartition(interests.mean, -kept, axis=1)[:, -kept:]
    entries = np.zeros((people, 3, _KEPT), np.float32)
    entries[:, 0, :kept] = largest
    for part, moment in enumerate(interests, start=1):
        entries[:, part, :kept] = np.take_along_axis(moment, largest, axis=1)
    columns = np.full(people, _mark(areas)), leniency, appeal, entries.reshape(people, 3 * _KEPT)
    return PersonState(np.column_stack(columns).astype(np.float32), np.ones(people, np.bool_))


def stored_offsets(people: PersonState | None, size: int) -> tuple[Floats, Floats]:
    """Everyone's leniency and appeal."""
    if people is None:
        return np.zeros(size), np.zeros(size)
    return people.values[:, _LENIENCY] * people.known, people.values[:, _APPEAL] * people.known


def current_interests(
    evidence: Evidence, crowd: Crowd, people: PersonState | None, chosen: Integers
) -> Interests:
    """What training left for each chosen person or, failing that, what their report says."""
    nodes = len(crowd.areas) + len(crowd.area_share)
    moments = np.zeros((2, len(chosen), nodes), np.float32)
    trained = np.zeros(len(chosen), np.bool_)
    if people is not None:
        trained = people.known[chosen] & (people.values[chosen, _TREE] == _mark(crowd.areas))
        entries = people.values[chosen[trained], _ENTRIES].reshape(-1, 3, _KEPT)[:, :, :nodes]
        rows, columns = np.flatnonzero(trained)[:, None], entries[:, 0].astype(np.intp)
        moments[:, rows, columns] = entries[:, 1], entries[:, 2]
    rest = chosen[~trained]
    moments[:, ~trained] = expected_interests(
        crowd, evidence.likelihood[rest], evidence.pinned[rest]
    )
    return Interests(*moments)


def _mark(areas: Integers) -> int:
    """A checksum of the tree's shape that a float32 holds exactly."""
    return 1 + crc32(areas.astype(np.int64).tobytes()) % 2**23
