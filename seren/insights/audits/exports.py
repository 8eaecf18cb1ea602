"""The gate that synthetic tables pass on their way out. Aggregates use `privacy.exports`.

In a worker:

    export = audited_export(event, header, rows, progress)  # Slow, so outside any transaction.
    with claim.commit():
        export.save()                                       # Point your own row at it.

In a view, `synthetic_download("people.csv", export)`. On a page:

    {% include "insights/audit_report.html" with findings=export.findings synthetic=True %}
"""

from collections.abc import Sequence

from django.http import HttpResponse

from privacy.audit import audit
from privacy.audit.findings import Progress
from privacy.exports import csv_download
from seren.core.formats.safe_csv import write_csv
from seren.core.models import Event
from seren.insights.audits.models import SyntheticExport


def audited_export(
    event: Event,
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    progress: Progress = lambda _done: None,
) -> SyntheticExport:
    """Audit the rows, and return them as an unsaved export. Numbers stay numbers in the file.

    Only the generator sees the real people, so it is the one to merge answers that few gave.
    """
    texts = [["" if cell is None else str(cell) for cell in row] for row in rows]
    report = audit(header, texts, progress).to_json()
    return SyntheticExport(event=event, content=write_csv([header, *rows]), report=report)


def synthetic_download(filename: str, export: SyntheticExport) -> HttpResponse:
    return csv_download(filename, bytes(export.content))
