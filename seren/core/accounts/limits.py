"""Rate limits, counted in the database so that several processes cannot race past them."""

import random
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from seren.core.errors import TooMany
from seren.core.models import RateCount
from seren.core.prepared import execute

_TRIES_A_ROW = 1000
_COUNT = """
    INSERT INTO core_ratecount ("key", "count", expires_at) VALUES (%s, 1, %s) ON CONFLICT ("key")
    DO UPDATE SET "count" = core_ratecount."count" + 1 WHERE core_ratecount."count" < %s
"""


@dataclass(frozen=True)
class Limit:
    name: str
    times: int
    seconds: int

    def count(self, who: object) -> None:
        """Count one try, or refuse it.

        Call this outside any transaction that a failed try would roll back.
        """
        # A row stays locked until its try commits, so a crowd's limit is shared out among several.
        rows = max(1, self.times // _TRIES_A_ROW)
        key, window_end = self._window(who, random.randrange(rows))
        if not execute(_COUNT, key, datetime.fromtimestamp(window_end, UTC), self.times // rows):
            minutes = int(window_end - time.time()) // 60 + 1
            raise TooMany("rate_limited", _("Too many tries. Try again in %d min.") % minutes)

    def forgive(self, who: object) -> None:
        """Start counting afresh, after a try that succeeded. For limits that fit in one row."""
        RateCount.objects.filter(key=self._window(who)[0]).delete()

    def _window(self, who: object, row: int = 0) -> tuple[str, int]:
        window_end = (int(time.time()) // self.seconds + 1) * self.seconds
        # Keyed, so that the table holds no readable addresses.
        key = salted_hmac(self.name, f"{who} {row} {window_end}", algorithm="sha256").hexdigest()
        return key, window_end


# A whole venue shares one address, so the limits by address stand far above any crowd.
JOINS_BY_ADDRESS = Limit("join", times=20_000, seconds=600)
CODES_BY_ADDRESS = Limit("code", times=20_000, seconds=600)
MAILS_BY_MAILBOX = Limit("mail", times=5, seconds=3600)
PASSWORDS_BY_ACCOUNT = Limit("password", times=10, seconds=300)
