"""The schedule of frab, which pretalx, wafer and Pentabarf also write, as XML or as JSON."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from seren.core.formats.files import FormatError
from seren.core.formats.programme_entries import Listing, check_count, zone_named
from seren.core.formats.programme_records import Record, read_records, record_of
from seren.core.formats.programme_times import read_moment

MAX_DEPTH = 50
MAX_ELEMENTS = 600_000

_ENDLESS_TAG = re.compile(r"<[^<]{1000000}")
_DAWN = time(6)
_COPIED = ("title", "abstract", "description", "track", "persons", "room", "url", "status")

Fields = dict[str, str]


class Day(NamedTuple):
    date: str
    end: str
    rooms: list[list[Fields]]


def read_xml(text: str) -> Listing:
    root = _parsed(text)
    if root.tag != "schedule":
        raise FormatError("This XML is not a schedule from frab or pretalx.")
    days = (
        Day(
            day.get("date", ""),
            day.get("end", ""),
            [
                [{"room": room.get("name", ""), **_fields(each)} for each in room.findall("event")]
                for room in day.findall("room")
            ],
        )
        for day in root.findall("day")
    )
    conference = root.find("conference")
    return read_days(days, {} if conference is None else _fields(conference))


def read_days(days: Iterable[Day], conference: Fields) -> Listing:
    records: list[Record] = []
    for day in days:
        for events in day.rooms:
            check_count(len(records) + len(events))
            records += _room_records(events, day, _clock(conference.get("day_change", "")))
    return Listing(read_records(records), zone_named(conference.get("time_zone_name", "")))


def _room_records(events: list[Fields], day: Day, day_change: time | None) -> Iterator[Record]:
    """Older files give only a time, and list a talk after midnight under the day before."""
    latest = time()
    day_end = _clock(day.end) or time()
    for event in events:
        pairs = {name: event.get(name, "") for name in _COPIED}
        pairs["id"] = event.get("guid") or event.get("id", "")
        pairs["duration"] = _hours_and_minutes(event.get("duration", ""))
        stated, clock = event.get("date", ""), _clock(event.get("start", ""))
        if ":" in stated:
            pairs["start"] = stated
        elif event.get("start"):
            pairs["start"], pairs["date"] = event["start"], stated or day.date
            if clock is not None and not stated:
                small_hours = clock < _DAWN and (clock < latest or clock < day_end < time(12))
                if small_hours if day_change is None else clock < day_change:
                    pairs["date"] = _next_day(day.date)
                latest = max(latest, clock)
        yield record_of(pairs)


def _hours_and_minutes(duration: str) -> str:
    """pretalx writes a day or more as 1:02:30, and Pentabarf an hour as 01:00:00."""
    if long := re.fullmatch(r"([1-9]):(\d\d):(\d\d)", duration):
        return f"{24 * int(long[1]) + int(long[2])}:{long[3]}"
    return duration


def _clock(text: str) -> time | None:
    with suppress(ValueError):
        moment = read_moment(text)
        if isinstance(moment, datetime | time):
            return time(moment.hour, moment.minute)
    return None


def _next_day(day: str) -> str:
    try:
        return str(date.fromisoformat(day) + timedelta(days=1))
    except (ValueError, OverflowError):
        return day


def _fields(element: Element) -> Fields:
    fields = {**element.attrib, **{child.tag: _text(child) for child in element if _text(child)}}
    return fields | {"persons": ", ".join(map(_text, element.findall("persons/person")))}


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _parsed(text: str) -> Element:
    if _ENDLESS_TAG.search(text):  # The parser holds a whole tag, and rereads it as it grows.
        raise FormatError("The XML has a tag or a text that is too long for a programme.")
    depth = 0
    try:
        steps = iterparse(io.StringIO(text), events=("start", "end"))
        for count, (step, _element) in enumerate(steps):
            depth += 1 if step == "start" else -1
            if depth > MAX_DEPTH or count > 2 * MAX_ELEMENTS:
                raise FormatError("The XML is too large, or nested too deeply, for a programme.")
    except DefusedXmlException as error:
        raise FormatError("The XML defines entities, which a programme never needs.") from error
    except ParseError as error:
        raise FormatError(f"The XML is damaged: {error}.") from error
    return steps.root
