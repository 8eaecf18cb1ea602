"""Dates, times and lengths, as programs export them and as people type them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo

from dateutil import parser

from seren.core.formats.files import FormatError
from seren.core.formats.programme_entries import zone_named

LONGEST_VALUE = 80

_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SERIAL = re.compile(r"[3-6]\d{4}([.,]\d+)?|0[.,]\d{3,}")
_NUMERIC_DATE = re.compile(r"(?<![\d./:-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_CLOCK = re.compile(
    r"(?:^|(?<=[\sT,@]))(?P<hour>\d\d?)"
    r"(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|h|(?=\s*([ap]\.?m|uhr)))"
    r"\s*(?:(?P<half>[ap])\.?\s?m\b\.?|uhr|h\b)?\s*(?P<zone>[a-z][\w/+:-]*|[+-][\d:]+)?$",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:Z|UTC|GMT)?(?:([+-])(\d\d?):?(\d\d)?)?", re.IGNORECASE)
# Only those with one meaning: CST, IST and BST each have several.
_ABBREVIATIONS = {"CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "JST": 9}
_ABBREVIATIONS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_LENGTH = re.compile(
    r"(?:(?P<hours>\d+(?:\.\d+)?) ?(?:h|hrs?|hours?|std|stunden?)\.? ?)?"
    r"(?:(?P<minutes>\d+(?:\.\d+)?) ?(?:m|mins?|minutes?|minuten|minutos|')?\.?)?"
)


def days_come_first(values: Iterable[tuple[int | None, str]]) -> bool:
    """Whether a file's dates, given with their lines, are day/month. One 13/02 settles them all."""
    orders: dict[bool, str] = {}
    unclear = ""
    for line, value in values:
        if found := _NUMERIC_DATE.search(value[:LONGEST_VALUE]):
            first, second = int(found[1]), int(found[3])
            example = f"“{found[0]}”" + (f" on line {line}" if line else "")
            if (first > 12) != (second > 12) or found[2] == ".":
                orders.setdefault(second <= 12, example)
            elif first != second:
                unclear = unclear or example
    advice = "Write the dates as year-month-day, such as 2027-02-01."
    if len(orders) > 1:
        raise FormatError(
            f"The date {orders[True]} has the day first, but {orders[False]} the month. {advice}"
        )
    if unclear and not orders:
        raise FormatError(
            f"The date {unclear} is ambiguous: the day or the month could come first. {advice}"
        )
    return False not in orders


def read_moment(text: str, day_first: bool = True) -> datetime | date | time | None:
    """As much as the text states; None for no digits at all, as in "TBA". Raises ValueError."""
    text = " ".join(text.split())
    if not re.search(r"\d", text):
        return None
    if len(text) > LONGEST_VALUE:
        raise ValueError(text)
    # To fromisoformat, 14.30 would be a fraction of a second past 14:00.
    for kind in () if re.search(r"[ T]\d\d[.,]", text) else (date, datetime):
        with suppress(ValueError):
            return kind.fromisoformat(text)
    if _SERIAL.fullmatch(text):
        days = float(text.replace(",", "."))
        moment = _SPREADSHEET_EPOCH + timedelta(minutes=round(days * 24 * 60))
        return moment.time() if days < 1 else moment.date() if days.is_integer() else moment
    clock = _CLOCK.search(text)
    if clock is None:
        return _day(text, day_first)
    before = text[: clock.start()].removesuffix("T").strip(" ,@-")
    if not re.search(r"\d", before):
        return _time(clock)
    return datetime.combine(_day(before, day_first), _time(clock))


def read_length(text: str) -> timedelta | None:
    """From "45", "45 min", "1h30" or "01:30". Raises ValueError."""
    text = text.strip().lower().replace(",", ".")
    if not re.search(r"\d", text):
        return None
    sign, text = (-1, text[1:]) if text[0] in "-−" else (1, text)
    if clock := re.fullmatch(r"(\d{1,3}):(\d\d)(?::\d\d)?", text):
        return sign * timedelta(hours=int(clock[1]), minutes=int(clock[2]))
    parts = _LENGTH.fullmatch(text) if len(text) < 24 and not re.search(r"\d{6}", text) else None
    if parts is None:
        raise ValueError(text)
    return sign * timedelta(**{unit: float(n) for unit, n in parts.groupdict("0").items()})


def read_zone(text: str) -> tzinfo:
    if text.upper() in _ABBREVIATIONS:
        return timezone(timedelta(hours=_ABBREVIATIONS[text.upper()]))
    if offset := _OFFSET.fullmatch(text):
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    if zone := zone_named(text):
        return zone
    raise ValueError(text)


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"].lower() == "p" else 0)
    zone = read_zone(clock["zone"]) if clock["zone"] else None
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), tzinfo=zone)


def _day(text: str, day_first: bool) -> date:
    if found := _NUMERIC_DATE.search(text):
        if re.search(r"\d", text.replace(found[0], "", 1)):
            raise ValueError(text)
        day, month = (found[1], found[3]) if day_first else (found[3], found[1])
        return date(int(found[4]) + (2000 if len(found[4]) == 2 else 0), int(month), int(day))
    # dateutil fills in whatever is missing, which two different defaults give away.
    try:
        one, other = (
            parser.parse(text, default=default, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except ArithmeticError as error:
        raise ValueError(text) from error
    if one != other or one.time() != time():
        raise ValueError(text)
    return one.date()
