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

    def _get(self, queue: str) -> Any:
        """Unlike the stock channel, poll without the write lock, and keep no consumed rows."""
        engine, _ = self._open()
        with engine.begin() as sql:
            oldest = sql.exec_driver_sql(OLDEST, (queue,)).first()
            delete = "DELETE FROM kombu_message WHERE id = ?"
            if not oldest or not sql.exec_driver_sql(delete, (oldest.id,)).rowcount:
                raise Empty
        return json.loads(oldest.payload)


class Transport(stock.Transport):
    Channel = Channel
    polling_interval = 0.04
