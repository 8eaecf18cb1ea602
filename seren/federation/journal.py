"""The updates that a coordinator has accepted, kept because their budget cannot be spent again."""

import json
import shutil
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np

from seren import folders
from seren.federation.strategies.plan import Update
from seren.federation.terms import Terms


class Journal:
    """One for each set of terms, with a file a round. Updates without noise are never kept."""

    def __init__(self, parent: Path, terms: Terms) -> None:
        digest = sha256(json.dumps(terms.to_facts()).encode()).hexdigest()
        self._folder = parent / f"run-{terms.model}-{digest[:12]}"
        self._is_kept = terms.private

    def rounds(self) -> Iterator[list[Update]]:
        for path in sorted(self._folder.glob("*.npz")):
            with np.load(path, allow_pickle=False) as stored:
                samples = stored["samples"].tolist()
                stacks = {name: stored[name] for name in stored if name != "samples"}
            yield [
                Update({name: stack[at] for name, stack in stacks.items()}, count)
                for at, count in enumerate(samples)
            ]

    def add(self, number: int, updates: Sequence[Update]) -> None:
        if not self._is_kept:
            return
        names = updates[0].arrays if updates else ()
        stacks = {name: np.stack([update.arrays[name] for update in updates]) for name in names}
        folders.create(self._folder)
        draft = self._folder / "draft"
        with draft.open("wb") as file:
            np.savez(file, allow_pickle=False, samples=[u.samples for u in updates], **stacks)
        draft.replace(self._folder / f"{number:04}.npz")

    def erase(self) -> None:
        if self._folder.exists():
            shutil.rmtree(self._folder)
