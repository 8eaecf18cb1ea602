"""Talks as flat records under many headings: the rows of a table, or the objects of an export."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple, TypeVar

from seren.core.formats.files import FormatError
from seren.core.formats.programme_entries import Entry, Listing, check_count
from seren.core.formats.programme_times import (
    LONGEST_VALUE,
    days_come_first,
    read_length,
    read_moment,
    read_zone,
)
from seren.core.formats.roster_columns import spellings
from seren.core.formats.tables import heading_key, read_table

T = TypeVar("T")

# Each in order of preference.
_SPELLINGS = {
    "title": "title, proposal title, session title, talk title, event title, presentation title, "
    "paper title, session name, talk name, event name, talk, subject, session, presentation, "
    "name, event, titel, vortrag, titre, título, summary, topic",
    "source_id": "guid, uid, code, id, session id, talk id, proposal id, submission id",
    "day": "date, start date, session date, datum, fecha, day, jour",
    "start": "start, starts at, start at, scheduled at, start date time, start date and time, "
    "session start, event start, starts, start time, time start, begin, begins, from, date time, "
    "date and time, time, time slot, when, beginn, startzeit, uhrzeit, zeit, von, début, heure, "
    "inicio, hora",
    "end_day": "end date",
    "end": "end, ends at, end at, end date time, session end, event end, ends, end time, time end, "
    "finish, finish time, to, until, ende, endzeit, bis, fin",
    "length": "duration, scheduled duration, duration minutes, duration min, duration mins, "
    "duration in minutes, length, length min, minutes, dauer, durée, duración",
    "zone": "time zone, tz, zeitzone",
    "abstract": "abstract, summary, zusammenfassung, résumé, resumen",
    "description": "description, session description, details, text, beschreibung, descripción",
    "track": "track, tracks, track name, category, categories, theme, stream, topic, topics, tags, "
    "event type, thema, thème, tema",
    "speakers": "speaker names, speakers, speaker, speaker name, presenters, presenter, authors, "
    "author, persons, referent, referenten, intervenants, intervenant, ponentes, ponente",
    "room": "room, room name, location, venue, stage, hall, raum, saal, ort, salle, sala",
    "url": "url, link, session url, web page, website",
    "status": "status, state, proposal state, session status, statut, estado",
}
_HEADINGS = {name: spellings(listed) for name, listed in _SPELLINGS.items()}
_ALL_HEADINGS = frozenset(key for keys in _HEADINGS.values() for key in keys)
_CLOCK = r"\d\d?(?:[:.h]\d\d)?(?: ?[ap]\.?m\.?)?"
_RANGE = re.compile(rf"(.*\s)?({_CLOCK})\s*(?:[-–—]|to|bis)\s*({_CLOCK})(?: Uhr)?", re.IGNORECASE)
_HEADING_REMARK = re.compile(
    r"\((?:(?i:s|local(?: time)?|optional|[dmyh:/. -]+)|(?P<zone>[A-Z]{3,4}[+\d:-]*|\w+/[\w/]+))\)"
)
_LONGEST_NIGHT = timedelta(hours=12)


class Record(NamedTuple):
    values: dict[str, str]
    """Under the keys of `_SPELLINGS`, all of them."""
    line: int | None


def record_of(pairs: Mapping[str, str], line: int | None = None) -> Record:
    """`pairs` has its headings as `heading_key` gives them."""
    chosen: dict[str, str] = {}
    for name, keys in _HEADINGS.items():
        chosen[name] = next((k for k in keys if k in pairs and k not in chosen.values()), "?")
    return Record({name: pairs.get(key, "") for name, key in chosen.items()}, line)


def read_sheet(data: bytes) -> Listing:
    table = read_table(data, _ALL_HEADINGS)
    check_count(len(table.rows))
    columns = {_key(cell): index for index, cell in reversed(list(enumerate(table.header.cells)))}
    zone = {"timezone": name} if (name := _zone_in(table.header.cells)) else {}
    if columns.keys().isdisjoint(_HEADINGS["title"]):
        raise FormatError(
            "This is not a programme from pretalx, frab, Sessionize or a calendar, and no column "
            "is headed Title. A table needs headings such as Title, Start, End, Room and Track."
        )
    records = []
    for row in table.rows:
        if any(row.cells[len(table.header.cells) :]):
            raise FormatError(
                f"Line {row.line} has more cells than the header. "
                "Put quotation marks around text with commas."
            )
        record = record_of(zone | {key: row.cell(i) for key, i in columns.items()}, row.line)
        if row.cells != table.header.cells and not _is_furniture(record.values):
            records.append(record)
    return Listing(read_records(list(_with_days_filled_down(records))))


def read_records(records: Sequence[Record]) -> list[Entry]:
    check_count(len(records))
    dated = ("day", "start", "end_day", "end")
    day_first = days_come_first((line, values[name]) for values, line in records for name in dated)
    entries = [_entry(record, day_first) for record in records]
    troubled = [entry for entry in entries if entry.notes]
    if troubled and not any(entry.start for entry in entries):
        where = f"Line {troubled[0].line}" if troubled[0].line else f"“{troubled[0].title[:60]}”"
        raise FormatError(f"{where}: {troubled[0].notes[0]} Write it as 2027-02-01 14:30.")
    return entries


def _key(heading: str) -> str:
    """Without a remark such as "(local time)" or "(CET)", unless the heading is known with it."""
    key = heading_key(heading)
    return key if key in _ALL_HEADINGS else heading_key(_HEADING_REMARK.sub("", heading[:99]))


def _zone_in(headings: list[str]) -> str:
    """From "Start (UTC)"."""
    for heading in headings:
        remark = _HEADING_REMARK.search(heading[:99])
        if remark and remark["zone"] and _key(heading) in _HEADINGS["start"]:
            return remark["zone"]
    return ""


def _is_furniture(values: dict[str, str]) -> bool:
    """A rule or a total: no words of its own, and no time."""
    return not values["start"] and (
        bool(values["title"]) and heading_key(values["title"]) in ("", "total", "totals", "summe")
    )


def _with_days_filled_down(records: Iterable[Record]) -> Iterator[Record]:
    """A merged cell names its day only once."""
    day = ""
    for record in records:
        day = record.values["day"] or day
        if record.values["start"]:
            record.values["day"] = day
        yield record


def _entry(record: Record, day_first: bool) -> Entry:
    values = record.values
    entry = Entry(values["title"], line=record.line)
    for name in ("source_id", "track", "speakers", "room", "url", "status"):
        setattr(entry, name, values[name])
    entry.text = "\n\n".join(dict.fromkeys([values["abstract"], values["description"]]))

    def read(reader: Callable[[str], T], text: str) -> T | None:
        try:
            return reader(text) if text else None
        except ValueError:
            entry.notes.append(f"“{text[:LONGEST_VALUE]}” cannot be read as a date or time.")
            return None

    def moment(day: str, clock: str) -> datetime | date | time | None:
        found = read(lambda text: read_moment(text, day_first), clock)
        if isinstance(found, date) or (clock and found is None):
            return found
        on = read(lambda text: read_moment(text, day_first), day)
        if found is None:
            return on
        return datetime.combine(on, found) if isinstance(on, date) else found

    start_text, end_text = _split_range(values["start"], values["end"])
    start = moment(values["day"], start_text)
    end = moment(values["end_day"], re.sub(r"^24:00(:00)?$", "00:00", end_text))
    entry.length = read(read_length, values["length"])
    if isinstance(start, time):
        entry.notes.append(f"The time “{start_text}” has no date.")
    elif isinstance(start, datetime):
        zone = read(read_zone, values["zone"])
        if values["zone"] and zone is None:
            return entry
        entry.start = start.replace(tzinfo=start.tzinfo or zone)
        entry.end = _end(entry.start, end)
    elif start and not start_text:
        entry.notes.append(f"It has a date, {start}, but no time.")
    else:
        entry.start = start
    return entry


def _split_range(start: str, end: str) -> tuple[str, str]:
    """From "10:00–10:45" and "2–3 pm"; but "2027-02-01 10:00-05:00" ends in an offset."""
    found = _RANGE.fullmatch(start) if not end and len(start) <= LONGEST_VALUE else None
    if not found or not re.search(r"\D", found[3]):
        return start, end
    day, first, last = found.groups("")
    is_offset = day and re.search(r"\d-(0[2-9]|1[01]):[03]0$", start) and last <= first.zfill(5)
    if is_offset:
        return start, end
    half = re.search(r"[ap]\.?m\.?$", last, re.IGNORECASE)
    if half and not re.search("m", first, re.IGNORECASE):
        begins, ends = (int(re.split(r"\D", clock)[0]) % 12 for clock in (first, last))
        first += " pm" if (half[0][0].lower() == "p") == (begins <= ends) else " am"
    return day + first, last


def _end(start: datetime, end: datetime | date | time | None) -> datetime | None:
    if isinstance(end, datetime):
        return end.replace(tzinfo=end.tzinfo or start.tzinfo)
    if not isinstance(end, time):
        return None
    same_day = datetime.combine(start, end, start.tzinfo)
    is_past_midnight = same_day - start < -_LONGEST_NIGHT
    return same_day + timedelta(days=is_past_midnight)
