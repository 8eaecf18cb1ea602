"""The row of values kept for each person, and the interests to use for them now.

A row holds a mark of the tree, leniency, appeal, and then the positions and sizes of the largest
entries of the person's expected interests.
"""

from zlib import crc32

import numpy as np

from matching.engine.learning.evidence import Evidence, Floats, Integers
from matching.engine.learning.model import PERSON_WIDTH, PersonState
from privacy.inference.crowd import Crowd
from privacy.inference.interests import expected_interests

_TREE, _LENIENCY, _APPEAL = range(3)
_KEPT = (PERSON_WIDTH - 3) // 2
_NODES, _SIZES = slice(-2 * _KEPT, -_KEPT), slice(-_KEPT, None)


def pack_people(
    areas: Integers, interests: Floats, leniency: Floats, appeal: Floats
) -> PersonState:
    values = np.zeros((len(interests), PERSON_WIDTH), np.float32)
    values[:, _TREE], values[:, _LENIENCY], values[:, _APPEAL] = _mark(areas), leniency, appeal
    kept = min(_KEPT, interests.shape[1])
    nodes = np.argpartition(interests, -kept, axis=1)[:, -kept:]
    values[:, _NODES][:, -kept:] = nodes
    values[:, _SIZES][:, -kept:] = np.take_along_axis(interests, nodes, axis=1)
    return PersonState(values, np.ones(len(values), np.bool_))


def stored_offsets(people: PersonState | None, size: int) -> tuple[Floats, Floats]:
    """Everyone's leniency and appeal."""
    if people is None:
        return np.zeros(size), np.zeros(size)
    return people.values[:, _LENIENCY] * people.known, people.values[:, _APPEAL] * people.known


def current_interests(
    evidence: Evidence, crowd: Crowd, people: PersonState | None, chosen: Integers
) -> Floats:
    """What training left for each chosen person or, failing that, what their report says."""
    nodes = len(crowd.areas) + len(crowd.area_share)
    interests = np.zeros((len(chosen), nodes), np.float32)
    trained = np.zeros(len(chosen), np.bool_)
    if people is not None:
        trained = people.known[chosen] & (people.values[chosen, _TREE] == _mark(crowd.areas))
        rows = people.values[chosen[trained], :]
        kept = min(_KEPT, nodes)
        columns = rows[:, _NODES][:, -kept:].astype(np.intp)
        interests[np.flatnonzero(trained)[:, None], columns] = rows[:, _SIZES][:, -kept:]
    rest = chosen[~trained]
    interests[~trained] = expected_interests(
        crowd, evidence.likelihood[rest], evidence.pinned[rest]
    )
    return interests


def _mark(areas: Integers) -> int:
    """A checksum of the tree's shape that a float32 holds exactly."""
    return 1 + crc32(areas.astype(np.int64).tobytes()) % 2**23
