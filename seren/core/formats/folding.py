"""Comparing names and answers as people mean them."""

import unicodedata


def fold(text: str) -> str:
    """Equal for texts that differ only in letter case, spacing or Unicode form."""
    return unicodedata.normalize("NFC", " ".join(text.casefold().split()))
