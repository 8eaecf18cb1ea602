"""Rounds while people come, go and fall out."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from matching import drafts, rounds
from matching.hall import current_seats
from matching.history import taken_seats
from matching.models import PairPreference, Presence, Round
from matching.preferences import separate
from matching.presence import describe_presence, ready_ids, set_presence
from matching.trouble import move_discreetly, report_empty_table
from seren.core.errors import Conflict
from seren.core.jobs.running import run_pending
from seren.core.models import Job, Update
from tests.support.factories import (
    draft_round,
    make_attendee,
    make_attendees,
    make_event,
    make_tables,
    publish_round,
    run_round,
    seat_of,
    table_mates,
    tables_of,
)

pytestmark = pytest.mark.django_db
State = Presence.State


@pytest.fixture
def event():
    return make_event()


def last_seat_news(attendee):
    updates = Update.objects.filter(kind="seat").order_by("-number")
    return next(u.payload for u in updates if attendee.pk in u.recipients)


def moved(before, round_):
    after = current_seats(round_)
    return {pk for pk in before.keys() | after.keys() if before.get(pk) != after.get(pk)}


def test_starting_twice_makes_one_round(event):
    make_attendees(event, 4)
    assert rounds.start_round(event) == rounds.start_round(event)
    assert (event.rounds.count(), Job.objects.count()) == (1, 1)


def test_nobody_hears_of_a_draft_until_it_is_published_once(event):
    people = make_attendees(event, 4)
    round_ = draft_round(event)
    assert not Update.objects.filter(kind="seat")
    publish_round(round_)
    publish_round(round_)
    [update] = Update.objects.filter(kind="seat")
    assert sorted(update.recipients) == [person.pk for person in people]


def test_a_discarded_draft_gives_up_its_number_and_its_pairs(event):
    make_attendees(event, 2)
    rounds.discard(draft_round(event))
    again = draft_round(event)
    assert (again.number, drafts.caveats(again)) == (1, [])


def test_a_block_after_the_draft_is_honoured_and_leaves_no_trace_on_it(event):
    a, *_ = make_attendees(event, 6)
    round_ = draft_round(event, table_size=3)
    b = table_mates(a, round_)[0]
    separate(a, b, PairPreference.Kind.BLOCK)
    assert drafts.caveats(round_) == []
    assert publish_round(round_).state == Round.State.PUBLISHED
    assert None is not seat_of(a, round_).table != seat_of(b, round_).table is not None


def test_leaving_after_the_draft_strands_nobody(event):
    leaver, *_ = make_attendees(event, 4)
    round_ = draft_round(event, table_size=2)
    set_presence(leaver, State.AWAY)
    assert list(map(len, tables_of(publish_round(round_)).values())) == [3]


def test_when_one_of_a_pair_drops_out_the_other_is_told_and_reseated(event):
    make_tables(event, 3, 3)
    leaver, *_ = make_attendees(event, 4)
    round_ = run_round(event, table_size=2)
    [stranded], before = table_mates(leaver, round_), current_seats(round_)
    set_presence(leaver, State.AWAY)
    run_pending()
    assert moved(before, round_) == {leaver.pk, stranded.pk}
    assert len(last_seat_news(stranded)["table"]["people"]) == 3
    assert not taken_seats(event).filter(attendee=leaver)


def test_leaving_as_the_round_ends_keeps_the_meeting(event):
    leaver, _other = make_attendees(event, 2)
    round_ = run_round(event)
    with time_machine.travel(round_.ends_at - timedelta(minutes=1)):
        set_presence(leaver, State.AWAY)
    assert taken_seats(event).count() == 2


def test_a_latecomer_gets_the_spare_chair_and_nobody_else_moves(event):
    make_tables(event, 4, 5, 4)
    make_attendees(event, 12)
    round_ = run_round(event)
    before, late = current_seats(round_), make_attendee(event)
    run_pending()
    assert moved(before, round_) == {late.pk}
    assert last_seat_news(late)["table"]["number"] == 2


def test_someone_who_arrives_after_the_draft_is_seated_on_publishing(event):
    make_attendees(event, 4)
    round_ = draft_round(event)
    late = make_attendee(event)
    assert seat_of(late, publish_round(round_)).table is not None


def test_skipping_lasts_one_round_and_a_check_in_one_sitting(event):
    skipper, *_ = make_attendees(event, 5)
    set_presence(skipper, State.SKIPPING)
    skipped = run_round(event, table_size=2)
    make_attendee(event)
    run_pending()
    assert seat_of(skipper, skipped).reason == "skipped"
    assert seat_of(skipper, run_round(event, table_size=2)).table is not None

    with time_machine.travel(timezone.now() + timedelta(days=1)):
        assert ready_ids(event) == set()
        set_presence(skipper, State.HERE)
        assert ready_ids(event) == {skipper.pk}


def test_a_pause_lasts_until_it_is_ended(event):
    pauser, *_ = make_attendees(event, 5)
    set_presence(pauser, State.PAUSED)
    for _ in range(2):
        round_ = run_round(event)
        assert pauser.pk not in current_seats(round_)
    set_presence(pauser, State.HERE)
    run_pending()
    assert pauser.pk in current_seats(round_)


def test_ending_the_sitting_checks_everyone_out(event):
    person, _other = make_attendees(event, 2)
    round_ = run_round(event)
    rounds.end_sitting(event)
    round_.refresh_from_db()
    assert (round_.state, describe_presence(person)["state"]) == ("closed", "away")


def test_nobody_came_moves_one_person_and_asks_the_others(event):
    waiting, *_ = make_attendees(event, 6)
    round_ = run_round(event, table_size=2, walking_minutes=0)
    [missing], before = table_mates(waiting, round_), current_seats(round_)
    report_empty_table(waiting, seat_of(waiting, round_))
    run_pending()
    assert moved(before, round_) == {waiting.pk, missing.pk}
    assert len(table_mates(waiting, round_)) == 2
    assert describe_presence(missing)["state"] == "asked"
    with pytest.raises(Conflict, match="once"):
        report_empty_table(waiting, seat_of(waiting, round_))


def test_blocking_a_table_mate_moves_the_blocker_only_when_they_ask(event):
    blocker, *_ = make_attendees(event, 9)
    round_ = run_round(event, table_size=3)
    blocked, before = table_mates(blocker, round_)[0], current_seats(round_)
    separate(blocker, blocked, PairPreference.Kind.BLOCK)
    late = make_attendee(event)
    run_pending()
    assert moved(before, round_) == {late.pk}

    before = current_seats(round_)
    move_discreetly(blocker, seat_of(blocker, round_))
    run_pending()
    assert moved(before, round_) == {blocker.pk}
    assert table_mates(blocker, round_)


def test_swapping_by_hand_tells_both_tables(event):
    make_attendees(event, 4)
    round_ = run_round(event, table_size=2)
    a, b = (event.attendees.get(pk=min(table)) for table in tables_of(round_).values())
    before = current_seats(round_)
    drafts.swap(round_, a, b)
    assert moved(before, round_) == {a.pk, b.pk}
    assert last_seat_news(a)["table"]["number"] == before[b.pk]


def test_a_move_that_breaks_a_hard_rule_changes_nothing(event):
    mover, *_ = make_attendees(event, 4)
    round_ = draft_round(event, table_size=2)
    before = current_seats(round_)
    [other_table] = set(before.values()) - {before[mover.pk]}
    with pytest.raises(Conflict, match="alone"):
        drafts.move(round_, mover, other_table)
    assert current_seats(round_) == before


def test_check_ins_do_not_lapse_while_the_organiser_reads_the_draft(event):
    make_attendees(event, 4)
    first = run_round(event)
    with time_machine.travel(first.ends_at + timedelta(minutes=44)) as clock:
        second = draft_round(event)
        clock.shift(timedelta(minutes=2))
        assert len(current_seats(publish_round(second))) == 4


def test_a_draft_whose_people_have_all_gone_is_not_published(event):
    make_attendees(event, 4)
    round_ = draft_round(event)
    tomorrow = timezone.now() + timedelta(days=1)
    with time_machine.travel(tomorrow), pytest.raises(Conflict, match="checked in"):
        rounds.publish(round_)


def test_a_latecomers_check_in_ends_with_everyone_elses(event):
    make_attendees(event, 4)
    round_ = run_round(event)
    make_attendee(event)
    with time_machine.travel(round_.ends_at + timedelta(hours=1)):
        assert ready_ids(event) == set()
