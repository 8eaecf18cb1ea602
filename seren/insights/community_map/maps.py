"""Asking for the community map, and reading it. `drawing` is the worker's side."""

from datetime import timedelta

from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.models import Format, Rating, Round, Sitting
from matching.reseating import last_published_round
from privacy.release import CROWD, Released, release
from seren.core.errors import Conflict
from seren.core.jobs.outbox import enqueue, latest_job
from seren.core.models import Event, Job

DRAW = "seren.insights.community_map.drawing.draw_map"
MAP = "communities"
LULL = timedelta(seconds=10)


def released_map(event: Event) -> Released:
    """Its value is {communities, pairings}; both are empty if chance explains the meetings."""
    return release(event, MAP, [], list)


def request_map(event: Event) -> None:
    if event.erased_at:
        raise Conflict("erased", _("This event's ratings have been erased, so its map is final."))
    enqueue(event.pk, DRAW, event.pk, Job.Queue.SLOW)


def keep_maps_fresh() -> None:
    """Celery beat calls this, so that a bridges round needs nobody to open the map."""
    planned = Sitting.objects.filter(format=Format.BRIDGES, cancelled=False).values("event")
    held = Round.objects.filter(format=Format.BRIDGES).values("event")
    events = Event.objects.filter(Q(pk__in=planned) | Q(pk__in=held), ends_at__gt=timezone.now())
    for event in events:
        if _has_news(event):
            request_map(event)


def _has_news(event: Event) -> bool:
    """Whether a good part of the hall has rated since the last drawing, and the rush is over."""
    job, last = latest_job(DRAW, event.pk), last_published_round(event.pk)
    if last is None or (job and not job.finished_at):
        return False
    ratings = Rating.objects.filter(seat__round__event=event)
    if job:
        ratings = ratings.filter(updated_at__gt=job.due_at)
    news = ratings.aggregate(
        raters=Count("seat__attendee", distinct=True),
        just_now=Count("pk", filter=Q(updated_at__gt=timezone.now() - LULL)),
    )
    return news["raters"] >= max(CROWD, last.seats.count() // 10, 4 * news["just_now"])


def why_not_bridged(round_: Round) -> str:
    """Why a bridges round was seated like any other; empty if it was not."""
    if round_.format != Format.BRIDGES or round_.bridged:
        return ""
    if round_.method == Round.Method.PAPER:
        return _("The poster's Algorithm 1 takes no account of bridges.")
    figure = released_map(round_.event).value
    if figure is None:
        return _("There is no community map yet. Seren draws one once people have rated a round.")
    if not figure["communities"]:
        return _("No communities stand out from chance yet.")
    if not any(pairing["bridge"] for pairing in figure["pairings"]):
        return _("The map shows no communities that should get on but have not met.")
    return _("When it was drafted, there was no map or it had no bridge between those present.")
