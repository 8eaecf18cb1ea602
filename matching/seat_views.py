"""What a phone is told about its seat. Live updates and polls carry the same shape."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from matching.models import Round, Seat, Table
from matching.opener import opener
from matching.preferences import blocked_by_each, blocks
from seren.core.events.cards import CARD_COLUMNS, public_card
from seren.core.events.topics import pinned_names
from seren.core.live.feed import News
from seren.core.models import Attendee
from seren.core.prepared import Prepared

Card = dict[str, Any]
# Past this many, reading the whole round is quicker than naming each table in the query.
_MANY_TABLES = 200


def meeting_id(round_number: int, table: int) -> str:
    return f"{round_number}-{table}"


def describe_round(round_: Round) -> dict[str, Any]:
    return {
        "number": round_.number,
        "state": str(round_.state),
        "format": str(round_.format),
        "starts_at": round_.starts_at,
        "ends_at": round_.ends_at,
    }


def describe_seat(seat: Seat, viewer: Attendee) -> dict[str, Any]:
    return describe_seats([(seat, viewer)])[0]


def describe_seats(seats: Sequence[tuple[Seat, Attendee]]) -> list[dict[str, Any]]:
    """Seats at one event, each as its viewer sees it, in as few queries as one would take."""
    places = {(seat.round_id, seat.table) for seat, _viewer in seats if seat.table is not None}
    if not places:
        return [_no_seat(seat.round, seat.reason) for seat, _viewer in seats]
    event_id = seats[0][1].event_id
    round_ids, tables = [round_id for round_id, _ in places], [table for _, table in places]
    cards = _cards(_card_rows_at(round_ids, tables))
    rooms = _rooms(_room_rows_of(event_id, set(tables)))
    hidden = blocked_by_each([viewer for _seat, viewer in seats])
    return [
        _no_seat(seat.round, seat.reason)
        if seat.table is None
        else _seat(seat.round, seat.table, rooms, cards[seat.round_id, seat.table], hidden[who.pk])
        for seat, who in seats
    ]


def seat_news(
    round_: Round, tables: Collection[int] | None = None, unseated: Collection[int] = ()
) -> Iterator[News]:
    """News for everyone in the round, or only for these tables and these unseated attendees."""
    hides: dict[int, set[int]] = defaultdict(set)
    for owner, other in blocks(round_.event_id).values_list("owner", "other"):
        hides[owner].add(other)
    rooms = _rooms(_room_rows(round_.event_id).filter(_among("number", tables)))
    for number, cards in cards_by_table(round_, tables).items():
        here = {card["id"] for card in cards}
        audiences: dict[frozenset[int], list[int]] = defaultdict(list)
        for card in cards:
            audiences[frozenset(hides.get(card["id"], set()) & here)].append(card["id"])
        for hidden, recipients in audiences.items():
            yield News("seat", _seat(round_, number, rooms, cards, hidden), recipients)

    by_reason: dict[str, list[int]] = defaultdict(list)
    for attendee, reason in round_.seats.filter(table=None).values_list("attendee", "reason"):
        if tables is None or attendee in unseated:
            by_reason[reason].append(attendee)
    for reason, recipients in by_reason.items():
        yield News("seat", _no_seat(round_, reason), recipients)


def cards_by_table(round_: Round, tables: Collection[int] | None = None) -> dict[int, list[Card]]:
    seats = round_.seats.filter(_among("table", tables), table__isnull=False)
    cards = _cards(_card_rows(seats))
    return {table: at for (_round, table), at in cards.items() if tables is None or table in tables}


def _card_rows(seats: QuerySet[Seat]) -> QuerySet[Seat, Any]:
    columns = [f"attendee__{column}" for column in CARD_COLUMNS]
    return seats.order_by("table", "attendee__name").values_list("round", "table", *columns)


@Prepared
def _card_rows_at(round_ids: list[int], tables: list[int]) -> QuerySet[Seat, Any]:
    places = [Q(round=pk, table=table) for pk, table in zip(round_ids, tables, strict=True)]
    return _card_rows(Seat.objects.filter(Q(*places, _connector=Q.OR)))


def _cards(rows: Iterable[Any]) -> dict[tuple[int, int], list[Card]]:
    """By round and table."""
    people = [(row[:2], dict(zip(CARD_COLUMNS, row[2:], strict=True))) for row in rows]
    names = pinned_names(values["pins"] for _place, values in people)
    cards: dict[tuple[int, int], list[Card]] = defaultdict(list)
    for place, values in people:
        cards[place].append(public_card(values, names))
    return cards


def _among(column: str, tables: Collection[int] | None) -> Q:
    return Q() if tables is None or len(tables) > _MANY_TABLES else Q(**{f"{column}__in": tables})


def _room_rows(event_id: int) -> QuerySet[Table, Any]:
    tables = Table.objects.filter(event=event_id)
    return tables.values_list("number", "room__name", "room__directions")


@Prepared
def _room_rows_of(event_id: int, numbers: set[int]) -> QuerySet[Table, Any]:
    return _room_rows(event_id).filter(number__in=numbers)


def _rooms(rows: Iterable[Any]) -> dict[int, tuple[str, str]]:
    return {number: (room, directions) for number, room, directions in rows}


def _seat(
    round_: Round,
    number: int,
    rooms: dict[int, tuple[str, str]],
    cards: list[Card],
    hidden: Collection[int],
) -> dict[str, Any]:
    room, directions = rooms.get(number, ("", ""))
    shown = [card for card in cards if card["id"] not in hidden]
    table = {
        "meeting": meeting_id(round_.number, number),
        "number": number,
        "room": room,
        "directions": directions,
        "people": shown,
        "opener": opener(shown),
    }
    return {"round": describe_round(round_), "table": table, "reason": None}


def _no_seat(round_: Round, reason: str) -> dict[str, Any]:
    why = {"code": str(reason), "text": str(Seat.Reason(reason).label)}
    return {"round": describe_round(round_), "table": None, "reason": why}
