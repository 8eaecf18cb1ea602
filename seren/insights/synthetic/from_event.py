"""Synthetic attendees from the event's own reports and pins."""

from dataclasses import asdict, replace

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _

from seren.core.errors import Conflict
from seren.core.jobs.outbox import enqueue
from seren.core.jobs.running import Claim
from seren.core.models import Event, Job
from seren.insights.audits.exports import audited_export
from seren.insights.synthesis.columns import SEPARATOR
from seren.insights.synthesis.crowd import USUAL_PICKS
from seren.insights.synthesis.crowd_people import draw_people
from seren.insights.synthetic.audiences import audience_table
from seren.insights.synthetic.models import SyntheticCrowd
from seren.insights.synthetic.populations import PERSON, TOPICS, numbered, population_tree
from seren.insights.synthetic.released_crowd import release_crowd, released_crowd
from seren.insights.synthetic.results import store_result

MAKE_CROWD = "seren.insights.synthetic.from_event.make_crowd"


@transaction.atomic
def request_crowd(event: Event, picks: float | None) -> None:
    SyntheticCrowd.objects.update_or_create(event=event, defaults={"picks": picks})
    enqueue(event.pk, MAKE_CROWD, event.pk, Job.Queue.SLOW)


def make_crowd(event_id: int, claim: Claim) -> None:
    order = SyntheticCrowd.objects.select_related("event").get(event=event_id)
    event = order.event
    outcome = release_crowd(event, lambda done: claim.progress(0.6 * done, _("Fitting the crowd")))
    if outcome.value is None:
        raise Conflict("withheld", outcome.note)
    released, tree = released_crowd(outcome), population_tree(event)

    claim.progress(0.6, _("Inventing people"))
    # With one seed, the same release gives the same file.
    people = draw_people(released.crowd, order.picks or USUAL_PICKS, np.random.default_rng(0))
    names = {at: tree[topic][1] for at, topic in enumerate(released.topic_ids) if topic in tree}
    if not names:
        raise Conflict(
            "new_tree", _("All the topics have been replaced. It takes 10 reports on the new ones.")
        )
    lists = [[names[at] for at in own if at in names] for own in people]
    rows = [[SEPARATOR.join(own)] for own in lists]

    claim.progress(0.9, _("Auditing"))
    export = audited_export(
        event, [PERSON, TOPICS], numbered(rows), lambda done: claim.progress(0.9 + 0.1 * done)
    )
    figures = audience_table(released, tree, order.picks)
    summary = {
        "people": outcome.people,
        "note": outcome.note,
        "picks": order.picks,
        "drawn_picks": sum(map(len, lists)) / len(lists),
        # Without the head counts behind them, which a withheld figure still carries.
        "audiences": [
            asdict(replace(each, people=int(each.value or 0), remainders=())) for each in figures
        ],
    }
    store_result(claim, order, export, list(tree.values()), summary)
