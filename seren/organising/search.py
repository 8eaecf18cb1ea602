"""Finding someone from what staff hear across a desk: any case, any order, accents or none."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

from django.db.models import Q

_MOST_WORDS = 5
_LONGEST_QUERY = 100


def people_matching(query: str, prefix: str = "") -> Q:
    """Every word is in the name or the organisation. `prefix` leads to the attendee."""
    found = Q()
    for word in unaccented(query[:_LONGEST_QUERY]).split()[:_MOST_WORDS]:
        # A regular expression, because SQLite's LIKE ignores case only in ASCII.
        pattern = "".join(_spellings().get(letter) or re.escape(letter) for letter in word)
        found &= Q((f"{prefix}name__iregex", pattern)) | Q(
            (f"{prefix}organisation__iregex", pattern)
        )
    return found


def unaccented(text: str) -> str:
    return "".join(map(_bare, unicodedata.normalize("NFC", text.replace("\0", "").lower())))


@lru_cache(maxsize=8192)
def _bare(letter: str) -> str:
    named = re.match(r"LATIN \w+ LETTER (\w) WITH ", unicodedata.name(letter, ""))
    return named[1].lower() if named else letter


@cache
def _spellings() -> dict[str, str]:
    accented: defaultdict[str, str] = defaultdict(str)
    for letter in map(chr, [*range(0xC0, 0x250), *range(0x1E00, 0x1F00)]):
        accented[_bare(letter)] += letter
    return {bare: f"[{bare}{letters}]" for bare, letters in accented.items() if bare.isascii()}
