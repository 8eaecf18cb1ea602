"""Whatever people do, in any order, the seats stay lawful and nobody is forgotten."""

from contextlib import suppress
from itertools import combinations

from django.db import transaction
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)

from matching import rounds
from matching.models import Format, PairPreference, Presence, Rating, Round, Seat
from matching.preferences import blocks, separate
from matching.presence import ready_ids, set_presence
from matching.ratings import rate
from matching.reseating import live_round
from matching.trouble import move_discreetly, report_empty_table
from seren.core.errors import Refusal
from seren.core.events.access import members
from seren.core.jobs.running import run_pending
from seren.core.models import Attendee, Job
from seren.people.erasure import erase
from seren.people.recovery import merge
from seren.people.removal import remove
from tests.support.factories import (
    make_attendee,
    make_event,
    make_organiser,
    make_tables,
    table_mates,
    tables_of,
)

anyone = st.integers(0, 30)
profiles = st.tuples(
    st.sampled_from([["en"], ["en"], ["en", "fr"], ["fr"]]),
    st.sampled_from([False, False, False, True]),
    st.sampled_from([0, 0, 1, 3]),
)


class AnyEvent(RuleBasedStateMachine):
    @initialize(
        chairs=st.sampled_from([(), (2, 3, 4), (4, 4, 4, 4)]),
        people=st.lists(profiles, min_size=5, max_size=10),
        format_=st.sampled_from(Format.values),
        size=st.integers(2, 4),
    )
    def open_event(self, chairs, people, format_, size):
        self.event, self.organiser = make_event(languages=["en", "fr"]), make_organiser()
        self.round_settings = {"format": format_, "table_size": size, "walking_minutes": 0}
        self.checked = set()
        for profile in people:
            self.join(profile)
        tables = make_tables(self.event, *chairs, step_free=[1])
        for table, host in zip(tables[:2], members(self.event), strict=False):
            table.host = host
            table.save()
        for step in (self.start, self.work, self.publish):
            step()

    def person(self, number):
        people = list(members(self.event).order_by("pk"))
        return people[number % len(people)] if people else make_attendee(self.event)

    def seat(self, number):
        live = live_round(self.event.pk)
        seats = list(live.seats.exclude(table=None).order_by("attendee")) if live else []
        return seats[number % len(seats)] if seats else None

    @rule(profile=profiles)
    def join(self, profile):
        languages, step_free, mentees = profile
        person = make_attendee(
            self.event, here=False, languages=languages, needs_step_free=step_free
        )
        Attendee.objects.filter(pk=person.pk).update(mentor_capacity=mentees)
        set_presence(person, Presence.State.HERE)

    @rule(who=anyone, state=st.sampled_from(["here", "away", "skipping", "paused"]))
    def change_presence(self, who, state):
        with suppress(Refusal):
            set_presence(self.person(who), state)

    @rule(who=anyone, whom=anyone)
    def block(self, who, whom):
        with suppress(Refusal):
            separate(self.person(who), self.person(whom), PairPreference.Kind.BLOCK)

    @rule(who=anyone, nobody_came=st.booleans())
    def ask_to_move(self, who, nobody_came):
        if not (seat := self.seat(who)):
            return
        with suppress(Refusal):
            if nobody_came:
                report_empty_table(seat.attendee, seat)
            elif mates := table_mates(seat.attendee, seat.round):
                separate(seat.attendee, mates[0], PairPreference.Kind.BLOCK)
                move_discreetly(seat.attendee, seat)

    @rule(who=anyone, act=st.sampled_from([erase, remove]))
    def go_for_good(self, who, act):
        act(self.person(who))

    @rule(who=anyone, whom=anyone)
    def merge(self, who, whom):
        with suppress(Refusal):
            merge(self.person(who), self.person(whom), self.organiser)

    @rule(who=anyone, value=st.integers(1, 5))
    def rate(self, who, value):
        if seat := self.seat(who):
            mates = [mate.pk for mate in table_mates(seat.attendee, seat.round)]
            rate(seat.attendee, seat, value, keep_in_touch=mates[:1])

    @rule()
    def start(self):
        with suppress(Refusal):
            rounds.start_round(self.event, seed=1, **self.round_settings)

    @rule()
    def publish(self):
        if draft := rounds.unpublished_round(self.event):
            with suppress(Refusal):
                rounds.publish(draft)
            self.check_on_publishing()

    @rule()
    def close(self):
        if live := live_round(self.event.pk):
            rounds.close(live)

    @rule()
    def work(self):
        self.event.jobs.filter(task__endswith="retrain").delete()  # Slow, and moves nobody.
        run_pending()
        assert not self.event.jobs.filter(state=Job.State.FAILED)
        assert not self.event.rounds.filter(state__in=[Round.State.SEATING, Round.State.PUBLISHING])
        assert not Seat.objects.filter(reason=Seat.Reason.MOVING)
        assert not Rating.objects.filter(seat__table=None)
        self.check_on_publishing()
        if live := live_round(self.event.pk):
            assert all(len(table) > 1 for table in tables_of(live).values())
            told = live.seats.exclude(table=None, reason="").values_list("attendee", flat=True)
            assert ready_ids(self.event) <= set(told)

    def check_on_publishing(self):
        live = live_round(self.event.pk)
        if live is None or live.pk in self.checked:
            return
        self.checked.add(live.pk)
        blocked = {frozenset(pair) for pair in blocks(self.event.pk).values_list("owner", "other")}
        listed = {table.number: table for table in self.event.tables.all()}
        for number, ids in tables_of(live).items():
            people = members(self.event).filter(pk__in=ids)
            assert len(people) == len(ids) > 1
            assert not blocked & set(map(frozenset, combinations(ids, 2)))
            assert set.intersection(*(set(person.languages) for person in people))
            if listed:
                assert len(people) <= listed[number].seats
                assert listed[number].step_free or not any(p.needs_step_free for p in people)

    def teardown(self):
        if hasattr(self, "event"):
            self.work()
        transaction.savepoint_rollback(self.start_of_run)

    def __init__(self):
        super().__init__()
        self.start_of_run = transaction.savepoint()


def test_any_event_keeps_the_rules_and_forgets_nobody(db):
    quick = settings(
        max_examples=15,
        stateful_step_count=25,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(AnyEvent, settings=quick)
