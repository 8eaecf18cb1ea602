"""Move SQLite's write-ahead log into the database, out of reach of the WAL-reset bug.

Before 3.51.3, a checkpoint that starts while another connection's commit resets the log can lose
that commit. So no connection checkpoints by itself (`wal_autocheckpoint=0`), and this function
does it while holding the write lock, when nobody can commit. A FULL checkpoint would not do: if
it cannot get that lock, it goes ahead without. SQLite's own checkpoint at the last close is safe,
as it holds the whole file.
"""

import sqlite3
from contextlib import closing

from django.db import connection, transaction


def checkpoint() -> None:
    if connection.vendor == "sqlite":
        # A connection cannot checkpoint inside its own transaction, hence the second one.
        path = connection.settings_dict["NAME"]
        with transaction.atomic(), closing(sqlite3.connect(path)) as second:
            second.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
