from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest

from matching import bridges, rounds
from matching.models import PairPreference
from matching.preferences import separate
from tests.support.factories import draft_round, make_attendees, make_event, tables_of

pytestmark = pytest.mark.django_db
CLAIM = SimpleNamespace(commit=nullcontext)


def drafted(event, format_):
    round_ = draft_round(event, format=format_, table_size=2)
    tables = {tuple(sorted(table)) for table in tables_of(round_).values()}
    rounds.discard(round_)
    return tables, round_.bridged


def test_bridges_count_in_their_own_format_alone_and_never_against_a_block():
    event = make_event()
    people = make_attendees(event, 8)
    usual = drafted(event, "similar")
    (a, b), (c, d), (e, f), (g, h) = sorted(usual[0])
    wanted = {tuple(sorted(pair)) for pair in [(a, c), (b, d), (e, g), (f, h)]}
    bridges.replace_bridges(event, np.array(list(wanted)), CLAIM)
    assert drafted(event, "similar") == usual
    assert drafted(event, "bridges") == (wanted, True)

    separate(*(p for p in people if p.pk in (a, c)), PairPreference.Kind.BLOCK)
    assert (a, c) not in drafted(event, "bridges")[0]


def test_new_bridges_replace_the_old_in_steps_and_skip_the_erased(monkeypatch):
    monkeypatch.setattr(bridges, "PEOPLE_A_STEP", 2)
    event = make_event()
    people = make_attendees(event, 4)
    a, b, c, d = (person.pk for person in people)
    separate(people[0], people[1], PairPreference.Kind.BLOCK)
    bridges.replace_bridges(event, np.array([[a, b], [c, d]]), CLAIM)
    bridges.replace_bridges(event, np.array([[b, c], [c, d], [a, d + 100]]), CLAIM)
    stored = set(event.pair_preferences.values_list("owner", "other", "kind"))
    assert stored == {(a, b, "block"), (b, c, "bridge"), (c, d, "bridge")}
