from collections import Counter
from datetime import date, timedelta
from itertools import product
from random import Random

import pytest

from seren.core.errors import Refusal
from seren.insights.synthesis import ctgan, drawing, limits
from seren.insights.synthesis.metrics import compare
from seren.insights.synthesis.tables import synthesize

HEADER = ["No.", "First name", "Reach me at", "Role", "Age", "Joined", "Topics", "Comment"]
TOPICS = {"Engineer": ["Rust", "Go", "SQL", "Linux"], "Designer": ["Type", "Colour", "Print", "UX"]}


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(ctgan, "STEPS", 20)
    monkeypatch.setattr(ctgan, "_STEPS_A_REPORT", 10)
    monkeypatch.setattr(drawing, "_CALIBRATION_ROUNDS", 6)


def survey(people=300):
    rng, rows = Random(0), []
    for number in range(people):
        role = rng.choice(list(TOPICS))
        age = rng.randint(20, 35) + 20 * (role == "Designer")
        rows.append(
            [
                str(number),
                rng.choice(["Zed", "Zoe"]),
                f"zed{number}@example.org",
                role,
                "" if rng.random() < 0.1 else str(age),
                (date(2030, 1, 1) + timedelta(rng.randrange(200))).strftime("%d/%m/%Y"),
                "|".join(rng.sample(TOPICS[role], rng.choice([2, 3]))),
                f"Zed liked talk {number}",
            ]
        )
    for row in rows[:3]:
        row[3:5], row[6] = ["Zookeeper", "97"], "Rust|Go|Zebras"
    return rows


@pytest.mark.parametrize("method", ["ctgan", "copula"])
def test_a_survey_comes_out_valid_and_without_anyone_in_it(method):
    heard = []
    table = synthesize(HEADER, survey(), method, 500, 0, heard.append)
    assert table.header == ["Role", "Age", "Joined", "Topics"]
    assert [c.name for c in table.left_out] == ["No.", "First name", "Reach me at", "Comment"]
    assert len(table.rows) == 500
    assert "Z" not in str(table.rows)
    roles, ages, days, topics = zip(*table.rows, strict=True)
    assert set(roles) == set(TOPICS)
    assert 20 < ages.count("") < 90
    assert all(20 <= int(age) <= 55 for age in ages if age)
    assert {date.fromisoformat(day).year for day in days} == {2030}
    assert {len(set(cell.split("|"))) for cell in topics} == {2, 3}
    assert compare(*table.codes)["TV complement"] > 0.93
    assert heard == sorted(heard)
    assert heard[-1] == 1


def test_the_copula_keeps_relations_between_columns():
    table = synthesize(HEADER, survey(), "copula", 1000, 0)
    assert compare(*table.codes)["correlation of correlations"] > 0.9


@pytest.mark.parametrize("method", ["ctgan", "copula"])
def test_the_seed_decides_the_rows(method):
    rows = [row[3:4] for row in survey()]
    first, again, other = (synthesize(["Role"], rows, method, 50, s).rows for s in (1, 1, 2))
    assert first == again != other


def test_copies_of_rare_rows_are_replaced_and_common_rows_are_kept():
    held = {("a", "x"): 40, ("b", "y"): 40, ("a", "y"): 9, ("b", "x"): 10}
    rows = [list(row) for row in Counter(held).elements()]
    table = synthesize(["Left", "Right"], rows, "copula", 400, 0)
    assert set(map(tuple, table.rows)) == set(held) - {("a", "y")}
    assert len(table.rows) == 400
    assert table.copies_dropped > 0


def test_pooling_a_rare_answer_does_not_make_a_rare_row_common():
    held = {("a", "x"): 40, ("b", "y"): 30, ("b", "x"): 9, ("b", "z"): 3}
    rows = [list(row) for row in Counter(held).elements()]
    assert ["b", "x"] not in synthesize(["Left", "Right"], rows, "copula", 400, 0).rows


def test_a_table_that_only_copies_could_imitate_is_refused():
    rows = list(map(list, product("abcd", repeat=3)))
    with pytest.raises(Refusal, match="would copy a real one"):
        synthesize(["One", "Two", "Three"], rows, "copula", 10, 0)


def test_short_rows_end_in_blanks():
    table = synthesize(["Role", "Diet"], [["a", "vegan"], ["a"]] * 20, "copula", 50, 0)
    assert set(map(tuple, table.rows)) == {("a", "vegan"), ("a", "")}


@pytest.mark.parametrize(
    ("header", "rows", "count", "cause"),
    [
        (["a"], [["x"]] * 29, 10, "has 29 rows"),
        (["a"], [["x"]] * (limits.MAX_ROWS + 1), 10, "has 20,001 rows"),
        (["a"] * 101, [["x"]] * 30, 10, "has 101 columns"),
        (["a"], [["x"]] * 30, 0, "Ask for 1 to"),
        (["E-mail"], [["x"]] * 30, 10, "E-mail: It holds names"),
        (["a"], [["|".join(f"x{n}" for n in range(1001))]] * 30, 10, "different answers"),
    ],
)
def test_refusals_name_their_cause(header, rows, count, cause):
    with pytest.raises(Refusal, match=cause):
        synthesize(header, rows, "ctgan", count, 0)
