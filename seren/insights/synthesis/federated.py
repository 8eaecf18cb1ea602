"""CTGAN across members' lists of topics, under the federation's three strategies.

`tree` is the agreed list of (area, topic), in the same order everywhere. It alone shapes the model.

    plan = ctgan_plan(tree, private)                              # on both sides
    coordinator = Coordinator(plan, starting_arrays(tree, private))   # needs no data

    owner = Owner(tree, people, private)          # each person is a list of (area, topic)
    member = Member(owner.learner, plan, ledger)  # the ledger is None only without noise
    update = member.respond(shared)               # in each round; all that ever leaves
    outcome = member.finish(coordinator.result())
    synthetic = owner.draw(outcome.weights, count)

With noise, the updates are differentially private for each person. The drawn rows are not: the
kept model may be a personal one, and copies of the owner's rare rows are dropped.
"""

import secrets
from collections.abc import Iterable, Sequence

from recsys.clicks.data import Arrays
from seren.core.formats.topic_trees import Leaf
from seren.federation.strategies.plan import Plan
from seren.insights.synthesis import federated_gan, federated_noisy
from seren.insights.synthesis.drawing import draw_rows, rare_rows
from seren.insights.synthesis.federated_topics import TopicTable

ROUNDS = 40
PRIVATE_ROUNDS = 10
LONGEST_STEP = 50
SAMPLED_SHARE = 0.75


def starting_arrays(tree: Sequence[Leaf], private: bool = True) -> Arrays:
    return (federated_noisy if private else federated_gan).starting_weights(TopicTable(tree))


def ctgan_plan(
    tree: Sequence[Leaf], private: bool = True, rounds: int | None = None, budget_share: float = 1.0
) -> Plan:
    """With noise every member is asked in every round, since each answer cancels some noise."""
    names = tuple(starting_arrays(tree, private))
    if rounds is None:
        rounds = PRIVATE_ROUNDS if private else ROUNDS
    if private:
        critic = (federated_noisy.CRITIC,)
        # A small member's honest update is mostly noise, whose norm grows with these three.
        longest_step = 1 + 0.1 * len(tree) * (rounds / budget_share) ** 0.5
        return Plan(critic, critic, rounds, longest_step, True, budget_share)
    base = tuple(name for name in names if not name.startswith(federated_gan.HEADS))
    last = max(1, rounds // 5)
    return Plan(
        names, base, rounds, LONGEST_STEP, False, sampled_share=SAMPLED_SHARE, averaged_rounds=last
    )


class Owner:
    """One member's people. A `Refusal` says if a topic is not in the tree, or the tree too large.

    The seed picks who is held out, which privacy needs to be secret. It does not seed the noise.
    """

    def __init__(
        self,
        tree: Sequence[Leaf],
        people: Iterable[Iterable[Leaf]],
        private: bool = True,
        seed: int | None = None,
    ) -> None:
        seed = secrets.randbits(63) if seed is None else seed
        self._table = TopicTable(tree)
        self._rows = self._table.rows(people)
        kind = federated_noisy.NoisyLearner if private else federated_gan.GanLearner
        self.learner = kind(self._table, *self._table.split(self._rows, seed), seed)

    def draw(self, weights: Arrays, count: int) -> list[list[Leaf]]:
        """People with the frequencies that the weights carry, who copy no rare row of this owner.

        A `Refusal` says if nearly all would.
        """
        schema = self._table.schema
        rare = rare_rows(schema, self._rows) if self._rows else set()
        rows, _dropped = draw_rows(schema, *self.learner.model(weights), rare, count)
        return self._table.people(rows)
