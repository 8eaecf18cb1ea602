"""The gate that synthetic tables pass on their way out. Aggregates use `privacy.exports`.

In a worker:

    export = audited_export(event, header, rows)     # Slow, so outside any transaction.
    with claim.commit():
        export.save()                                # Point your own row at it.

In a view, `synthetic_download("people.csv", export)`. On a page:

    {% include "insights/audit_report.html" with findings=export.findings synthetic=True %}
"""

from collections import Counter
from collections.abc import Sequence

from django.http import HttpResponse

from privacy.audit import audit
from privacy.audit.cells import CROWD
from privacy.audit.columns import encode
from privacy.audit.findings import Progress
from privacy.exports import csv_download
from seren.core.formats.safe_csv import write_csv
from seren.core.models import Event
from seren.insights.audits.models import SyntheticExport

MERGED = "Other"


def audited_export(
    event: Event,
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    source: Sequence[Sequence[str]] = (),
    progress: Progress = lambda _done: None,
) -> SyntheticExport:
    """Audit the rows, and return them as an unsaved export. Numbers stay numbers in the file.

    If they imitate a real table, pass its rows, under the same header, as `source`. Text that
    fewer than CROWD real people gave, such as a name or a rare job title, then becomes "Other".
    """
    table = [list(row) for row in rows]
    for at, real in enumerate(zip(*source, strict=True)):
        if encode(real).numbers is None:
            rare = {text for text, people in Counter(real).items() if text and people < CROWD}
            for row in table:
                row[at] = MERGED if row[at] in rare else row[at]
    texts = [["" if cell is None else str(cell) for cell in row] for row in table]
    report = audit(header, texts, progress).to_json()
    return SyntheticExport(event=event, content=write_csv([header, *table]), report=report)


def synthetic_download(filename: str, export: SyntheticExport) -> HttpResponse:
    return csv_download(filename, bytes(export.content))
