"""Which people on a roster an event already has. Each attendee answers for one row at most."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from seren.core.formats.rosters import Person
from seren.core.models import Event


class Known(NamedTuple):
    """An attendee, removed or not."""

    pk: int
    name: str
    organisation: str
    email: str
    account_email: str | None
    is_unclaimed: bool
    fingerprints: list[str]

    @property
    def addresses(self) -> set[str]:
        return {address.lower() for address in (self.email, self.account_email) if address}


def known_people(event: Event, **only: int) -> list[Known]:
    attendees = event.attendees.filter(**only)
    rows = attendees.order_by("pk").values_list(
        *("pk", "name", "organisation", "email", "user__email"),
        *("user", "removed_at", "listing__fingerprints"),
    )
    return [
        Known(pk, name, organisation, email, account_email, not (user or removed), prints or [])
        for pk, name, organisation, email, account_email, user, removed, prints in rows
    ]


def fingerprints(person: Person) -> list[str]:
    """What to remember of a row, surest first. Digests, as its address may be someone else's."""
    name = person.name.casefold()
    facts = [person.identity]
    if person.member and person.listed_address:
        facts.append(("member", name, person.member))
    if person.order:
        facts.append(("order", name, person.order))
    return [_fingerprint(*fact) for fact in facts]


def recognise(people: list[Person], known: list[Known], erased: set[int]) -> dict[int, Known]:
    """Attendees by the line of their row. Surer evidence is used up before weaker is tried.

    The lines in `erased` need more than a name, or a namesake would inherit them.
    """
    found: dict[int, Known] = {}
    others = [person for person in people if person.line not in erased]
    for rows, (of_person, of_known) in (*product([people], _SURE), *product([others], _BY_NAME)):
        taken = {each.pk for each in found.values()}
        index: dict[object, deque[Known]] = defaultdict(deque)
        if len(found) == len(people) or len(taken) == len(known):
            break
        for each in known:
            for key in of_known(each) if each.pk not in taken else ():
                index[key].append(each)
        for person in rows:
            if person.line not in found and (match := _take(index, of_person(person), taken)):
                found[person.line] = match
    return found


def _take(index: dict[object, deque[Known]], keys: list, taken: set[int]) -> Known | None:
    for key in keys:
        candidates = index.get(key)
        while candidates:
            candidate = candidates.popleft()
            if candidate.pk not in taken:
                taken.add(candidate.pk)
                return candidate
    return None


def _fingerprint(kind: str, *values: str) -> str:
    digest = hashlib.blake2b("\n".join(values).encode(), digest_size=12)
    return f"{kind}:{digest.hexdigest()}"


def _namesake(known: Known) -> tuple[str, bool, bool]:
    has_member = any(each.startswith("member:") for each in known.fingerprints)
    return known.name.casefold(), bool(known.addresses), has_member


def _possible_namesakes(person: Person) -> Iterator[tuple[str, bool, bool]]:
    """Two different addresses, or two different member ids, make two people."""
    return product([person.name.casefold()], {False, not person.email}, {False, not person.member})


_Evidence = tuple[Callable[[Person], list], Callable[[Known], list]]
_SURE: list[_Evidence] = [
    # The very row that was imported before.
    (lambda person: [_fingerprint(*person.identity)], lambda known: known.fingerprints),
    # Their present name and address.
    (
        lambda person: [(person.name.casefold(), person.listed_address)],
        lambda known: [(known.name.casefold(), address) for address in known.addresses],
    ),
    # The same name in the same order, or with the same member id.
    (fingerprints, lambda known: known.fingerprints),
    # Someone who joined by the link, under whatever name they like.
    (
        lambda person: [person.email],
        lambda known: [] if known.fingerprints else list(known.addresses),
    ),
]
_BY_NAME: list[_Evidence] = [
    # Colleagues first.
    (
        lambda person: [(n, person.organisation.casefold()) for n in _possible_namesakes(person)],
        lambda known: [(_namesake(known), known.organisation.casefold())],
    ),
    (lambda person: list(_possible_namesakes(person)), lambda known: [_namesake(known)]),
]
