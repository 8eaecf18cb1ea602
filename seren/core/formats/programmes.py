"""The talks in a programme of any format, exactly as they would be stored."""

import re
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from seren.core.formats.files import FormatError, check_size, decode
from seren.core.formats.programme_entries import Entry, Listing
from seren.core.formats.programme_frab import read_xml
from seren.core.formats.programme_ical import read_calendar, unfold
from seren.core.formats.programme_json import read_json
from seren.core.formats.programme_records import read_sheet
from seren.core.formats.programme_text import one_line, plain_text, web_link
from seren.core.formats.workbooks import is_workbook

MAX_LENGTHS = {"title": 300, "source_id": 200, "track": 200, "speakers": 500, "room": 200}

_YEARS = range(1970, 2200)
_LONGEST_TALK = timedelta(days=366)
_CALENDAR = "BEGIN:VCALENDAR"


class ZoneNeeded(FormatError):
    """The file has local times, and does not say where."""


@dataclass(frozen=True)
class Talk:
    title: str
    source_id: str
    track: str
    speakers: str
    room: str
    text: str
    url: str
    starts_at: datetime | None
    ends_at: datetime | None
    """Both in UTC, where two times of the night that the clocks change compare correctly."""
    zone: tzinfo | None
    """The file's own."""


class Remark(NamedTuple):
    title: str
    line: int | None
    reason: str


@dataclass
class Programme:
    talks: list[Talk] = field(default_factory=list)
    cancelled: list[Talk] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


def read_programme(data: bytes, zone: tzinfo | None = None) -> Programme:
    """`zone` is for times that the file leaves without one. Raises FormatError."""
    listing = _listing(data)
    # Calendar programs state UTC when nobody has chosen a zone.
    own_zone = None if str(listing.zone) in ("UTC", "Etc/UTC") else listing.zone
    zone = own_zone or zone or listing.zone
    days_zone = zone or next(filter(None, (_zone_of(e.start) for e in listing.entries)), None)
    programme, seen = Programme(), set()
    for entry in listing.entries:
        talk = _talk(entry, zone if isinstance(entry.start, datetime) else days_zone, own_zone)
        identity = talk.source_id or (talk.room, talk.speakers), talk.title, talk.starts_at
        if not talk.title:
            entry.notes = ["Skipped: it has no title."]
        elif entry.is_off:
            entry.notes = [f"Skipped: its status is “{entry.status.strip()}”."]
            programme.cancelled.append(talk)
        elif identity in seen:
            entry.notes = [] if talk.source_id else ["Skipped: it is listed twice."]
        else:
            seen.add(identity)
            programme.talks.append(talk)
        if entry.notes:
            programme.remarks.append(
                Remark(talk.title, entry.line, one_line(" ".join(entry.notes)))
            )
    if not programme.talks and not programme.cancelled:
        raise FormatError("There are no talks in the file.")
    return programme


def _listing(data: bytes) -> Listing:
    check_size(data)
    if is_workbook(data):
        return read_sheet(data)
    is_folded = _CALENDAR.encode() in data[:40].upper()
    text = decode(unfold(data) if is_folded else data).lstrip("\ufeff \t\r\n")
    if text[:40].upper().startswith(_CALENDAR):
        return read_calendar(text)
    if re.match(r'\{|\[\s*[\[\]{"]', text):
        return read_json(text)
    if re.match(r"<(!doctype )?html", text, re.IGNORECASE):
        raise FormatError("This is a web page. Look on it for an export: JSON, XML or iCalendar.")
    return read_xml(text) if text.startswith("<") else read_sheet(data)


def _talk(entry: Entry, zone: tzinfo | None, own_zone: tzinfo | None) -> Talk:
    words = {}
    for name, most in MAX_LENGTHS.items():
        whole = one_line(getattr(entry, name))
        words[name] = whole[:most].rstrip()
        if len(whole) > most and name != "source_id":
            entry.notes.append(f"Cut to {most} characters: its {name}.")
    starts_at, ends_at = _times(entry, zone)
    return Talk(
        **words,
        text=plain_text(entry.text),
        url=web_link(entry.url),
        starts_at=starts_at,
        ends_at=ends_at,
        zone=own_zone or _zone_of(entry.start) or zone,
    )


def _times(entry: Entry, zone: tzinfo | None) -> tuple[datetime | None, datetime | None]:
    start, end = entry.start, entry.end
    if start is None or start.year not in _YEARS:
        entry.notes.append("Unscheduled." if entry.notes else "Unscheduled: it has no time.")
        return None, None
    starts_at = _instant(start, zone, entry)
    if end is None and entry.length is None and not isinstance(start, datetime):
        end = start + timedelta(days=1)
    length = entry.length
    if end is not None and end.year in _YEARS:
        length = _instant(end, _zone_of(start) or zone, entry) - starts_at
    if length and not timedelta() < length <= _LONGEST_TALK:
        fault = "ends before it starts" if length.days < 0 else "lasts over a year"
        entry.notes.append(f"It {fault}, so it is kept without an end.")
        return starts_at, None
    return starts_at, starts_at + length if length else None


def _zone_of(moment: date | None) -> tzinfo | None:
    return moment.tzinfo if isinstance(moment, datetime) else None


def _instant(moment: date, zone: tzinfo | None, entry: Entry) -> datetime:
    local = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    if local.tzinfo is None:
        if zone is None:
            raise ZoneNeeded(f"The file does not say which time zone {local:%Y-%m-%d %H:%M} is in.")
        local = local.replace(tzinfo=zone)
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        entry.notes.append(f"The clocks change around {local:%H:%M}: check its time.")
    return local.astimezone(UTC)
