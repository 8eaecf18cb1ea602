"""Telling when two people typed the same employer."""

import re
import unicodedata
from functools import lru_cache

_LEGAL_FORMS = frozenset(
    [
        "ab",
        "ag",
        "as",
        "bv",
        "co",
        "company",
        "corp",
        "corporation",
        "gmbh",
        "inc",
        "incorporated",
        "kg",
        "limited",
        "llc",
        "llp",
        "ltd",
        "nv",
        "oy",
        "plc",
        "pte",
        "pty",
        "pvt",
        "sa",
        "sarl",
        "sas",
        "spa",
        "srl",
    ]
)
_NO_EMPLOYER = frozenset(
    {"na", "none", "self", "selfemployed", "freelance", "freelancer", "independent", "student"}
)


@lru_cache(maxsize=4096)
def organisation_key(organisation: str) -> str:
    """Equal for "Acme", "ACME " and "Acme, Ltd."; empty for someone who has no colleagues."""
    decomposed = unicodedata.normalize("NFKD", organisation.casefold())
    words = re.findall(r"\w+", re.sub("[.\u0300-\u036f]", "", decomposed))
    while len(words) > 1 and words[-1] in _LEGAL_FORMS:
        words.pop()
    key = "".join(words)
    return "" if key in _NO_EMPLOYER else key
