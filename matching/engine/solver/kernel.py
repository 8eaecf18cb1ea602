"""What the compiled searches share: the decorator, and a fast generator of random bits."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np

Bits: TypeAlias = Any
"""A uint64 inside a kernel."""

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Quantiles of the exponential distribution: a move may lose this many temperatures.
_TOLERANCES = -np.log((np.arange(4096) + 0.5) / 4096)


def kernel(function: _Function) -> _Function:
    """Compile a function that allocates nothing, so needs neither the GIL nor reference counts."""
    options: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False}
    return cast(_Function, numba.njit(function, **options))


@kernel
def random_bits(seed: int, step: int) -> Bits:
    """SplitMix64: four 16-bit draws that depend on the seed and the step alone."""
    bits = np.uint64(seed) + np.uint64(step) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def pick(bits: Bits, draw: int, choices: int) -> Any:
    """Turn one of the four draws into a number below `choices`."""
    return np.int64((bits >> np.uint64(16 * draw)) & np.uint64(0xFFFF)) * choices >> 16


@kernel
def tolerance(bits: Bits) -> float:
    """The loss that the Metropolis rule accepts at temperature 1, from the last draw."""
    return _TOLERANCES[bits >> np.uint64(52)]


def new_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**62))
