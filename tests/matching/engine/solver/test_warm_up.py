import subprocess
import sys

SCRIPT = """
from matching.engine.solver import annealing, cycles, plan_ahead, repair, schedules, untangling
from matching.engine.solver import warm_up
from tests.matching.engine.solver.test_any_room import odd_room

kernels = annealing._search, cycles._fill_gains, schedules._search, untangling._search
warm_up()
print([len(kernel.signatures) for kernel in kernels])
for seed in range(30):
    plan_ahead(odd_room(seed))
    repair(odd_room(seed))
print([len(kernel.signatures) for kernel in kernels])
"""


def test_nothing_is_left_to_compile_after_warming_up():
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)

    assert output.splitlines() == ["[1, 1, 1, 1]"] * 2
