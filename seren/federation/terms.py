"""The few settings of a run, from which the coordinator and each member build the same plan."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from privacy.audit import audit, safe_schema
from seren.core.errors import Conflict, Refusal
from seren.core.events.topics import check_tree_size
from seren.core.formats.folding import fold
from seren.core.formats.topic_trees import Leaf
from seren.federation.letters import Garbled

CLICKS, CTGAN = "clicks", "ctgan"
COLUMNS = {
    CLICKS: ("pins", "role", "newcomer", "campaign", "clicked"),
    CTGAN: ("topics",),
}
"""What each model reads."""
MOST_ROUNDS = 1000


@dataclass(frozen=True)
class Terms:
    model: str
    tree: list[Leaf]
    """As `canonical` gives it."""
    rounds: int
    private: bool = True
    budget_share: float = 1.0

    def __post_init__(self) -> None:
        check_tree_size(self.tree)
        if self.model not in COLUMNS:
            raise Refusal("model", f"The model must be one of {', '.join(COLUMNS)}.")
        if type(self.rounds) is not int or not 1 <= self.rounds <= MOST_ROUNDS:
            raise Refusal("rounds", f"A run has from 1 to {MOST_ROUNDS:,} rounds.")
        if not 0.01 <= self.budget_share <= 1:
            raise Refusal("budget_share", "The share of the budget must be from 0.01 to 1.")
        if self.private is not True and self.model == CLICKS:
            raise Refusal(
                "needs_noise", "Clicks are never sent without noise: attendees were promised it."
            )

    def to_facts(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_facts(cls, facts: dict[str, Any]) -> "Terms":
        try:
            return cls(**{**facts, "tree": canonical(facts["tree"])})
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise Garbled("its terms are unreadable, as from another version of Seren") from error

    def schema(self) -> dict[str, Any]:
        """The handshake: the safe description of the tree beside the model's columns, left empty.

        Rules found in real rows would not be differentially private, so no row is audited.
        """
        columns = COLUMNS[self.model]
        rows = [[*leaf, *[""] * len(columns)] for leaf in self.tree]
        return safe_schema(audit(["area", "topic", *columns], rows))

    def require_tree(self, own: Iterable[Leaf]) -> None:
        ours, theirs = set(canonical(own)), set(self.tree)
        if ours != theirs:
            raise Conflict(
                "other_tree",
                "This event and the federation have different topic trees, so nothing was sent."
                f"{_listed('this event', ours - theirs)}{_listed('the federation', theirs - ours)}",
            )


def canonical(leaves: Iterable[Leaf]) -> list[Leaf]:
    """The same for trees that differ only in order, letter case or spacing."""
    return sorted({(fold(area), fold(topic)) for area, topic in leaves})


def _listed(owner: str, leaves: set[Leaf]) -> str:
    if not leaves:
        return ""
    # As reprs, so that a coordinator's text cannot send the terminal a command.
    first = ", ".join(repr(f"{area} › {topic}"[:120]) for area, topic in sorted(leaves)[:3])
    return f" Only {owner} has {first}{f' and {len(leaves) - 3} more' if len(leaves) > 3 else ''}."
