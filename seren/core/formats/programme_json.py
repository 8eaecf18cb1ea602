"""Programmes in JSON: frab's schedule, pretalx's API and exports, and Sessionize's views."""

import json
import re
from collections.abc import Iterator
from typing import Any

from seren.core.formats.files import FormatError
from seren.core.formats.programme_entries import TRACK_SEPARATOR, Listing, check_count, zone_named
from seren.core.formats.programme_frab import Day, read_days
from seren.core.formats.programme_records import Record, read_records, record_of
from seren.core.formats.tables import heading_key

Object = dict[str, Any]
Names = dict[tuple[str, str], str]
"""The name of each speaker, room or track that talks refer to by kind and id."""

_MOST_VALUES = 2_000_000
_LISTS_OF_TALKS = ("sessions", "results", "talks", "slots", "events", "rooms")
_REFERRING = {"speakers": "speakers", "room": "rooms", "track": "tracks"}
_NAME_KEYS = ("public_name", "fullName", "name", "full_public_name", "en")
_SUBJECT_CATEGORIES = [re.compile(words, re.I) for words in ("track", "topic|theme|tag|categor")]


def read_json(text: str) -> Listing:
    if sum(map(text.count, "[{,")) > _MOST_VALUES:  # Each takes some 80 bytes once it is parsed.
        raise FormatError("The JSON has too many values to be a programme.")
    try:
        return _listing(json.loads(text, strict=False, parse_int=str, parse_float=str))
    except json.JSONDecodeError as error:
        raise FormatError(f"The JSON is damaged on line {error.lineno}: {error.msg}.") from error
    except RecursionError:
        raise FormatError("The JSON is nested too deeply to be a programme.") from None


def _listing(document: Any) -> Listing:
    top = _object(document)
    if conference := _object(_object(top.get("schedule", top)).get("conference")):
        return read_days(map(_day, _objects(conference.get("days"))), _texts(conference))
    if "results" in top and top.get("next"):
        raise FormatError(
            "This is only one page of pretalx's API. Use its schedule.json, which has every talk."
        )
    if any("fullName" in each for each in _objects(document)):
        raise FormatError("This is Sessionize's list of speakers. Use its view “All” instead.")
    talks = list(_talks(document))
    check_count(len(talks))
    names, categories = _names(top), _categories(top)
    records = [record for talk in talks for record in _records(talk, names, categories)]
    return Listing(read_records(records), zone_named(_text(top.get("timezone"))))


def _day(day: Object) -> Day:
    rooms = [
        [{"room": room, **_texts(event)} for event in _objects(events)]
        for room, events in _object(day.get("rooms")).items()
    ]
    return Day(_text(day.get("date")), _text(day.get("day_end")), rooms)


def _talks(node: Any) -> Iterator[Object]:
    """Down through days, rooms and groups. Sessionize's grid repeats itself under timeSlots."""
    for each in _objects(node if isinstance(node, list) else [node]):
        inner = next((key for key in _LISTS_OF_TALKS if isinstance(each.get(key), list)), None)
        if inner is None or (inner == "slots" and "title" in each):
            yield each
        else:
            yield from _talks(each[inner])


def _records(talk: Object, names: Names, categories: dict[str, tuple[str, str]]) -> list[Record]:
    """One for each time that the talk is given."""
    if isinstance(talk.get("submission"), str) or _references(talk.get("slots")):
        raise FormatError(
            "This export from pretalx refers to talks or their times only by id. "
            "Use its schedule.json instead."
        )
    talk = {**talk, **_object(talk.get("submission"))}
    slot = talk.get("slot") or talk.get("slots")
    records = []
    for timing in _objects(slot if isinstance(slot, list) else [slot]) or [{}]:
        whole: Object = {
            **talk,
            **{key: timing[key] for key in ("start", "end", "room") if key in timing},
        }
        pairs = {heading_key(key): value for key, value in _texts(whole).items()}
        whole["room"] = whole.get("room") or whole.get("roomId")
        for key, kind in _REFERRING.items():
            if ids := _references(whole.get(key)):
                known = (names.get((kind, id_), "" if _is_id(key, id_) else id_) for id_ in ids)
                pairs[key] = ", ".join(filter(None, known))
        if "startsAt" in talk:
            pairs["track"] = _sessionize_track(talk, categories)
        records.append(record_of(pairs))
    return records


def _is_id(key: str, value: str) -> bool:
    """A number is no name, except for a room; nor is pretalx's code for a speaker."""
    is_code = key == "speakers" and bool(re.fullmatch(r"[A-Z\d]{6}", value))
    return is_code or (value.isdigit() and key != "room")


def _sessionize_track(talk: Object, categories: dict[str, tuple[str, str]]) -> str:
    """Its categories also hold the level, the language and the format."""
    chosen = [
        categories[id_] for id_ in _references(talk.get("categoryItems")) if id_ in categories
    ]
    chosen += [
        (_text(category), _text(item))
        for category in _objects(talk.get("categories"))
        for item in _objects(category.get("categoryItems"))
    ]
    for subject in _SUBJECT_CATEGORIES:
        if found := [name for category, name in chosen if subject.search(category)]:
            return TRACK_SEPARATOR.join(found)
    return ""


def _names(top: Object) -> Names:
    return {
        (kind, _text(each.get("code") or each.get("id"))): _text(each)
        for kind in ("speakers", "rooms", "tracks")
        for each in _objects(top.get(kind))
    }


def _categories(top: Object) -> dict[str, tuple[str, str]]:
    return {
        _text(item.get("id")): (_text(category.get("title")), _text(item))
        for category in _objects(top.get("categories"))
        for item in _objects(category.get("items"))
    }


def _object(value: Any) -> Object:
    return value if isinstance(value, dict) else {}


def _objects(value: Any) -> list[Object]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _references(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str)]


def _texts(fields: Object) -> dict[str, str]:
    return {key: _text(value) for key, value in fields.items()}


def _text(value: Any) -> str:
    """A string; the name of an object; English, or else the first, of translations; or a list."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        languages = (key for key in value if re.fullmatch(r"(?!id)[a-z]{2}([-_]\w+)?", key))
        return _text(next(filter(None, map(value.get, (*_NAME_KEYS, *languages))), ""))
    return value if isinstance(value, str) else ""
