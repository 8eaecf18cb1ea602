from django.utils.translation import gettext as _

from seren.chat.models import LONGEST_TEXT
from seren.core.errors import Refusal


def checked_text(text: str, *, required: bool = True) -> str:
    text = text.replace("\0", "").strip()
    if required and not text:
        raise Refusal("empty_text", _("Write something first."))
    if len(text) > LONGEST_TEXT:
        raise Refusal("text_too_long", _("Keep it to %d characters.") % LONGEST_TEXT)
    return text
