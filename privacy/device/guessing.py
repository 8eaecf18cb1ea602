"""What ε means at one event, in terms that an attendee can weigh."""

from typing import NamedTuple

from .errors import ReportError
from .reports import to_hundredths
from .topic_line import topic_mechanism


class GuessRates(NamedTuple):
    without_report: float
    with_report: float


def guess_rates(leaves: int, epsilon: float, picks: int = 1) -> GuessRates:
    """How often the best single guess names one of someone's `picks` private topics.

    Assumes a guesser to whom every set of picks is equally likely. One who knows which topics are
    popular does better in both cases. Nothing here comes from the server or goes to it.
    """
    if not 1 <= picks <= leaves:
        raise ReportError("The number of picks must be from 1 to the number of topics.")
    mechanism = topic_mechanism(to_hundredths(epsilon), leaves)
    # Whatever the bin, the best guess is a leaf whose centre piece covers it.
    names_the_noised_pick = mechanism.bins * mechanism.high / (leaves * mechanism.total)
    names_another_pick = (1 - names_the_noised_pick) * (picks - 1) / max(1, leaves - 1)
    return GuessRates(picks / leaves, names_the_noised_pick + names_another_pick)
