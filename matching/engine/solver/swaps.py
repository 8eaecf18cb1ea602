"""The one move of the searches: two people trade places, or one takes an empty chair."""

from matching.engine.problem import NO_SEAT
from matching.engine.solver.block import FORBIDDEN, NOBODY, ONLY_NEWCOMERS, Block, Seats
from matching.engine.solver.kernel import Bits, kernel, pick


@kernel
def pick_chair(block: Block, seats: Seats, home: int, table: int, bits: Bits) -> int:
    """Someone at a table; or NOBODY, where a move from `home` would only trade the two sizes."""
    count = seats.counts[table]
    spare = seats.counts[home] == count + 1 and count < block.limits[table]
    return seats.members[table, pick(bits, 2, count + spare)]


@kernel
def penalty_change(block: Block, seats: Seats, table: int, leaving: int, joining: int) -> int:
    """What one table's penalty gains; about FORBIDDEN or more if a hard rule would break."""
    change = 0
    regulars = 0
    languages = block.languages[leaving if joining == NOBODY else joining]
    for chair in range(seats.counts[table]):
        other = seats.members[table, chair]
        if other != leaving:
            regulars += not block.newcomers[other]
            languages &= block.languages[other]
            if joining != NOBODY:
                change += block.penalties[joining, other]
            if leaving != NOBODY:
                change -= block.penalties[leaving, other]
    if joining != NOBODY and (
        not languages
        or not block.free[joining]
        or (block.needs_step_free[joining] and not block.step_free[table])
    ):
        return FORBIDDEN
    if regulars == 0:
        change += ONLY_NEWCOMERS * (joining == NOBODY or block.newcomers[joining])
        change -= ONLY_NEWCOMERS * (leaving == NOBODY or block.newcomers[leaving])
    return change


@kernel
def swap(seats: Seats, person: int, other: int, table: int) -> None:
    """Send `person` to `table`, and `other` from there to the chair that this frees."""
    home = seats.plan[person]
    _replace(seats, home, person, other)
    if table != NO_SEAT:
        _replace(seats, table, other, person)
    seats.plan[person] = table


@kernel
def _replace(seats: Seats, table: int, leaving: int, joining: int) -> None:
    chair = 0
    while seats.members[table, chair] != leaving:
        chair += 1
    if joining == NOBODY:
        seats.counts[table] -= 1
        seats.members[table, chair] = seats.members[table, seats.counts[table]]
        seats.members[table, seats.counts[table]] = NOBODY
    else:
        seats.counts[table] += leaving == NOBODY
        seats.members[table, chair] = joining
        seats.plan[joining] = table
