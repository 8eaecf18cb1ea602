"""Drafting tables under the rules, from the database and back."""

from collections import Counter
from itertools import combinations

import pytest

from matching import drafts
from matching.engine.violations import Kind
from matching.models import PairPreference, Round, Seat
from matching.preferences import separate
from seren.core.errors import Conflict
from seren.core.models import Attendee
from seren.people.state import current_state
from tests.support.factories import (
    draft_round,
    make_attendee,
    make_attendees,
    make_event,
    make_tables,
    run_round,
    seat_of,
    table_mates,
    tables_of,
)

pytestmark = pytest.mark.django_db


def sizes(round_):
    return sorted(map(len, tables_of(round_).values()))


def pairs(round_):
    return {pair for table in tables_of(round_).values() for pair in combinations(sorted(table), 2)}


def unseated(round_):
    return dict(round_.seats.filter(table=None).values_list("attendee", "reason"))


def test_seven_in_pairs_make_a_trio_whose_three_pairs_have_met():
    event = make_event()
    make_attendees(event, 7)
    first = run_round(event, table_size=2)
    assert sizes(first) == [2, 2, 3]

    second = draft_round(event, table_size=2)
    assert not pairs(first) & pairs(second)
    trio = max(tables_of(first).values(), key=len)
    second.seats.filter(attendee__in=trio).update(table=4)
    repeats = [c.attendees for c in drafts.caveats(second) if c.table == 4]
    assert sorted(map(tuple, repeats)) == list(combinations(sorted(trio), 2))


@pytest.mark.parametrize(
    ("people", "expected"),
    [(0, []), (1, []), (2, [2]), (4, [4]), (5, [2, 3]), (10, [3, 3, 4]), (11, [2, 3, 3, 3])],
)
def test_any_head_count_leaves_no_table_of_one(people, expected):
    event = make_event()
    make_attendees(event, people)
    round_ = run_round(event, table_size=3)
    assert round_.state == Round.State.PUBLISHED
    assert sizes(round_) in (expected, [3, 4, 4] if people == 11 else expected)


def test_whoever_has_no_seat_is_told_why():
    event = make_event()
    alone = make_attendee(event)
    run_round(event, table_size=3)
    seat = current_state(alone)["seat"]
    assert (seat["table"], seat["reason"]["code"]) == (None, "nobody_else")


def test_nine_people_on_eight_chairs_each_sit_out_once():
    event = make_event()
    people = make_attendees(event, 9)
    make_tables(event, 2, 2, 2, 2)
    sat_out = Counter(
        pk for n in range(9) for pk in unseated(run_round(event, table_size=2, seed=n))
    )
    assert sat_out == {person.pk: 1 for person in people}


def test_the_fourth_round_of_four_in_pairs_reports_two_repeats():
    event = make_event()
    make_attendees(event, 4)
    for _ in range(3):
        assert drafts.caveats(run_round(event, table_size=2)) == []
    assert [c.kind for c in drafts.caveats(draft_round(event, table_size=2))] == [Kind.REPEAT] * 2


def test_someone_blocked_by_everyone_waits_and_no_blocker_is_named():
    event = make_event()
    shunned, *others = make_attendees(event, 6)
    for other in others:
        separate(other, shunned, PairPreference.Kind.BLOCK)
    round_ = run_round(event, table_size=3)
    assert sizes(round_) == [2, 3]
    assert unseated(round_) == {shunned.pk: Seat.Reason.OTHER_RULES}


def test_colleagues_are_kept_apart_however_they_spell_it_and_blanks_are_not_colleagues():
    event = make_event()
    colleagues = [make_attendee(event, organisation=name) for name in ("Acme", "ACME ", "Acme Ltd")]
    make_attendees(event, 3)
    round_ = draft_round(event, table_size=2)
    assert len({seat_of(person, round_).table for person in colleagues}) == 3
    assert drafts.caveats(round_) == []

    blanks = make_event()
    make_attendees(blanks, 2)
    assert drafts.caveats(draft_round(blanks, table_size=2)) == []


def test_keeping_one_person_from_two_others_lets_those_two_meet():
    event = make_event()
    a, b, c, d = make_attendees(event, 4)
    separate(a, b, PairPreference.Kind.KEEP_APART)
    separate(a, c, PairPreference.Kind.KEEP_APART)
    assert pairs(run_round(event, table_size=2)) == {(a.pk, d.pk), (b.pk, c.pk)}


def test_only_those_present_are_seated():
    event = make_event()
    Attendee.objects.bulk_create(Attendee(event=event, name=f"Away {n}") for n in range(60))
    present = make_attendees(event, 40)
    round_ = run_round(event)
    assert set(round_.seats.values_list("attendee", flat=True)) == {p.pk for p in present}
    assert sizes(round_) == [4] * 10


def test_people_with_no_shared_language_are_not_paired():
    event = make_event()
    french, english = make_attendee(event, languages=["fr"]), make_attendee(event)
    reason = Seat.Reason.NO_SHARED_LANGUAGE
    assert unseated(run_round(event, table_size=2)) == {french.pk: reason, english.pk: reason}


def test_step_free_needs_get_step_free_tables():
    event = make_event()
    make_tables(event, 3, 3, 3, step_free=[3])
    in_need = make_attendees(event, 2, needs_step_free=True)
    make_attendees(event, 7)
    round_ = run_round(event, table_size=3)
    assert {seat_of(person, round_).table for person in in_need} == {3}


def test_mentees_who_wait_go_first_next_time():
    event = make_event()
    mentors = make_attendees(event, 2)
    Attendee.objects.filter(pk__in=[m.pk for m in mentors]).update(mentor_capacity=2)
    make_attendees(event, 7)
    first = run_round(event, format="mentors")
    assert [len(table_mates(mentor, first)) for mentor in mentors] == [2, 2]
    assert len(unseated(first)) == 3
    assert not unseated(first).keys() & unseated(run_round(event, format="mentors")).keys()


def test_hosts_stay_at_their_tables_while_the_guests_change():
    event = make_event()
    tables, hosts = make_tables(event, 3, 3, 3, 3), make_attendees(event, 3)
    for table, host in zip(tables[1:], hosts, strict=True):
        table.host = host
        table.save()
    make_attendees(event, 6)
    for _ in range(2):
        round_ = run_round(event, format="hosted", table_size=3)
        assert [seat_of(host, round_).table for host in hosts] == [2, 3, 4]
        assert (sizes(round_), drafts.caveats(round_)) == ([3, 3, 3], [])


@pytest.mark.parametrize("format_", ["mentors", "hosted"])
def test_a_format_without_its_leaders_is_refused(format_):
    event = make_event()
    make_attendees(event, 4)
    with pytest.raises(Conflict, match="checked in"):
        draft_round(event, format=format_)


@pytest.mark.parametrize(("format_", "alike"), [("similar", True), ("mixed", False)])
def test_pins_bring_people_together_unless_the_format_is_mixed(format_, alike):
    event = make_event()
    topics = list(event.topics.all())
    for topic in (topics[0], topics[-1]):
        make_attendees(event, 4, pins=[topic.pk])
    round_ = run_round(event, table_size=2, format=format_)
    pins = dict(event.attendees.values_list("pk", "pins"))
    assert [pins[a] == pins[b] for a, b in pairs(round_)] == [alike] * 4


def test_stating_the_number_of_rounds_avoids_every_repeat_in_a_small_room():
    event = make_event(planned_rounds=7)
    make_attendees(event, 15)
    met = [pair for n in range(7) for pair in pairs(run_round(event, table_size=3, seed=n))]
    assert len(set(met)) == len(met) == 105


def test_a_share_of_whole_tables_is_seated_at_random():
    event = make_event(random_share=25)
    make_attendees(event, 80)
    round_ = run_round(event)
    flags = set(round_.seats.values_list("table", "at_random"))
    assert len(flags) == 20
    assert 1 <= sum(at_random for _table, at_random in flags) <= 10


def test_the_posters_algorithm_is_selectable():
    event = make_event()
    make_attendees(event, 9)
    assert sizes(run_round(event, table_size=3, method="paper")) == [3, 3, 3]


def test_tables_are_numbered_from_one_even_when_someone_cannot_be_seated():
    event = make_event()
    make_attendee(event, languages=["fr"])
    make_attendees(event, 16)
    assert sorted(tables_of(draft_round(event))) == [1, 2, 3, 4]
