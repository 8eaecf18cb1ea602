"""Comparing names and answers as people mean them."""

import unicodedata

# Letters and symbols by category, but drawn as nothing: Hangul fillers, blank Braille, a null note.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"


def fold(text: str) -> str:
    """Equal for texts that differ only in letter case, spacing or Unicode form."""
    return unicodedata.normalize("NFC", " ".join(text.casefold().split()))


def is_visible(text: str) -> bool:
    """Whether it has a letter, number, punctuation mark or symbol that leaves a mark."""
    return any(unicodedata.category(each)[0] in "LNPS" and each not in _BLANKS for each in text)
