import subprocess
import sys

import numpy as np
import pytest

from matching.engine.problem import NO_SEAT, Problem


def test_what_is_left_out_asks_for_nothing():
    problem = Problem(people=2, table_size=2, capacities=[9], met=[])

    assert problem.met.shape == (0, 2)
    assert problem.fixed.tolist() == [NO_SEAT, NO_SEAT]
    assert problem.step_free.tolist() == [True]
    assert problem.limits.tolist() == [3]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"forbidden": [(0, 2)]}, "forbidden holds a value outside 0..1"),
        ({"fixed": [0, 1]}, "fixed holds a value outside -1..0"),
        ({"newcomers": [True]}, "newcomers has the shape"),
        ({"left": [[np.nan], [0]], "right": [[0], [0]]}, "left holds a value that is not a finite"),
        ({"left": [[1], [0]], "right": [[0, 1], [0, 1]]}, "right has the shape"),
    ],
)
def test_bad_fields_are_named(fields, message):
    with pytest.raises(ValueError, match=message):
        Problem(people=2, table_size=2, capacities=[2], **fields)


def test_checking_a_plan_loads_no_heavy_library():
    code = "import sys, matching.engine.violations; print({'numba', 'sklearn'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
