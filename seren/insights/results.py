"""An event's results. Whatever rests on ratings, ticks or answers goes through `release`.

Figures that overlap, such as a round's mean and the newcomers' mean, are also rounded and come
without exact head counts, so that subtracting one from another does not recover a rating.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from matching.connections import ticks
from matching.history import taken_seats
from matching.models import Rating
from privacy.audit.cells import merge_small
from privacy.release import CROWD, Released, release
from seren.core.models import Event
from seren.insights.lift import describe_arm, lift_between
from seren.insights.models import ClosingAnswer, FinalResults

Figure = dict[str, Any]


class Answer(NamedTuple):
    person: int
    when: datetime
    value: int
    round: int
    table: int
    newcomer: bool
    at_random: bool


def event_results(event: Event) -> dict[str, Any]:
    """Plain JSON. A private figure is {value, people, note}; its value is None while withheld."""
    if final := FinalResults.objects.filter(event=event).first():
        return final.figures
    answers, connections = _answers(event), _connection_counts(event)
    return {
        "attendance": _attendance(event),
        "rounds": _rounds(event, answers),
        "connections": _figure(
            _release(event, "connections", answers, lambda _all: _in_tens(connections.total() // 2))
        ),
        "groups": _groups(event, answers, connections),
        "closing": _closing(event),
        "lift": _lift(event, answers),
    }


def keep_final_results(event: Event) -> None:
    FinalResults.objects.get_or_create(event=event, defaults={"figures": event_results(event)})


def _answers(event: Event) -> list[Answer]:
    ratings = Rating.objects.filter(seat__in=taken_seats(event), value__isnull=False)
    rows = ratings.values_list(
        "seat__attendee",
        "updated_at",
        "value",
        "seat__round__number",
        "seat__table",
        "seat__attendee__newcomer",
        "seat__at_random",
    )
    return list(map(Answer._make, rows))


def _connection_counts(event: Event) -> Counter[int]:
    marks = ticks().filter(rating__seat__round__event=event)
    pairs = set(marks.values_list("rating__seat__attendee", "person"))
    return Counter(person for person, other in pairs if (other, person) in pairs)


def _attendance(event: Event) -> dict[str, int]:
    attendance = event.attendees.aggregate(
        listed=Count("pk"),
        joined=Count("pk", filter=Q(user__isnull=False) | Q(presence__isnull=False)),
        checked_in=Count("presence"),
    )
    seats = event.rounds.exclude(published_at=None).filter(seats__table__isnull=False)
    return attendance | seats.aggregate(seated=Count("seats__attendee", distinct=True))


def _rounds(event: Event, answers: list[Answer]) -> list[dict[str, Any]]:
    # As published, which organisers can see anyway. Absences come from private marks.
    counted = event.rounds.exclude(published_at=None).annotate(
        meetings=Count("seats__table", distinct=True), seated=Count("seats__table")
    )
    by_round = _grouped(answers, lambda answer: answer.round)
    rows = list(counted.order_by("number").values("number", "meetings", "seated"))
    return [
        {**row, "rating": _figure(_release(event, f"round:{n}", by_round[n], _mean_rating))}
        for row in rows
        for n in [row["number"]]
    ]


def _groups(event: Event, answers: list[Answer], connections: Counter[int]) -> Figure:
    def summarise(group: list[Answer]) -> dict[str, float | None]:
        by_person = _grouped(group, lambda answer: answer.person)
        made = [connections[person] for person in by_person]
        return {
            "rating": round(fmean(fmean(a.value for a in own) for own in by_person.values()), 1),
            # A mean of 0.1 among ten newcomers would say that exactly one of them connected.
            "connections": round(fmean(made), 1) if sum(map(bool, made)) >= CROWD else None,
        }

    by_group = _grouped(answers, lambda answer: answer.newcomer)
    newcomers = _release(event, "newcomers", by_group[True], summarise)
    regulars = _release(event, "regulars", by_group[False], summarise)
    return _both(newcomers, regulars, lambda new, old: {"newcomers": new, "regulars": old})


def _lift(event: Event, answers: list[Answer]) -> Figure | None:
    by_arm = _grouped(answers, lambda answer: answer.at_random)
    if not (event.random_share or by_arm[True]):
        return None

    def summarise(arm: list[Answer]) -> dict[str, float]:
        tables = _grouped(arm, lambda answer: (answer.round, answer.table))
        return describe_arm([fmean(a.value for a in table) for table in tables.values()])

    matched = _release(event, "matched", by_arm[False], summarise)
    return _both(matched, _release(event, "at_random", by_arm[True], summarise), lift_between)


def _closing(event: Event) -> Figure:
    answers = ClosingAnswer.objects.filter(attendee__event=event)
    rows = list(answers.values_list("attendee", "updated_at", "answer"))
    released = release(event, "results:closing", rows, _shares)
    if released.people and released.value is None:
        return _withheld(_("Withheld until at least %d people give the same answer.") % CROWD)
    return _figure(released)


def _shares(given: list[str]) -> list[dict[str, Any]] | None:
    """Answers that few gave are merged. If nearly all agree, only a floor for their share shows."""
    counts = {kind: given.count(kind) for kind in ClosingAnswer.Answer.values}
    groups = merge_small(counts)
    if len(groups) > 1:
        return [
            _share(answers, round(100 * people / len(given)), people) for answers, people in groups
        ]
    commonest = max(counts, key=counts.__getitem__)
    if counts[commonest] < CROWD:
        return None
    floor = 5 * (20 * (len(given) - CROWD + 1) // len(given))
    return [_share([commonest], floor, counts[commonest]) | {"at_least": True}]


def _share(answers: Iterable[str], share: int, people: int) -> dict[str, Any]:
    return {"answers": list(answers), "share": share, "people": people, "at_least": False}


def _release(
    event: Event, key: str, answers: list[Answer], summarise: Callable[[list[Answer]], Any]
) -> Released:
    return release(event, f"results:{key}", [(a.person, a.when, a) for a in answers], summarise)


def _figure(released: Released) -> Figure:
    return {"value": released.value, "people": released.people, "note": released.note}


def _withheld(note: str) -> Figure:
    return _figure(Released(None, 0, note))


def _both(first: Released, second: Released, combine: Callable[[Any, Any], Any]) -> Figure:
    """One half of a split, beside the whole, would give away the other."""
    if first.value is None or second.value is None:
        return _withheld(_("Withheld until at least %d people on each side have rated.") % CROWD)
    people = min(first.people, second.people)
    return _figure(Released(combine(first.value, second.value), people, first.note))


def _mean_rating(answers: list[Answer]) -> float:
    return round(fmean(answer.value for answer in answers), 1)


def _in_tens(connections: int) -> dict[str, int]:
    """An exact small count would let a few people work out whether two others had connected."""
    low = connections // CROWD * CROWD
    return {"at_least": low, "at_most": low + CROWD - 1}


def _grouped(answers: Iterable[Answer], key: Callable[[Answer], Any]) -> dict[Any, list[Answer]]:
    groups = defaultdict(list)
    for answer in answers:
        groups[key(answer)].append(answer)
    return groups
