"""What a federation can learn. Each model is a module, which is loaded only when it is chosen."""

from importlib import import_module
from typing import Any, Protocol

from recsys.clicks.data import Arrays
from seren.federation.models import Run
from seren.federation.strategies.member import Outcome
from seren.federation.strategies.plan import Learner, Plan
from seren.federation.terms import CLICKS, CTGAN, Terms

_MODULES = {CLICKS: "click_course", CTGAN: "population_course"}


class Design(Protocol):
    """The part that needs no data, which the coordinator and the members share."""

    def usual_rounds(self, private: bool) -> int: ...

    def plan(self, terms: Terms) -> Plan: ...

    def start(self, terms: Terms) -> Arrays: ...


class Course(Protocol):
    """One member's data for a model."""

    model: str

    def learner(self, terms: Terms) -> Learner:
        """Over the people who may be learned from at this moment."""

    def keep(self, run: Run, outcome: Outcome) -> dict[str, Any]:
        """Put the outcome to use, and return what the organiser may see of it."""


def design_of(model: str) -> Design:
    return import_module(f"seren.federation.{_MODULES[model]}")
