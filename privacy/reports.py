"""Receiving reports, within each attendee's budget."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from privacy.device.errors import ReportError
from privacy.device.ledger import MAX_TOTAL_EPSILON
from privacy.device.reports import POSTER, SLIDERS, Report, validate
from privacy.models import Budget, StoredReport
from privacy.sliders import describe_sliders
from seren.core.errors import Conflict, Refusal
from seren.core.events.access import require_open
from seren.core.models import Attendee, Event


def receive_report(attendee: Attendee, data: object, key: str, *, replace: bool = False) -> None:
    """Store a report as the device sent it. `key` is the device's id for it, the same on a retry.

    `replace` says that the attendee asked to send another; without it, a second device that had
    not heard of the first report is refused.
    """
    event = attendee.event
    require_open(event)
    report = _checked(event, data)
    with transaction.atomic():
        budget, _created = Budget.objects.select_for_update().get_or_create(attendee=attendee)
        stored = attendee.reports.filter(kind=report.kind).first()
        if stored and stored.key == key and stored.report == report:
            return
        if stored and not replace:
            raise Conflict("report_exists", _("You have already sent a report for this event."))
        spent = budget.hundredths / 100
        budget.hundredths += report.hundredths
        if budget.hundredths > 100 * max(MAX_TOTAL_EPSILON, event.topic_epsilon):
            raise Refusal(
                "over_budget",
                _("You have used %(spent)g of %(cap)g, so a report of %(more)g does not fit.")
                % {"spent": spent, "cap": MAX_TOTAL_EPSILON, "more": report.epsilon},
            )
        budget.save()
        pk = stored.pk if stored else None
        StoredReport(pk=pk, attendee=attendee, key=key, **report.to_json()).save()


def describe_privacy(attendee: Attendee) -> dict[str, Any]:
    """What a device needs before it draws: the event's ε and questions, and what is spent."""
    budget = Budget.objects.filter(attendee=attendee).first()
    return {
        "topic_epsilon": attendee.event.topic_epsilon,
        "slider_epsilon": attendee.event.slider_epsilon,
        "sliders": describe_sliders(attendee.event),
        "spent": budget.hundredths / 100 if budget else 0,
        "kinds": sorted(attendee.reports.values_list("kind", flat=True)),
    }


def _checked(event: Event, data: object) -> Report:
    try:
        report = Report.from_json(data)
        if report.kind == POSTER and not event.is_rehearsal:
            raise ReportError(_("Only rehearsals take poster reports."))
        most = event.slider_epsilon if report.kind == SLIDERS else event.topic_epsilon
        if report.epsilon > most:
            raise ReportError(_("This report's epsilon may be at most %g.") % most)
        validate(report, _size(event, report))
    except ReportError as error:
        raise Refusal("invalid_report", str(error)) from None
    return report


def _size(event: Event, report: Report) -> int:
    if report.kind == SLIDERS:
        lists = event.slider_lists.filter(version=report.line)
        line = lists.values_list("questions", flat=True).first()
    else:
        lines = event.topic_lines.filter(version=report.line)
        line = lines.values_list("topics", flat=True).first()
    if not line:
        raise ReportError(_("This event has no version %d of that line.") % report.line)
    return len(line)
