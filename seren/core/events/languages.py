"""The languages that a card may list, each under its own name."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# At most 64: the solver holds a person's languages in one machine word.
LANGUAGES = {
    "af": "Afrikaans", "am": "አማርኛ (Amharic)", "ar": "العربية (Arabic)",
    "ase": "American Sign Language", "bfi": "British Sign Language", "bg": "Български (Bulgarian)",
    "bn": "বাংলা (Bengali)", "ca": "Català", "cs": "Čeština", "da": "Dansk", "de": "Deutsch",
    "el": "Ελληνικά (Greek)", "en": "English", "es": "Español", "et": "Eesti",
    "fa": "فارسی (Persian)", "fi": "Suomi", "fil": "Filipino", "fr": "Français", "ha": "Hausa",
    "he": "עברית (Hebrew)", "hi": "हिन्दी (Hindi)", "hr": "Hrvatski", "hu": "Magyar",
    "id": "Bahasa Indonesia", "ig": "Igbo", "ils": "International Sign", "it": "Italiano",
    "ja": "日本語 (Japanese)", "ko": "한국어 (Korean)", "lt": "Lietuvių", "lv": "Latviešu",
    "ms": "Bahasa Melayu", "nl": "Nederlands", "no": "Norsk", "pa": "ਪੰਜਾਬੀ (Punjabi)",
    "pl": "Polski", "pt": "Português", "ro": "Română", "ru": "Русский (Russian)",
    "rw": "Kinyarwanda", "sk": "Slovenčina", "sl": "Slovenščina", "sr": "Српски (Serbian)",
    "sv": "Svenska", "sw": "Kiswahili", "ta": "தமிழ் (Tamil)", "te": "తెలుగు (Telugu)",
    "th": "ไทย (Thai)", "tr": "Türkçe", "uk": "Українська (Ukrainian)", "ur": "اردو (Urdu)",
    "vi": "Tiếng Việt", "yo": "Yorùbá", "yue": "粵語 (Cantonese)", "zh": "普通话 (Mandarin)",
    "zu": "isiZulu",
}  # fmt: skip
_BITS = {code: 1 << index for index, code in enumerate(LANGUAGES)}


def language_mask(codes: Iterable[str]) -> int:
    return sum(_BITS[code] for code in set(codes))


def validate_languages(codes: object) -> None:
    if not isinstance(codes, list) or not all(str(code) in LANGUAGES for code in codes):
        raise ValidationError(_("Choose languages from the list."), code="unknown_language")


def default_languages() -> list[str]:
    return ["en"]
