"""Where a ledger is kept. One store holds one attendee's ledger for one event."""

import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Protocol

from .errors import StorageError


class Store(Protocol):
    """Keeps one piece of text. Every method raises StorageError when it fails."""

    def locked(self) -> AbstractContextManager[object]:
        """Keep every other user of this store waiting."""

    def read(self) -> str | None:
        """What was last written, or None if nothing ever was."""

    def write(self, text: str) -> None:
        """Replace the text, wholly or not at all, before returning."""


class MemoryStore:
    """For simulated attendees. A real one needs a store that outlives the process."""

    def __init__(self) -> None:
        self._text: str | None = None
        self._lock = threading.Lock()

    def locked(self) -> AbstractContextManager[object]:
        return self._lock

    def read(self) -> str | None:
        return self._text

    def write(self, text: str) -> None:
        self._text = text


class FileStore:
    """A JSON file that only its owner can read, with a lock file beside it."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self._reporting_failure():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite's is the standard library's one portable file lock, and a crash releases it.
            with closing(sqlite3.connect(f"{self.path}.lock", timeout=30)) as lock:
                lock.execute("BEGIN EXCLUSIVE")
                yield

    def read(self) -> str | None:
        with self._reporting_failure():
            return self.path.read_text("utf-8") if self.path.exists() else None

    def write(self, text: str) -> None:
        with self._reporting_failure():
            descriptor, draft = tempfile.mkstemp(dir=self.path.parent)  # Mode 0600.
            try:
                with os.fdopen(descriptor, "w", encoding="utf-8") as file:
                    file.write(text)
                    file.flush()
                    os.fsync(descriptor)
                Path(draft).replace(self.path)
            finally:
                Path(draft).unlink(missing_ok=True)

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, UnicodeDecodeError, sqlite3.Error) as error:
            raise StorageError(f"Cannot use the ledger at {self.path}: {error}") from None
