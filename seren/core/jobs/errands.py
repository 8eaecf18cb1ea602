"""Calls to the broker, made on one background thread so that no request ever waits for it.

An errand only saves time: what it announces is in the database, where the sweep and the pollers
find it. So one that fails, or finds the line full, is dropped.
"""

import logging
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache

logger = logging.getLogger(__name__)

Errand = Callable[[], object]


def run_later(errand: Errand) -> None:
    with suppress(queue.Full):
        _line().put_nowait(errand)


@cache
def _line() -> queue.Queue[Errand]:
    line: queue.Queue[Errand] = queue.Queue(maxsize=1000)
    threading.Thread(target=_work_through, args=[line], name="errands", daemon=True).start()
    return line


def _work_through(line: queue.Queue[Errand]) -> None:
    while True:
        errand = line.get()
        try:
            errand()
        except Exception as error:
            logger.warning("The broker cannot be reached (%s).", type(error).__name__)
