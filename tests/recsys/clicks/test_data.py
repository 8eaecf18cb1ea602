import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from recsys.clicks.encoding import Campaign, Person, encode
from tests.support.planted_clicks import AREAS, planted_clicks


def test_nobody_is_on_both_sides_or_changes_sides_as_clicks_come_in():
    clicks = planted_clicks(500)
    training, held_out = (set(side.attendees) for side in clicks.split())
    assert not training & held_out
    assert 70 < len(held_out) < 130
    early = clicks[clicks.attendees % 3 == 0]
    assert set(early.split()[1].attendees) == held_out & set(early.attendees)


def test_a_row_does_not_depend_on_anyone_else():
    ada, campaign = Person(1, [0, 3], " Data  Engineer"), Campaign([3, 4], has_image=True)
    alone = encode(AREAS, [replace(ada, role="data engineer")], [campaign], [(0, 0)])
    crowd = [Person(2, range(6), "CEO", True), ada]
    among = encode(AREAS, crowd, [Campaign(range(6)), campaign], [(0, 0), (1, 1)])[1:]
    assert np.array_equal(alone.numbers, among.numbers)
    for name, held in alone.categories.items():
        assert set(held[0]) - {-1} == set(among.categories[name][0]) - {-1}
    assert set(alone.categories["common"][0]) - {-1} == {3}


def test_an_event_without_clicks_can_be_encoded_and_split():
    assert [len(side) for side in encode(AREAS, [], [], []).split()] == [0, 0]


def test_bad_input_names_its_cause():
    clicks = planted_clicks(2)
    with pytest.raises(ValueError, match="outside the tree's 6 topics"):
        encode(AREAS, [Person(1, [6])], [], [])
    with pytest.raises(ValueError, match="not finite"):
        replace(clicks, numbers=clicks.numbers * np.nan)
    with pytest.raises(ValueError, match="“role”"):
        replace(clicks, categories=clicks.categories | {"role": np.full((12, 1), 99)})


def test_encoding_loads_no_torch():
    code = "import sys, recsys.clicks.encoding; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
