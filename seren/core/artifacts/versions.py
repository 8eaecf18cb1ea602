"""Storing trained models, and the one rule for which version is used."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np

from seren.core.models import Artifact, Event


def store_version(
    event: Event,
    kind: str,
    arrays: Mapping[str, Any],
    settings: dict[str, Any],
    *,
    examples: int,
    error: float | None,
    previous_error: float | None,
) -> Artifact:
    """Keep a version. It is used unless it did worse than the last on the same held-out data."""
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return event.artifacts.create(
        kind=kind,
        version=event.artifacts.filter(kind=kind).count() + 1,
        arrays=buffer.getvalue(),
        settings=settings,
        examples=examples,
        error=error,
        previous_error=previous_error,
        promoted=error is None or previous_error is None or error <= previous_error,
    )


def load_current(event: Event, kind: str) -> tuple[dict[str, np.ndarray], dict[str, Any]] | None:
    """The arrays and settings of the newest promoted version."""
    artifact = event.artifacts.filter(kind=kind, promoted=True).order_by("version").last()
    if artifact is None:
        return None
    with np.load(io.BytesIO(artifact.arrays), allow_pickle=False) as arrays:
        return dict(arrays), artifact.settings
