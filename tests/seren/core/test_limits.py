from contextlib import suppress

from seren.core.accounts import limits
from seren.core.errors import TooMany
from seren.core.models import RateCount


def test_a_crowds_limit_is_shared_among_rows_and_still_holds(db, monkeypatch, time_machine):
    time_machine.move_to(0, tick=False)
    monkeypatch.setattr(limits, "_TRIES_A_ROW", 5)
    limit, allowed = limits.Limit("crowd", times=20, seconds=60), 0
    for _ in range(300):
        with suppress(TooMany):
            limit.count("venue")
            allowed += 1
    assert (allowed, RateCount.objects.count()) == (20, 4)
