"""Spots the columns that name or number people, however often their values repeat."""

import re

from seren.core.formats.folding import fold

_HEADING = re.compile(
    r"\b((first|last|full|sur|nick|user|fore|given|family|vor|nach)?names?|nom|prénom|nombre"
    r"|e?mail|(tele)?phone|tel|mobile (no|number)|address|(post|zip) ?(al )?(code)|zip"
    r"|(uu|gu|user)?id|identifier|passport|iban|ssn|ip|token|password|handle"
    r"|(ticket|order|badge|booking|member|membership|account) (no|number|code|ref|reference))\b"
    r"|^(person|attendee|respondent|participant|speaker|contact|mobile)$"
)
_NAME_OF_A_THING = re.compile(
    r"\b(company|organi[sz]ation|ticket|track|session|event|team|country|city|product) name\b"
)
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "0", "1"}
_CONTACT = re.compile(r"@\w|https?://|www\.|^\+?\(?(\d[ ()-]{0,2}){9,}$")
_DIGITS_OF_A_CODE = 6


def is_contact(cell: str) -> bool:
    """Whether it holds an e-mail address, a handle, a link or a telephone number."""
    return bool(_CONTACT.search(cell))


def heading_identifies(heading: str, cells: list[str]) -> bool:
    """True of "E-mail" and "userId", but not of "Company name" or "May we e-mail you?"."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))
    named = _HEADING.search(_NAME_OF_A_THING.sub("", fold(words)))
    return bool(named) and not _YES_OR_NO.issuperset(map(fold, cells))


def are_serial_numbers(cells: list[str]) -> bool:
    """Whole numbers that hardly repeat, and either count upwards or are long codes."""
    numbers = {int(cell) for cell in cells if cell.isdecimal() and len(cell) < 40}
    if len(numbers) < 0.95 * len(cells):
        return False
    low, high = min(numbers), max(numbers)
    digits = len(str(low))
    return high - low < 2 * len(numbers) or _DIGITS_OF_A_CODE <= digits >= len(str(high)) - 1
