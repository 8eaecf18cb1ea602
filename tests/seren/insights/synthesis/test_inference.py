from datetime import date, timedelta
from random import Random

import pytest

from seren.insights.synthesis.columns import OTHER, Category, Choices, Number
from seren.insights.synthesis.inference import (
    AMBIGUOUS_DATES,
    IDENTIFIER,
    SERIAL,
    TOO_EMPTY,
    TOO_VARIED,
    LeftOut,
    infer_column,
)

DAYS = [date(2030, 1, 1) + timedelta(3 * n) for n in range(60)]


def round_trip(cells, modes=1):
    column = infer_column("Answer", cells, modes)
    return column.decode(column.encode(cells))


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("Surname", ["Smith", "Jones"] * 20, IDENTIFIER),
        ("userId", ["7", "8"] * 20, IDENTIFIER),
        ("e_mail", ["none"] * 40, IDENTIFIER),
        ("Manager", ["boss@example.org"] * 40, IDENTIFIER),
        ("Call", [f"+44 20 7946 {n:04}" for n in range(40)], IDENTIFIER),
        ("Call", ["2079460001", "2079460002"] * 20, IDENTIFIER),
        ("Row", [str(n) for n in range(40)], SERIAL),
        ("Code", [str(100_000 + 7919 * n) for n in range(40)], SERIAL),
        ("Remarks", [f"Loved talk {n}" for n in range(40)], TOO_VARIED),
        ("Remarks", [f"Talk {n} | room {n}" for n in range(40)], TOO_VARIED),
        ("Diet", ["vegan"] * 9 + [""] * 40, TOO_EMPTY),
        ("Day", [f"{1 + n % 12}/{1 + n % 5}/2030" for n in range(40)], AMBIGUOUS_DATES),
    ],
)
def test_what_is_left_out_and_why(name, cells, reason):
    assert infer_column(name, cells, 1) == LeftOut(name, reason)


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("May we e-mail you?", ("No", "Yes")),
        ("Ticket name", ("Early", "Late")),
        ("Stars", ("1", "5")),
        ("Day", ("2030-01-01", "2030-01-02")),
    ],
)
def test_what_only_looks_personal_is_kept(name, answers):
    assert infer_column(name, list(answers) * 20, 1) == Category(name, answers)


def test_rare_answers_are_pooled_only_if_together_they_are_a_crowd():
    common = ["Tea"] * 8 + ["TEA"] * 4 + ["Coffee"] * 11
    assert infer_column("Drink", common + ["Mate"] * 9, 1).categories == ("Tea", "Coffee")
    pooled = infer_column("Drink", common + ["Mate"] * 9 + ["Kvass"], 1)
    assert pooled.categories == ("Tea", "Coffee", OTHER)


def test_a_list_counts_people_and_not_mentions():
    cells = ["a|b"] * 15 + [" B | a "] * 5 + [""] * 10 + ["a|" + "secret|" * 20]
    assert infer_column("Topics", cells, 1) == Choices("Topics", ("a", "b"), (0, 2))


def test_a_list_of_rare_answers_keeps_its_length():
    cells = [f"x{n}|a|y{n}" for n in range(10)] + [f"z{n}" for n in range(10)]
    assert round_trip(cells) == ["a|(other)|(other 2)"] * 10 + ["(other)"] * 10


@pytest.mark.parametrize("pattern", ["%d.%m.%Y", "%m/%d/%y", "%d %b %Y", "%B %d, %Y", "%FT09:30Z"])
def test_dates_give_the_same_however_they_are_spelled(pattern):
    clean = round_trip([day.isoformat() for day in DAYS])
    assert round_trip([day.strftime(pattern) for day in DAYS]) == clean
    assert clean[20] == DAYS[20].isoformat()


def test_numbers_give_the_same_however_they_are_spelled():
    values = [980 + 1.25 * n for n in range(60)]
    clean = round_trip([str(value) for value in values])
    assert clean[20] == "1005.00"
    assert round_trip([f"{value:,}" for value in values]) == clean
    assert round_trip([str(value).replace(".", ",") for value in values]) == clean
    assert round_trip([f"€{value}" for value in values]) == [f"€{cell}" for cell in clean]


@pytest.mark.parametrize("seed", range(3))
def test_modes_are_found_and_encoding_loses_only_the_extremes(seed):
    rng = Random(seed)
    values = [round(rng.gauss(rng.choice([0, 100]), 3), 1) + 0.0 for _ in range(200)]
    cells = [*map(str, values), *["?"] * 10]
    column = infer_column("Score", cells, 10)
    assert isinstance(column, Number)
    assert {round(mode.mean, -2) for mode in column.modes} == {0, 100}
    assert max(mode.deviation for mode in column.modes) < 5
    low, high = sorted(values)[9], sorted(values)[-10]
    clipped = [str(min(max(value, low), high)) for value in values]
    assert column.decode(column.encode(cells)) == clipped + ["?"] * 10
