"""An organiser's own table: taking it in, and letting go of it."""

from django.db import transaction
from django.utils.translation import gettext as _

from privacy.audit.people_tables import read_columns
from seren.core.errors import Conflict
from seren.core.events.access import lock_event
from seren.core.formats.files import UPLOAD, FormatError
from seren.core.jobs.outbox import enqueue, latest_job
from seren.core.models import Event, Job
from seren.insights.synthesis.limits import check_size
from seren.insights.synthetic.models import SyntheticTable

MAKE_TABLE = "seren.insights.synthetic.from_table.make_table"


def read_upload(data: bytes) -> tuple[list[str], list[list[str]]]:
    columns = read_columns(data, UPLOAD)
    header = [column.heading for column in columns]
    if "" in header:
        raise FormatError(
            _(
                "Column %d has values, but no heading. Give every column a heading, "
                "and put quotation marks around text that holds a comma."
            )
            % (header.index("") + 1)
        )
    rows = zip(*(column.cells() for column in columns), strict=True)
    return header, list(map(list, rows))


def request_table(event: Event, data: bytes, method: str, count: int | None) -> None:
    """Without a count, there will be as many synthetic rows as real ones."""
    header, rows = read_upload(data)
    count = count or len(rows)
    check_size(header, rows, count)
    with transaction.atomic():
        lock_event(event.pk)
        if (job := latest_job(MAKE_TABLE, event.pk)) and not job.finished_at:
            raise Conflict("busy", _("Another table is being made. Wait for it, or cancel it."))
        order = {"upload": data, "method": method, "count": count}
        SyntheticTable.objects.update_or_create(event=event, defaults=order)
        enqueue(event.pk, MAKE_TABLE, event.pk, Job.Queue.SLOW)


@transaction.atomic
def cancel_table(event: Event) -> None:
    """The last finished table stays. A worker that finds its job gone stops, and stores nothing."""
    lock_event(event.pk)
    event.jobs.filter(task=MAKE_TABLE).delete()
    SyntheticTable.objects.filter(event=event).update(upload=None)


@transaction.atomic
def delete_table(event: Event) -> None:
    cancel_table(event)
    tables = SyntheticTable.objects.filter(event=event)
    event.synthetic_exports.filter(pk__in=tables.values("export")).delete()
    tables.delete()
