from matching.models.feedback import Mark, PairPreference, Rating
from matching.models.push import PushSubscription
from matching.models.rounds import Format, Presence, Round, Seat, Sitting
from matching.models.venue import Room, Table

__all__ = [
    "Format",
    "Mark",
    "PairPreference",
    "Presence",
    "PushSubscription",
    "Rating",
    "Room",
    "Round",
    "Seat",
    "Sitting",
    "Table",
]
