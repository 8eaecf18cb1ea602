"""kombu's SQLAlchemy transport on a SQLite file, tuned so that a job starts at once.

The file keeps SQLite's rollback journal, which has no checkpoints to race with. Its content is
expendable (the sweep resends), so writes do not wait for the disk.
"""

import json
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy as stock
from sqlalchemy import Engine, event

OLDEST = """
    SELECT kombu_message.id, payload FROM kombu_message
    JOIN kombu_queue ON kombu_queue.id = queue_id
    WHERE name = ? ORDER BY kombu_message.id LIMIT 1
"""


class Channel(stock.Channel):
    def _engine_from_config(self) -> Engine:
        engine = super()._engine_from_config()
        event.listen(engine, "connect", lambda sqlite, _: sqlite.execute("PRAGMA synchronous=OFF"))
        return engine

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Unlike the stock channel, poll without the write lock, and keep no consumed rows."""
        engine, _ = self._open()
        with engine.begin() as sql:
            oldest = sql.exec_driver_sql(OLDEST, (queue,)).first()
            delete = "DELETE FROM kombu_message WHERE id = ?"
            if not oldest or not sql.exec_driver_sql(delete, (oldest.id,)).rowcount:
                raise Empty
        return json.loads(oldest.payload)

    def drop_backlog(self) -> None:
        """Messages pile up while a worker is away, and all but the latest are repeats."""
        engine, _ = self._open()
        with engine.begin() as sql:
            sql.exec_driver_sql(
                "DELETE FROM kombu_message WHERE id <= (SELECT max(id) FROM kombu_message) - 1000"
            )


class Transport(stock.Transport):
    Channel = Channel
    polling_interval = 0.04

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        """A worker notices that it should stop only between two of these calls."""
        super().drain_events(connection, timeout and min(timeout, 0.3))
