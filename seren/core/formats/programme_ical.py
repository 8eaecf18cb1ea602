"""Programmes in iCalendar.

Read line by line: `Calendar.from_ical` keeps a file's own time zones for the life of the process,
where they would shift the talks of the next event whose file uses the same name.
"""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, tzinfo
from typing import NamedTuple

from dateutil.tz import tzical
from icalendar import vDuration
from icalendar.parser import Contentline
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from seren.core.formats.files import FormatError
from seren.core.formats.programme_entries import (
    TRACK_SEPARATOR,
    Entry,
    Listing,
    check_count,
    zone_named,
)
from seren.core.formats.programme_times import read_moment

_TEXTS = {
    "SUMMARY": "title",
    "UID": "source_id",
    "DESCRIPTION": "text",
    "LOCATION": "room",
    "URL": "url",
    "STATUS": "status",
}
_WANTED = re.compile(
    rf"({'|'.join(_TEXTS)}|DTSTART|DTEND|DURATION|CATEGORIES|RRULE|RDATE)[:;]", re.IGNORECASE
)
_ZONE_LINE = re.compile(r"(BEGIN|END|TZID|DTSTART|TZOFFSET(FROM|TO)|RDATE|RRULE)[:;]")
_YEARLY = re.compile(
    r"RRULE:(?=.*FREQ=YEARLY)(?=.*BYMONTH=(0?[1-9]|1[0-2])\b)"
    r"((FREQ=YEARLY|INTERVAL=1|BYMONTH=\d\d?|BYDAY=-?[1-4]\w\w|WKST=\w\w|UNTIL=\w+)(;|$))+"
)
_MOST_ZONE_LINES = 500


class Block(NamedTuple):
    kind: str
    lines: list[str]


def unfold(data: bytes) -> bytes:
    """Before decoding, because a line may be folded in the middle of a character."""
    return re.sub(rb"\r?\n[ \t]", b"", data)


def read_calendar(text: str) -> Listing:
    text = re.sub(r"\n[ \t]", "", re.sub(r"\r+\n?", "\n", text))
    if not re.search(r"^END:VCALENDAR\s*\Z", text[-200:], re.IGNORECASE | re.MULTILINE):
        raise FormatError("The calendar is cut short: its last line is not END:VCALENDAR.")
    check_count(text.upper().count("\nBEGIN:VEVENT"))
    blocks = list(_blocks(text))
    zones = _Zones([block.lines for block in blocks if block.kind == "VTIMEZONE"])
    entries = [_entry(block.lines, zones) for block in blocks if block.kind == "VEVENT"]
    named = re.search(r"^X-WR-TIMEZONE[^:\n]{0,40}:(.*)", text, re.IGNORECASE | re.MULTILINE)
    return Listing(entries, _known_zone(named[1]) if named else None)


def _blocks(text: str) -> Iterator[Block]:
    """Each event without its alarms, and each zone with its rules."""
    block, depth = None, 0
    for line in text.split("\n"):
        name, _colon, kind = line[:40].strip().upper().partition(":")
        if name == "BEGIN" and block is None and kind in ("VEVENT", "VTIMEZONE"):
            block = Block(kind, [])
        if block is None:
            continue
        depth += (name == "BEGIN") - (name == "END")
        if depth == 1 or block.kind == "VTIMEZONE":
            block.lines.append(line)
        if depth == 0:
            yield block
            block = None
    if block:
        raise FormatError(f"The calendar is damaged: a {block.kind} has no END line.")


def _known_zone(name: str) -> tzinfo | None:
    """Also by its Windows name, or behind a prefix as in /mozilla.org/20050126_1/Europe/Oslo."""
    parts = name.strip().split("/")
    names = [WINDOWS_TO_OLSON.get(name, name), *("/".join(parts[-count:]) for count in (3, 2))]
    return next(filter(None, map(zone_named, names)), None)


class _Zones:
    def __init__(self, definitions: list[list[str]]) -> None:
        self.definitions = {
            line[5:].strip().replace("\\", ""): lines
            for lines in definitions
            for line in lines
            if line.startswith("TZID:")
        }
        self.found: dict[str, tzinfo] = {}

    def named(self, name: str) -> tzinfo:
        if name not in self.found:
            self.found[name] = _known_zone(name) or self._defined(name)
        return self.found[name]

    def _defined(self, name: str) -> tzinfo:
        lines = list(filter(_ZONE_LINE.match, self.definitions.get(name, [])))
        # Any other rule can keep dateutil searching for hours.
        is_plain = all(_YEARLY.fullmatch(line) for line in lines if line.startswith("RRULE"))
        if is_plain and len(lines) <= _MOST_ZONE_LINES:
            with suppress(ValueError, IndexError):
                if zone := tzical(io.StringIO("\n".join(lines))).get():
                    return zone
        raise FormatError(
            f"The calendar uses an unknown time zone, “{name[:60]}”. "
            "Replace it with a name such as Europe/Berlin."
        )


def _entry(lines: list[str], zones: _Zones) -> Entry:
    entry = Entry("")
    tracks = []
    for line in filter(_WANTED.match, lines):
        try:
            name, parameters, value = Contentline(line).parts()
            name = name.upper()
            if name in _TEXTS:
                setattr(entry, _TEXTS[name], value)
            elif name == "CATEGORIES":
                # By now, a comma that was escaped looks like one that separates.
                tracks += [value] if "\\," in line else value.split(",")
            elif name == "DURATION":
                entry.length = vDuration.from_ical(value.strip())
            elif name in ("RRULE", "RDATE"):
                entry.notes.append("It repeats, and only its first time is imported.")
            else:
                moment = _moment(value, str(parameters.get("TZID", "")), zones)
                setattr(entry, "start" if name == "DTSTART" else "end", moment)
        except FormatError:
            raise
        except (ValueError, OverflowError):
            entry.notes.append(f"“{line[:80]}” cannot be read.")
    entry.track = TRACK_SEPARATOR.join(track.strip() for track in tracks)
    if speakers := re.match(r"Speakers?: (.+)\n*", entry.text):
        entry.speakers, entry.text = speakers[1], entry.text[speakers.end() :]
    return entry


def _moment(value: str, zone: str, zones: _Zones) -> datetime | date | None:
    moment = read_moment(value)
    if isinstance(moment, datetime) and zone and moment.tzinfo is None:
        return moment.replace(tzinfo=zones.named(zone))
    if moment is None or isinstance(moment, date):
        return moment
    raise ValueError(value)
