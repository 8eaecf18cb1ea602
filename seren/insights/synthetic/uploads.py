"""An organiser's own table: taking it in, and letting go of it."""

from django.db import transaction
from django.utils.translation import gettext as _

from seren.core.errors import Conflict
from seren.core.events.access import lock_event
from seren.core.formats.files import FormatError
from seren.core.formats.tables import read_table
from seren.core.jobs.outbox import enqueue, latest_job
from seren.core.models import Event, Job
from seren.insights.synthesis.limits import check_size
from seren.insights.synthetic.models import SyntheticTable

MAKE_TABLE = "seren.insights.synthetic.from_table.make_table"


def read_upload(data: bytes) -> tuple[list[str], list[list[str]]]:
    """The header and the rows, less empty columns without a heading and repeats of the header."""
    table = read_table(data)
    named = [at for at, heading in enumerate(table.header.cells) if heading]
    rows = []
    for row in table.rows:
        cells = [row.cell(at) for at in named]
        if sum(map(bool, cells)) < sum(map(bool, row.cells)):
            raise FormatError(
                _(
                    "Line %d has a value in a column without a heading. Give every column a "
                    "heading, and put quotation marks around text that holds a comma."
                )
                % row.line
            )
        if row.cells != table.header.cells:
            rows.append(cells)
    return [table.header.cells[at] for at in named], rows


def request_table(event: Event, data: bytes, method: str, count: int | None) -> None:
    """Without a count, there will be as many synthetic rows as real ones."""
    header, rows = read_upload(data)
    count = count or len(rows)
    check_size(header, rows, count)
    with transaction.atomic():
        _require_idle(event)
        order = {"upload": data, "method": method, "count": count}
        SyntheticTable.objects.update_or_create(event=event, defaults=order)
        enqueue(event.pk, MAKE_TABLE, event.pk, Job.Queue.SLOW)


@transaction.atomic
def delete_table(event: Event) -> None:
    _require_idle(event)
    tables = SyntheticTable.objects.filter(event=event)
    event.synthetic_exports.filter(pk__in=tables.values("export")).delete()
    tables.delete()


def _require_idle(event: Event) -> None:
    lock_event(event.pk)
    if (job := latest_job(MAKE_TABLE, event.pk)) and not job.finished_at:
        raise Conflict("busy", _("Another table is being made. Wait until it is ready."))
