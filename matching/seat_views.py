"""What a phone is told about its seat. Live updates and polls carry the same shape."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from matching.models import Round, Seat, Table
from matching.opener import opener
from matching.preferences import blocked_by, blocks
from seren.core.events.cards import CARD_COLUMNS, public_card
from seren.core.events.topics import topic_names
from seren.core.live.feed import News
from seren.core.models import Attendee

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
    if seat.table is None:
        return _no_seat(seat.round, seat.reason)
    return describe_tables([(seat.round, seat.table)], viewer)[0]


def describe_tables(places: Sequence[tuple[Round, int]], viewer: Attendee) -> list[dict[str, Any]]:
    """The viewer's seats at these (round, table) pairs, in as few queries as one would take."""
    if not places:
        return []
    where = Q(*(Q(round=round_, table=table) for round_, table in places), _connector=Q.OR)
    cards = _cards(Seat.objects.filter(where), viewer.event_id, by="round")
    rooms = _rooms(places[0][0], {table for _round, table in places})
    hidden = blocked_by(viewer)
    return [_seat(round_, table, rooms, cards[round_.pk], hidden) for round_, table in places]


def seat_news(
    round_: Round, tables: Collection[int] | None = None, unseated: Collection[int] = ()
) -> Iterator[News]:
    """News for everyone in the round, or only for these tables and these unseated attendees."""
    hides: dict[int, set[int]] = defaultdict(set)
    for owner, other in blocks(round_.event_id).values_list("owner", "other"):
        hides[owner].add(other)
    rooms = _rooms(round_, tables)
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
    cards = _cards(seats, round_.event_id, by="table")
    for table in cards.keys() - set(cards if tables is None else tables):
        del cards[table]
    return cards


def _cards(seats: QuerySet[Seat], event_id: int, by: str) -> dict[int, list[Card]]:
    columns = [f"attendee__{column}" for column in CARD_COLUMNS]
    names = topic_names(event_id)
    cards: dict[int, list[Card]] = defaultdict(list)
    for group, *values in seats.order_by(by, "attendee__name").values_list(by, *columns):
        cards[group].append(public_card(dict(zip(CARD_COLUMNS, values, strict=True)), names))
    return cards


def _among(column: str, tables: Collection[int] | None) -> Q:
    return Q() if tables is None or len(tables) > _MANY_TABLES else Q(**{f"{column}__in": tables})


def _rooms(round_: Round, tables: Collection[int] | None) -> dict[int, tuple[str, str]]:
    listed = Table.objects.filter(_among("number", tables), event=round_.event_id)
    rows = listed.values_list("number", "room__name", "room__directions")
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
