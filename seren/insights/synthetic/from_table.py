"""The task that imitates an uploaded table. Only the slow worker imports this."""

import math
import secrets
from dataclasses import asdict
from typing import cast

from django.utils.translation import gettext as _

from seren.core.errors import Conflict
from seren.core.formats.folding import fold
from seren.core.formats.tables import heading_key
from seren.core.formats.topic_trees import Leaf
from seren.core.jobs.running import Claim
from seren.core.models import Event
from seren.insights.audits.exports import audited_export
from seren.insights.synthesis.columns import SEPARATOR, split_choices
from seren.insights.synthesis.metrics import Codes, compare, independent_columns
from seren.insights.synthesis.tables import Method, synthesize
from seren.insights.synthetic.models import SyntheticTable
from seren.insights.synthetic.populations import PERSON, TOPICS, listable, numbered, population_tree
from seren.insights.synthetic.results import store_result
from seren.insights.synthetic.uploads import read_upload


def make_table(event_id: int, claim: Claim) -> None:
    order, upload = _take_upload(event_id, claim)
    header, rows = read_upload(upload)
    claim.progress(0, _("Learning the table"))
    made = synthesize(
        header,
        rows,
        cast(Method, order.method),
        order.count,
        # A known seed would let anyone check a guess at the real table by making this one again.
        secrets.randbits(32),
        lambda done: claim.progress(0.85 * done),
    )
    claim.progress(0.85, _("Comparing it with the real one"))
    summary = {
        "method": order.method,
        "real_rows": len(rows),
        "rows": len(made.rows),
        "copies_dropped": made.copies_dropped,
        "left_out": [asdict(column) for column in made.left_out],
        "scores": _scores(*made.codes),
    }
    claim.progress(0.9, _("Auditing"))
    header, rows, tree = _as_population(order.event, made.header, made.rows)
    export = audited_export(
        order.event, header, rows, lambda done: claim.progress(0.9 + 0.1 * done)
    )
    store_result(claim, order, export, tree, summary)


def _take_upload(event_id: int, claim: Claim) -> tuple[SyntheticTable, bytes]:
    """Deleted before the work begins, so that not even a killed worker leaves it behind."""
    orders = SyntheticTable.objects.filter(event=event_id)
    with claim.commit():
        order = orders.select_related("event").first()
        orders.update(upload=None)
    if order is None or order.upload is None:
        raise Conflict("no_upload", _("The work was interrupted. Upload the file again."))
    return order, bytes(order.upload)


def _scores(real: Codes, synthetic: Codes) -> list[list[object]]:
    """Each metric's name, the table's score and the baseline's. None where there is no score."""
    both = compare(real, synthetic), compare(real, independent_columns(real, len(synthetic), 0))
    return [
        [name, *(None if math.isnan(scores[name]) else scores[name] for scores in both)]
        for name in both[0]
    ]


def _as_population(
    event: Event, header: list[str], rows: list[list[str]]
) -> tuple[list[str], list[list[str]], list[Leaf]]:
    """A table with a column of topics gains ids, and a tree with the event's areas. Others none."""
    keys = list(map(heading_key, header))
    if TOPICS not in keys or PERSON in keys:
        return header, rows, []
    at, picked = keys.index(TOPICS), {}
    for row in rows:
        names = [name for choice in split_choices(row[at]) if (name := listable(choice))]
        picked.update({fold(name): name for name in names})
        row[at] = SEPARATOR.join(names)
    known = {fold(leaf[1]): leaf for leaf in population_tree(event).values()}
    tree = [leaf for key, leaf in known.items() if key in picked]
    tree += [(_("Other topics"), picked[key]) for key in sorted(picked.keys() - known.keys())]
    return [PERSON, *header], numbered(rows), tree
