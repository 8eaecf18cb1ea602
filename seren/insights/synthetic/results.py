"""Storing what a worker made, in place of what it made before."""

from typing import Any

from seren.core.formats.topic_trees import Leaf
from seren.core.jobs.running import Claim
from seren.insights.audits.models import SyntheticExport
from seren.insights.synthetic.models import SyntheticCrowd, SyntheticTable


def store_result(
    claim: Claim,
    order: SyntheticCrowd | SyntheticTable,
    export: SyntheticExport,
    tree: list[Leaf],
    summary: dict[str, Any],
) -> None:
    with claim.commit():
        SyntheticExport.objects.filter(pk=order.export_id or 0).delete()
        export.save()
        type(order).objects.filter(pk=order.pk).update(export=export, tree=tree, summary=summary)
