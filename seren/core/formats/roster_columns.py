"""Which column of a roster holds what, judged by its heading."""

import re
import unicodedata
from itertools import product
from typing import NamedTuple

from seren.core.formats.tables import Table, heading_key


class Columns(NamedTuple):
    """Positions in a row, from 0."""

    name: int | None = None
    first_name: int | None = None
    last_name: int | None = None
    email: int | None = None
    organisation: int | None = None
    status: int | None = None
    order_status: int | None = None
    cancelled: int | None = None
    buyer_email: int | None = None
    order: int | None = None
    quantity: int | None = None
    member: int | None = None

    @property
    def has_name(self) -> bool:
        return (self.name, self.first_name, self.last_name) != (None, None, None)


def spellings(listed: str) -> list[str]:
    """The keys of these comma-separated phrases, each with and without its accents."""
    forms = (listed, unicodedata.normalize("NFD", listed))
    return list(dict.fromkeys(heading_key(text) for form in forms for text in form.split(",")))


def _of(owners: list[str], things: list[str]) -> list[str]:
    """Such as "Attendee email", "Email (attendee)" and "Nom du participant"."""
    return [
        heading
        for owner, thing in product(owners, things)
        for heading in (owner + thing, *(thing + link + owner for link in _LINKS))
    ]


_LINKS = ("", "of", "des", "du", "del")
_ATTENDEE = spellings(
    "attendee, participant, delegate, registrant, ticket holder, holder, attendee name, "
    "teilnehmer, teilnehmers, teilnehmer*in, asistente, participante"
)
_GUEST = ["guest", "gast"]  # Beside a plain "Name", a guest is a companion.
_BUYER = spellings(
    "buyer, purchaser, order, registration, customer, billing, booker, "
    "käufer, käufers, besteller, acheteur, comprador"
)
_NAME = spellings(
    "full name, name, your name, names, first and last name, name and surname, display name, "
    "your full name, what is your name, what is your full name, what's your name, "
    "contact name, member name, vollständiger name, vor- und nachname, nom complet, nom et prénom, "
    "prénom et nom, nom prénom, prénom nom, nombre completo, nombre y apellidos, "
    "nombre y apellido, nom, nombre, naam, nome"
)
_FIRST = spellings(
    "first name, given name, given names, forename, first, fname, vorname, prénom, voornaam"
)
_LAST = spellings(
    "last name, family name, surname, last, lname, nachname, familienname, nom de famille, "
    "apellidos, apellido, achternaam, cognome"
)
_EMAIL = spellings(
    "email, email address, your email, your email address, work email, contact email, mail, "
    "e-mail-adresse, mailadresse, adresse e-mail, adresse mail, courriel, adresse électronique, "
    "correo electrónico, correo, dirección de correo electrónico"
)
_ORGANISATION = spellings(
    "organisation, organization, company, company name, organisation name, organization name, "
    "affiliation, institution, employer, org, university, firma, firmenname, unternehmen, "
    "einrichtung, entreprise, société, organisme, établissement, empresa, organización, "
    "compañía, institución"
)
_PERSON = spellings("attendee, participant, guest, delegate, person, who, teilnehmer, asistente")
_STATUS = spellings("status, statut, état, estado")
REPLY_HEADINGS = spellings(
    "approval status, rsvp, rsvp status, attending, going, coming, response, "
    "zusage, teilnahme, réponse, asistencia"
)

# In order of preference. Where the attendee has columns of their own, the plain ones are the
# buyer's. "Ticket name" is missing on purpose: it names the kind of ticket.
_NAME_SETS = [
    (
        [*_of(_ATTENDEE, _NAME), "ticketfullname"],
        _of([*_ATTENDEE, "ticket"], _FIRST),
        _of([*_ATTENDEE, "ticket"], _LAST),
    ),
    (_NAME, _FIRST, _LAST),
    (_of(_GUEST, _NAME), _of(_GUEST, _FIRST), _of(_GUEST, _LAST)),
    (_PERSON, [], []),
    (_of(_BUYER, _NAME), _of(_BUYER, _FIRST), _of(_BUYER, _LAST)),
]
_OWN_EMAIL = _of([*_ATTENDEE, "ticket"], _EMAIL)
_BUYER_EMAIL = _of(_BUYER, _EMAIL)
_OTHERS = {
    "organisation": _of([*_ATTENDEE, "ticket"], _ORGANISATION) + _ORGANISATION,
    "status": _of([*_ATTENDEE, *_GUEST, "ticket", "registration"], _STATUS) + REPLY_HEADINGS,
    "order_status": _of(spellings("order, booking, bestell, commande, pedido"), _STATUS)
    + _STATUS
    + spellings("statut de la commande, payment status"),
    "cancelled": spellings(
        "void status, void, voided, cancelled, canceled, is cancelled, is canceled, cancelled at, "
        "canceled at, refunded, storniert, annulé, cancelado"
    ),
    "order": spellings(
        "order code, order reference, order id, order number, order no, order, booking reference, "
        "booking id, registration reference, bestellnummer, bestellnr, bestellcode, commande, "
        "code de commande, numéro de commande, n° de commande, pedido, código de pedido, "
        "número de pedido"
    ),
    "quantity": spellings(
        "quantity, ticket quantity, tickets, positions, anzahl, quantité, cantidad"
    ),
    "member": spellings("user id, member id"),
}
NAME_HEADINGS = frozenset(heading for names in _NAME_SETS for kind in names for heading in kind)
HEADINGS = NAME_HEADINGS.union(_EMAIL, _OWN_EMAIL, _BUYER_EMAIL, *_OTHERS.values())

# Forms ask in their own words: "What company do you work for?"
_ASKS_ORGANISATION = re.compile(r"\b(company|organi[sz]ation|affiliation|employer|institution)\b")
_ASKS_EMAIL = re.compile(r"\be-?mail\b")
_ASKS_SOMETHING_ELSE = re.compile(
    r"\b(order|buyer|purchaser|billing|invoice|registration|manager|assistant|emergency|friend|"
    r"host|parent|size|type|role|title|position|website|url|id|vat|phone|city|country|verified|"
    r"opt|consent|agree|receive|share|sent|status|sponsor\w*|would|does|can|may)\b"
)


def guess_columns(table: Table) -> Columns:
    keys = [heading_key(cell) for cell in table.header.cells]
    positions = {key: index for index, key in reversed(list(enumerate(keys)))}

    def find(headings: list[str]) -> int | None:
        return next((positions[key] for key in headings if key in positions), None)

    found = {field: find(headings) for field, headings in _OTHERS.items()}
    named = (Columns(*map(find, names)) for names in _NAME_SETS)
    columns = next((each for each in named if each.has_name), Columns())._replace(**found)
    # A list of pretix positions has the buyer under "Email", with or without the attendee's.
    if find([*_OWN_EMAIL, "positionid"]) is None:
        columns = columns._replace(email=find(_EMAIL), buyer_email=find(_BUYER_EMAIL))
    else:
        columns = columns._replace(email=find(_OWN_EMAIL), buyer_email=find(_BUYER_EMAIL + _EMAIL))
    if columns.email is None:
        columns = columns._replace(email=_question(table, _ASKS_EMAIL, columns))
    if columns.organisation is None:
        columns = columns._replace(organisation=_question(table, _ASKS_ORGANISATION, columns))
    else:
        # pretix has two "Company" columns: the attendee's is the one beside their other details.
        twins = [index for index, key in enumerate(keys) if key == keys[columns.organisation]]
        anchor = columns.email or columns.name or 0
        columns = columns._replace(organisation=min(twins, key=lambda index: abs(index - anchor)))
    return columns


def _question(table: Table, subject: re.Pattern[str], taken: Columns) -> int | None:
    for index, heading in enumerate(table.header.cells):
        words = heading.casefold().replace("_", " ")
        if index not in taken and subject.search(words) and not _ASKS_SOMETHING_ELSE.search(words):
            return index
    return None
