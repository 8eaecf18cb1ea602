"""Whether a ticket's status says that its holder is not coming. An unknown status does not."""

import re
from functools import lru_cache

from seren.core.formats.roster_columns import REPLY_HEADINGS, spellings
from seren.core.formats.tables import heading_key

_NO = frozenset(spellings("no, n, false, 0, nein, falsch, non, faux, falso"))
_NOT_COMING = _NO.union(
    spellings(
        "not going, not attending, not coming, not approved, can't go, cannot attend, "
        "will not attend, won't attend, regrets, invited, pending approval, approval pending, "
        "awaiting approval, requires approval, wait list, wait listed, waiting, waiting list, "
        "on waiting list, unassigned, failed, payment failed, nimmt nicht teil, eingeladen, "
        "liste d'attente, ne participe pas, lista de espera, en lista de espera, no asiste, "
        "no asistirá"
    )
)
_UNDOING_WORDS = frozenset(
    spellings(
        "cancelled, canceled, cancel, cancellation, refunded, expired, void, voided, declined, "
        "denied, rejected, deleted, removed, abandoned, transferred, withdrawn, revoked, "
        "waitlist, waitlisted, storniert, abgesagt, absage, abgelaufen, abgelehnt, erstattet, "
        "rückerstattet, zurückerstattet, warteliste, annulé, annulée, remboursé, remboursée, "
        "expiré, expirée, refusé, refusée, cancelado, cancelada, anulado, anulada, reembolsado, "
        "reembolsada, caducado, expirado, rechazado, rechazada"
    )
)
_SOFTENING_WORDS = frozenset(
    spellings("partially, partial, partly, from, teilweise, partiellement, parcialmente")
)
_NEGATIONS = frozenset(spellings("not, nicht, non, no"))


@lru_cache(maxsize=256)
def is_not_coming(status: str, heading: str) -> bool:
    key = heading_key(status)
    if key == "pending":  # An unpaid order still holds its seat; an unanswered request does not.
        return heading_key(heading) in REPLY_HEADINGS
    return key in _NOT_COMING or _is_undone(status)


def is_ticked(flag: str) -> bool:
    """For a column such as "Cancelled", which may hold a word, a cross, an amount or a date."""
    key = heading_key(flag)
    return (
        bool(flag.strip("0.,$€£ "))
        and key not in _NO
        and not key.startswith(("not", "active", "valid"))
    )


def _is_undone(status: str) -> bool:
    words = [heading_key(word) for word in re.split(r"[\s_/,()-]+", status)]
    return _SOFTENING_WORDS.isdisjoint(words) and any(
        word in _UNDOING_WORDS and before not in _NEGATIONS
        for before, word in zip(["", *words], words, strict=False)
    )
