"""CTGAN, federated: it learns from the operator's own population, which is never stored."""

from pathlib import Path
from typing import Any

from django.db import transaction

from recsys.clicks.data import Arrays
from seren.core.errors import Refusal
from seren.core.formats.folding import fold
from seren.core.models import Event
from seren.federation.models import Run
from seren.federation.strategies.member import Outcome
from seren.federation.strategies.plan import Learner, Plan
from seren.federation.terms import CTGAN, Terms, canonical
from seren.insights.audits.exports import audited_export
from seren.insights.audits.models import SyntheticExport
from seren.insights.synthesis import federated
from seren.insights.synthesis.columns import SEPARATOR
from seren.insights.synthetic.populations import PERSON, TOPICS, numbered, population_tree
from seren.rehearsal.population import read_population

SYNTHETIC_PEOPLE = 1000


def usual_rounds(private: bool) -> int:
    return federated.PRIVATE_ROUNDS if private else federated.ROUNDS


def plan(terms: Terms) -> Plan:
    return federated.ctgan_plan(terms.tree, terms.private, terms.rounds, terms.budget_share)


def start(terms: Terms) -> Arrays:
    return federated.starting_arrays(terms.tree, terms.private)


class PopulationCourse:
    model = CTGAN

    def __init__(self, event: Event, folder: Path) -> None:
        self._event = event
        self._owner: federated.Owner | None = None
        listed = population_tree(event)
        self._listed = {
            canonical([(topic.area, topic.name)])[0]: listed[topic.pk]
            for topic in event.topics.filter(pk__in=listed)
        }
        """How a population's files name each leaf of the agreed tree."""
        leaves = {fold(name): leaf for leaf, (_area, name) in self._listed.items()}
        people = read_population(folder).people.values()
        if unknown := {name for own in people for name in own if fold(name) not in leaves}:
            raise Refusal(
                "unknown_topic", f"{folder}: the topic {min(unknown)!r} is not one of this event's."
            )
        self._people = [[leaves[fold(name)] for name in own] for own in people]

    def learner(self, terms: Terms) -> Learner:
        if self._owner is None:
            self._owner = federated.Owner(terms.tree, self._people, terms.private)
        return self._owner.learner

    def keep(self, run: Run, outcome: Outcome) -> dict[str, Any]:
        """The figures are of the operator's own file, so they need not pass `privacy.release`."""
        assert self._owner is not None
        people = self._owner.draw(outcome.weights, SYNTHETIC_PEOPLE)
        rows = [[SEPARATOR.join(self._listed[leaf][1] for leaf in own)] for own in people]
        export = audited_export(self._event, [PERSON, TOPICS], numbered(rows), lambda _done: None)
        with transaction.atomic():
            earlier = self._event.federation_runs.exclude(export=None).values("export")
            SyntheticExport.objects.filter(pk__in=earlier).delete()
            export.save()
            Run.objects.filter(pk=run.pk).update(export=export, tree=list(self._listed.values()))
        figures = {name: {"loss": loss} for name, loss in outcome.losses.items()}
        return {"kept": outcome.kept, "figures": figures}
