"""An entry of a programme as its file states it, before its times and text are checked."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from seren.core.formats.files import FormatError

MAX_TALKS = 20_000
TRACK_SEPARATOR = "; "

_NOT_HAPPENING = re.compile(
    r"cancell?ed|withdrawn|rejected|declined|decline queue|deleted|draft|submitted|nominated|"
    r"wait ?list(ed)?|abgesagt|annulée?|cancelad[oa]",
    re.IGNORECASE,
)


@dataclass
class Entry:
    title: str
    source_id: str = ""
    start: datetime | date | None = None
    """A date alone stands for the whole day."""
    end: datetime | date | None = None
    length: timedelta | None = None
    text: str = ""
    track: str = ""
    speakers: str = ""
    room: str = ""
    url: str = ""
    status: str = ""
    line: int | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def is_off(self) -> bool:
        return bool(_NOT_HAPPENING.fullmatch(self.status.strip()))


@dataclass
class Listing:
    entries: list[Entry]
    zone: tzinfo | None = None
    """The zone that the file names for the whole event."""


def check_count(count: int) -> None:
    if count > MAX_TALKS:
        raise FormatError(f"The file has more than {MAX_TALKS:,} talks.")


def zone_named(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name.strip())
    except (KeyError, ValueError, OSError):
        return None
