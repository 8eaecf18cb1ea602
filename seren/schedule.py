"""Everything that Seren does by the clock. Each function also runs once when beat starts."""

from typing import NamedTuple

from django.conf import settings


class Periodic(NamedTuple):
    function: str  # A dotted path, imported only in the worker, and called with no arguments.
    seconds: float
    queue: str = "slow"


SCHEDULE = [
    # These two are quick, and must not wait behind slow work.
    Periodic("seren.core.jobs.sweep.resend", 1, "rounds"),
    Periodic("seren.core.jobs.checkpoints.checkpoint", 3, "rounds"),
    Periodic("matching.timetable.advance_timetables", 2, "rounds"),
    Periodic("seren.operating.heartbeats.beat_rounds", 10, "rounds"),
    Periodic("seren.operating.heartbeats.beat_slow", 10),
    Periodic("seren.insights.community_map.maps.keep_maps_fresh", 5),
    Periodic("seren.operating.backups.expire_kept_backups", 600),
    Periodic("seren.core.jobs.sweep.purge", 300),
    Periodic("seren.people.erasure.enforce_retention", 600),
    Periodic("seren.roster.importing.forget_old_uploads", 300),
    Periodic("seren.core.api.idempotency.forget_old_receipts", 600),
]
if settings.IS_DEMO:
    SCHEDULE.append(Periodic("seren.rehearsal.demo.let_simulated_attendees_act", 3))
