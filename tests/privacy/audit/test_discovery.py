from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from privacy.audit import audit, safe_schema
from privacy.audit.findings import Kind
from tests.privacy.audit import brute_force

RECIPES = {
    "constant": lambda rng, row: 7,
    "few": lambda rng, row: rng.randrange(3),
    "many": lambda rng, row: rng.randrange(60),
    "skewed": lambda rng, row: rng.randrange(3) if rng.random() < 0.2 else 0,
    "sum": lambda rng, row: sum(filter(None, row[-3:])) % 4,
    "noisy sum": lambda rng, row: sum(filter(None, row[-2:])) % 3 + (rng.random() < 0.05),
    "coarser": lambda rng, row: (row[-1] or 0) // 7,
    "reversed": lambda rng, row: 1000 - (row[-1] or 0),
    "close": lambda rng, row: (row[-1] or 0) + rng.randrange(4),
    "gappy": lambda rng, row: None if rng.random() < 0.2 else row[-1],
}


def generated(recipes, rows, seed):
    rng = Random(seed)
    table = [[rng.randrange(50)] for _ in range(rows)]
    for recipe in recipes:
        for row in table:
            row.append(RECIPES[recipe](rng, row))
    return [row[1:] for row in table]


def audited(table):
    header = [f"c{at}" for at in range(len(table[0]))]
    return audit(header, [["?" if cell is None else str(cell) for cell in row] for row in table])


def assert_as_brute_force(table):
    found = audited(table)
    assert sorted(found.dependencies) == sorted(brute_force.dependencies(table))
    assert (found.keys, found.identifiers) == brute_force.keys_and_identifiers(table)
    assert found.unique_rows == brute_force.singled_out(table, range(len(table[0])))
    return found


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(list(RECIPES)), min_size=1, max_size=6),
    st.sampled_from([40, 80, 20, 5, 2, 1]),
    st.integers(0, 1000),
)
def test_discovery_agrees_with_brute_force(recipes, rows, seed):
    assert_as_brute_force(generated(recipes, rows, seed))


def test_every_kind_is_found_and_the_safe_schema_keeps_only_names_and_rules():
    recipes = ["many", "reversed", "close", "coarser", "few", "noisy sum", "constant"]
    found = assert_as_brute_force(generated(recipes, 80, 0))
    assert {each.kind for each in found.dependencies} == set(Kind)
    schema = safe_schema(found)
    assert schema.keys() == {"columns", "dependencies"}
    assert {each["kind"] for each in schema["dependencies"]} == set(Kind) - {"differential"}
    assert all(each.keys() == {"kind", "left", "right"} for each in schema["dependencies"])
    assert not any(each["right"] == "c6" for each in schema["dependencies"])


def test_values_that_share_a_low_byte_are_told_apart():
    found = audited([[row % 256, row] for row in range(512)])
    assert [each for each in found.dependencies if each.kind == "functional"] == [
        ("functional", (1,), 0, 0)
    ]
