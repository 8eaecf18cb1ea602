"""Erasing one person at their own request, and everyone once an event's retention is over."""

from datetime import datetime, timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.reseating import give_up_seat, live_round
from matching.seat_views import seat_news
from recsys.click_models import CLICKS, OFFERED
from seren.core.accounts.models import ATTENDEE_PREFIX
from seren.core.events.access import lock_event
from seren.core.events.deleting import delete_attendees, stop_jobs
from seren.core.events.joining import drop_account_if_unused
from seren.core.live.feed import SIGNED_OUT, News, broadcast, forget
from seren.core.models import Attendee, Event, User
from seren.insights.audits.models import FileAudit
from seren.insights.results import keep_final_results
from seren.insights.synthetic.uploads import delete_table
from seren.roster.erased import mark_erased

REMINDER_LEAD = timedelta(days=7)


@transaction.atomic
def erase(attendee: Attendee) -> None:
    """Every personal row cascades from the attendee's; `seren.people.holdings` lists them."""
    event_id, attendee_id, account = attendee.event_id, attendee.pk, attendee.user
    lock_event(event_id)
    live = live_round(event_id)
    seat = live.seats.filter(attendee=attendee).first() if live else None
    give_up_seat(attendee, for_good=True)
    mark_erased(attendee)
    Attendee.objects.filter(pk=attendee_id).delete()
    if account:
        drop_account_if_unused(account)
    forget(event_id)  # Stored updates quote cards and messages.
    broadcast(event_id, [News(SIGNED_OUT, {}, [attendee_id])])
    if live and seat and seat.table:
        broadcast(event_id, seat_news(live, [seat.table]))


def erasure_date(event: Event) -> datetime:
    return event.ends_at + timedelta(days=event.retention_days)


def erasure_is_near(event: Event) -> bool:
    """The admin reminds organisers from then on, with or without mail."""
    near = erasure_date(event) - REMINDER_LEAD <= timezone.now()
    return near and event.has_ended and event.erased_at is None


def enforce_retention() -> None:
    """Celery beat calls this. Erasing comes first, so that a failing mail server cannot stop it."""
    ended = list(Event.objects.filter(ends_at__lte=timezone.now(), erased_at=None))
    for event in ended:
        if erasure_date(event) <= timezone.now():
            erase_personal_data(event)
    for event in ended:
        earliest = max(event.ends_at, erasure_date(event) - REMINDER_LEAD)
        if erasure_is_near(event) and not (event.reminded_at and event.reminded_at >= earliest):
            _remind(event)


def erase_personal_data(event: Event) -> None:
    """Leave only the event's settings, its population models, and its results as last released.

    If this is cut short, the next call finishes it.
    """
    with transaction.atomic():
        lock_event(event.pk)
        keep_final_results(event)
    stop_jobs(event)
    delete_attendees(event)
    with transaction.atomic():
        lock_event(event.pk)
        for rows in (event.rounds, event.announcements, event.jobs, event.attendees):
            rows.all().delete()
        event.erasure_marks.all().delete()
        _delete_what_has_no_noise(event)
        unused = User.objects.filter(is_staff=False, attendee=None)
        unused.filter(username__startswith=ATTENDEE_PREFIX).delete()
        forget(event.pk)
        event.erased_at, event.projector_key = timezone.now(), ""
        event.save(update_fields=["erased_at", "projector_key"])


def _delete_what_has_no_noise(event: Event) -> None:
    """These name nobody, but were learned from single rows and may remember some."""
    delete_table(event)
    FileAudit.objects.filter(event=event).delete()
    event.artifacts.filter(kind__in=[CLICKS, OFFERED]).delete()
    event.synthetic_exports.filter(pk__in=event.federation_runs.values("export")).delete()
    event.federation_runs.all().delete()  # A population may have been sent without noise.


def _remind(event: Event) -> None:
    day = f"{erasure_date(event).astimezone(event.zone):%d %B %Y}"
    name = " ".join(event.name.split())
    body = _(
        "On %(day)s Seren erases the names, chat, reports and ratings of %(name)s. "
        "The results page stays.\n\n%(link)s"
    ) % {"day": day, "name": name, "link": f"{settings.PUBLIC_URL}/admin/"}
    addresses = list(event.organisers.exclude(email="").values_list("email", flat=True))
    send_mail(
        _("%(name)s: personal data goes on %(day)s") % {"name": name, "day": day},
        body,
        None,
        addresses,
    )
    Event.objects.filter(pk=event.pk).update(reminded_at=timezone.now())
