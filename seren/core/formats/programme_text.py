"""The words of a programme, made plain."""

import html
import re
import unicodedata
from urllib.parse import urlsplit

MAX_TEXT_LENGTH = 10_000
MAX_URL_LENGTH = 500

_BLOCKS = "p|div|ul|ol|h[1-6]|table|tr|blockquote|pre|hr|dl|section"
_INLINE = (
    "a|b|i|u|s|em|strong|span|code|tt|font|small|sub|sup|img|li|td|th|tbody|thead|dd|dt|html|body|"
    "head|meta|iframe|script|style|svg|o:p"
)
# Only tags that HTML has, so that an abstract about List<T> keeps its words.
_MARKUP = [
    (re.compile(pattern, re.IGNORECASE | re.DOTALL), replacement)
    for pattern, replacement in (
        (r"<(script|style)\b[^<>]*>(?:(?!<\1).)*?</\1>|<!--[^<>]*-->", ""),
        (r"<br ?/?>", "\n"),
        (r"<li(\s[^<>]*)?>", "\n- "),
        (r"</t[dh]>", " "),
        (rf"</?({_BLOCKS})(\s[^<>]*|/)?>", "\n\n"),
        (rf"</?({_INLINE})(\s[^<>]*|/)?>", ""),
    )
]
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u200b\u202a-\u202e\ufeff\ud800-\udfff]")


def one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_UNPRINTABLE.sub("", text).split()))


def plain_text(text: str) -> str:
    text = text[: 5 * MAX_TEXT_LENGTH]
    for markup, replacement in _MARKUP:
        text = markup.sub(replacement, text)
    # Whole entities only: html.unescape alone would also rewrite "?a=1&copy=2".
    text = re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text)
    lines = "\n".join(map(one_line, text.splitlines()))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()[:MAX_TEXT_LENGTH].rstrip()


def web_link(text: str) -> str:
    """Nothing unless it is a whole http or https address."""
    link = one_line(text).replace(" ", "%20")
    try:
        parts = urlsplit(link)
    except ValueError:
        return ""
    is_web = parts.scheme in ("http", "https") and parts.hostname
    return link if is_web and len(link) <= MAX_URL_LENGTH else ""
