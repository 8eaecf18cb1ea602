"""The coordinator's side: whom to ask, which updates to refuse, and their average."""

import math
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

import numpy as np

from recsys.clicks.data import Arrays
from seren.federation.strategies.plan import Plan, Update, distance

MOST_ATTENDEES = 200_000
MOST_ROWS = 20_000_000
_ROUNDING = 1.001

Name = TypeVar("Name")


class Coordinator:
    """In each round: send `shared` to `sample(members)`, then `aggregate` what came in time."""

    def __init__(self, plan: Plan, start: Arrays, seed: int | None = None) -> None:
        self.plan = plan
        self.shared = plan.opening(start)
        self._velocity = {name: np.zeros_like(array) for name, array in self.shared.items()}
        self._latest = deque([self.shared], maxlen=plan.averaged_rounds)
        self._rng = np.random.default_rng(seed)

    def sample(self, members: Sequence[Name]) -> list[Name]:
        count = math.ceil(self.plan.sampled_share * len(members))
        return [members[index] for index in sorted(self._rng.permutation(len(members))[:count])]

    def aggregate(self, updates: Mapping[Name, Update]) -> dict[Name, str]:
        """Moves `shared` by the sound updates, if any. Returns why each other one was rejected."""
        faults = {name: why for name, update in updates.items() if (why := self.fault(update))}
        sound = [update for name, update in updates.items() if name not in faults]
        if sound:
            mean = _mean([update.arrays for update in sound], [update.samples for update in sound])
            self._velocity = {
                name: self.plan.momentum * speed + mean[name] - self.shared[name]
                for name, speed in self._velocity.items()
            }
            self.shared = {name: old + self._velocity[name] for name, old in self.shared.items()}
            self._latest.append(self.shared)
        return faults

    def result(self) -> Arrays:
        """What every member gets after the last round, for `Member.finish`."""
        return _mean(self._latest, None)

    def fault(self, update: Update) -> str | None:
        most = MOST_ATTENDEES if self.plan.private else MOST_ROWS
        if type(update.samples) is not int or not 1 <= update.samples <= most:
            return f"Its sample count is not a whole number from 1 to {most:,}."
        if not all(
            isinstance(v, int | float) and math.isfinite(v) for v in update.metrics.values()
        ):
            return "One of its metrics is not a finite number."
        if why := misfit(update.arrays, self.shared):
            return why
        norm, limit = distance(update.arrays, self.shared), self.plan.longest_step
        if norm > limit * _ROUNDING:
            return f"Its change has a norm of {norm:.3g}, above the limit of {limit:g}."
        return None


def misfit(arrays: Arrays, expected: Arrays) -> str | None:
    """Why these arrays cannot stand in for the expected ones, if they cannot."""
    if arrays.keys() != expected.keys():
        return "Its arrays do not have the model's names."
    for name, model in expected.items():
        array = arrays[name]
        if array.shape != model.shape:
            return f"“{name}” has the shape {array.shape}, not {model.shape}."
        if array.dtype != model.dtype:
            return f"“{name}” holds {array.dtype}, not {model.dtype}."
        if not np.isfinite(array).all():
            return f"“{name}” holds NaN or infinity."
    return None


def _mean(models: Collection[Arrays], weights: Sequence[int] | None) -> Arrays:
    return {
        name: np.average([model[name] for model in models], 0, weights).astype(array.dtype)
        for name, array in next(iter(models)).items()
    }
