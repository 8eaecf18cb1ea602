import pytest

from matching.engine.problem import Problem
from matching.engine.violations import Kind, Reason, Violation, violations, why_unseated


def five(**rules):
    return Problem(people=5, **{"table_size": 2, "capacities": [3, 3], **rules})


@pytest.mark.parametrize(
    ("rules", "expected", "hard"),
    [
        ({"forbidden": [(1, 0), (0, 1), (0, 2)]}, (Kind.FORBIDDEN, 0, (0, 1)), True),
        ({"languages": [1, 0, 3, 6, 5]}, (Kind.NO_SHARED_LANGUAGE, 1, (2, 3, 4)), True),
        ({"capacities": [2, 2]}, (Kind.OVER_CAPACITY, 1, (2, 3, 4)), True),
        (
            {"needs_step_free": [1, 0, 1, 0, 0], "step_free": [1, 0]},
            (Kind.NOT_STEP_FREE, 1, (2,)),
            True,
        ),
        ({"fixed": [0, 1, -1, -1, -1]}, (Kind.FIXED_SEAT, 0, (1,)), True),
        ({"met": [(2, 4), (4, 2), (0, 4)]}, (Kind.REPEAT, 1, (2, 4)), False),
        ({"organisations": [-1, -1, 7, 3, 7]}, (Kind.SAME_ORGANISATION, 1, (2, 4)), False),
        ({"newcomers": [1, 1, 1, 1, 0]}, (Kind.ONLY_NEWCOMERS, 0, (0, 1)), False),
    ],
)
def test_each_broken_rule_is_reported_once(rules, expected, hard):
    [found] = violations(five(**rules), [0, 0, 1, 1, 1])

    assert (found, found.hard) == (Violation(*expected), hard)


def test_sitting_alone_breaks_a_rule_but_waiting_does_not():
    problem = five(forbidden=[(3, 4)], fixed=[-1, -1, -1, -1, 0])

    assert violations(problem, [0, 0, 1, -1, -1]) == [Violation(Kind.ALONE, 1, (2,))]


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"capacities": [2, 2]}, Reason.NO_CHAIR),
        ({"languages": [1, 1, 1, 1, 2]}, Reason.NO_SHARED_LANGUAGE),
        ({"languages": [3, 1, 1, 1, 2]}, Reason.NO_SHARED_LANGUAGE),
        ({"needs_step_free": [0, 0, 0, 0, 1], "step_free": [0, 0]}, Reason.NO_STEP_FREE_SEAT),
        ({"capacities": [2, 2, 2], "fixed": [-1, -1, -1, -1, 2]}, Reason.NOBODY_ELSE),
        ({"forbidden": [(0, 4), (2, 4)]}, Reason.OTHER_RULES),
    ],
)
def test_the_reason_for_having_no_seat(rules, reason):
    assert why_unseated(five(**rules), [0, 0, 1, 1, -1]) == {4: reason}
