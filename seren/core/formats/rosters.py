"""The people in a ticketing export or a hand-made list, exactly as they would be stored."""

import re
import string
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from seren.core.formats.files import FormatError
from seren.core.formats.folding import is_visible
from seren.core.formats.roster_columns import HEADINGS, NAME_HEADINGS, Columns
from seren.core.formats.roster_statuses import is_not_coming, is_ticked
from seren.core.formats.tables import Row, Table, heading_key, read_table

MAX_NAME_LENGTH = 120
MAX_ORGANISATION_LENGTH = 160
MAX_ADDRESS_LENGTH = 254

_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[^\W_](?:(?:[^\W_]|-){0,61}[^\W_])?"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@(?:{_LABEL}\.)+(?:[^\W\d_]{{2,63}}|xn--[a-z0-9]+)")
_WRAPPED_ADDRESS = re.compile(r"[^<>@]*<([^<>]*)>")
# Controls, and invisible marks that come with pasted text. Joiners stay: some scripts need them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u200e\u200f\u202a-\u202e\ufeff]"
)
_PLACEHOLDERS = frozenset(["info requested", "n/a", "#n/a", "-", "–", "—", "?", "tbd", "tba"])
_LABELS = NAME_HEADINGS.union(["total", "totals", "grandtotal", "summe", "gesamt"])


@dataclass
class Person:
    line: int
    name: str
    organisation: str
    listed_address: str
    """The address beside their name, even if it is someone else's."""
    order: str
    member: str
    email: str = ""

    @property
    def identity(self) -> tuple[str, ...]:
        """Rows that agree on this are one person."""
        name = self.name.casefold()
        if self.listed_address:
            return "address", name, self.listed_address
        if self.member:
            return "member", name, self.member
        return "organisation", name, self.organisation.casefold()


class Remark(NamedTuple):
    line: int
    name: str
    reason: str


@dataclass
class Roster:
    people: list[Person] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    altered: list[Remark] = field(default_factory=list)
    """People who are kept, but not quite as the file has them."""


def read_roster_table(data: bytes) -> Table:
    """A list that starts with a person, and so has no header, gets blank headings."""
    table = read_table(data, HEADINGS)
    top = table.header
    if HEADINGS.isdisjoint(map(heading_key, top.cells)) and any(map(_address, top.cells)):
        return Table(Row(0, [""] * len(top.cells)), [top, *table.rows])
    return table


def read_roster(table: Table, columns: Columns) -> Roster:
    if not columns.has_name:
        raise FormatError(
            "No column is known to hold names. Choose one, or start the list with a row of "
            "headings such as Name, Email and Organisation."
        )
    reader = _Reader(table, columns)
    top = table.header
    if top.line and HEADINGS.isdisjoint(map(heading_key, top.cells)):
        reason = "It is read as the headings. If it is a person, add a row of headings above it."
        reader.roster.skipped.append(Remark(top.line, reader.name(top)[:MAX_NAME_LENGTH], reason))
    for row in table.rows:
        reader.read(row)
    return reader.finish()


class _Reader:
    def __init__(self, table: Table, columns: Columns) -> None:
        self.header, self.columns = table.header, columns
        self.roster = Roster()
        self.tickets = Counter(map(self._purchase, table.rows))
        self.known: dict[tuple[str, ...], Person] = {}
        self.in_order: dict[tuple[str, str], Person] = {}
        self.on_buyers_address: set[int] = set()

    def read(self, row: Row) -> None:
        name = self.name(row)
        reason = self._reason_to_skip(row, name)
        if not reason:
            person = self._person(row, name)
            if earlier := self._merge(person):
                reason = f"The same person as on line {earlier.line}."
        if reason:
            self.roster.skipped.append(Remark(row.line, name[:MAX_NAME_LENGTH], reason))

    def finish(self) -> Roster:
        """Give each address to the first who has it as their own, or else as their buyer's."""
        owners: dict[str, Person] = {}
        for person in sorted(self.roster.people, key=lambda p: p.line in self.on_buyers_address):
            if address := person.listed_address:
                owner = owners.setdefault(address, person)
                if owner is person:
                    person.email = address
                else:
                    self._note(person, f"Kept without an address, as line {owner.line} has it.")
        self.roster.altered.sort()
        return self.roster

    def name(self, row: Row) -> str:
        whole, first, last = (_cell(row, column) for column in self.columns[:3])
        if not whole:
            return f"{first} {last}".strip()
        # Beside only a first or only a last name, "Name", "Nom" and "Nombre" mean the other half.
        is_half = (self.columns.first_name is None) != (self.columns.last_name is None)
        half = f" {first or last} ".casefold()
        if is_half and (half.strip() == whole.casefold() or half not in f" {whole} ".casefold()):
            return f"{first} {whole} {last}".strip()
        return whole

    def _reason_to_skip(self, row: Row, name: str) -> str:
        columns = self.columns
        if any(row.cells[len(self.header.cells) :]):
            return "It has more cells than the header. Put quotation marks around text with commas."
        is_label = heading_key(name) in _LABELS and "@" not in _cell(row, columns.email)
        if is_label or row.cells == self.header.cells:
            return "It is a heading or a total, not a person."
        for column in (columns.status, columns.order_status, columns.cancelled):
            if column is not None and (value := _cell(row, column)):
                heading = self.header.cell(column)
                is_flag = column == columns.cancelled
                if is_ticked(value) if is_flag else is_not_coming(value, heading):
                    return f"Not coming: {_quoted(heading)} is {_quoted(value)}."
        if not is_visible(name.strip(string.punctuation)):
            return "It has no name."
        if len(name) > MAX_NAME_LENGTH:
            return f"The name is longer than {MAX_NAME_LENGTH} characters."
        return ""

    def _person(self, row: Row, name: str) -> Person:
        columns = self.columns
        typed, organisation = _cell(row, columns.email), _cell(row, columns.organisation)
        if not typed and self._is_only_ticket(row):
            typed = _cell(row, columns.buyer_email)
            self.on_buyers_address.add(row.line)
        person = Person(
            row.line,
            name,
            organisation[:MAX_ORGANISATION_LENGTH].rstrip(),
            _address(typed),
            order=_cell(row, columns.order),
            member=_cell(row, columns.member),
        )
        if typed and not person.listed_address:
            self._note(person, f"Kept without an address, as {_quoted(typed)} is not one.")
        if person.organisation != organisation:
            self._note(person, f"The organisation is cut to {MAX_ORGANISATION_LENGTH} characters.")
        return person

    def _purchase(self, row: Row) -> str:
        return _cell(row, self.columns.order) or _cell(row, self.columns.buyer_email).lower()

    def _is_only_ticket(self, row: Row) -> bool:
        quantity = _cell(row, self.columns.quantity)
        is_one = not quantity or re.fullmatch(r"0*1([.,]0+)?", quantity)
        return bool(is_one) and self.tickets[self._purchase(row)] == 1

    def _merge(self, person: Person) -> Person | None:
        """Add the person, or else return the earlier row that is them, completed from this one."""
        order_key = person.order, person.name.casefold()
        earlier = self.known.get(person.identity)
        # A workshop or a dinner is a second row in the same order, often without the address.
        same_order = self.in_order.get(order_key) if person.order else None
        if not earlier and same_order and not (same_order.listed_address and person.listed_address):
            earlier = same_order
        if earlier:
            if person.listed_address and not earlier.listed_address:
                earlier.listed_address = person.listed_address
            earlier.organisation = earlier.organisation or person.organisation
            self.known.setdefault(earlier.identity, earlier)
        else:
            self.roster.people.append(person)
            self.known[person.identity] = person
        self.in_order.setdefault(order_key, earlier or person)
        return earlier

    def _note(self, person: Person, reason: str) -> None:
        self.roster.altered.append(Remark(person.line, person.name, reason))


def _cell(row: Row, column: int | None) -> str:
    if column is None:
        return ""
    text = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", row.cell(column)).split()))
    return "" if text.lower() in _PLACEHOLDERS else text


def _address(text: str) -> str:
    """The address in lower case, or nothing unless there is exactly one."""
    if wrapped := _WRAPPED_ADDRESS.fullmatch(text):
        text = wrapped[1]
    text = text.lower().removeprefix("mailto:").strip(" ,;")
    return text if len(text) <= MAX_ADDRESS_LENGTH and _ADDRESS.fullmatch(text) else ""


def _quoted(text: str) -> str:
    return f"“{' '.join(_INVISIBLE.sub('', text).split())[:60]}”"
