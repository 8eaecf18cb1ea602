"""Seren draws seeds and noise from the system. In tests they repeat, unless TEST_SEED changes."""

import os
from random import Random
from unittest.mock import patch

SEED = os.environ.get("TEST_SEED", "0")


def seeded(name):
    """`secrets`, `SystemRandom` and NumPy's unseeded generators all draw from this one source."""
    return patch("random._urandom", Random(f"{SEED} {name}").randbytes)
