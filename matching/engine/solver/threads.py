"""Run independent jobs on every core, with results that do not depend on how many there are."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")

# Each running job holds a block's matrices.
MOST_THREADS = 8


def in_parallel(job: Callable[..., Result], *arguments: Iterable[object]) -> Iterator[Result]:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        yield from pool.map(job, *arguments)


def single_threaded_blas() -> AbstractContextManager[object]:
    """BLAS would compete with our threads, and may round differently with more of its own."""
    return _controller().limit(limits=1, user_api="blas")


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
