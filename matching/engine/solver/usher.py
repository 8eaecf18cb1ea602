"""Find seats for those who have none, disturbing as few others as possible."""

import heapq
from collections import deque
from collections.abc import Iterator

import numpy as np

from matching.engine.problem import NO_SEAT, Array
from matching.engine.solver.room import Move, Room

# How many people may be asked to move over in the search for one seat.
SEARCH_WIDTH = 48


class Usher:
    def __init__(self, room: Room, rank: Array, may_unseat: bool) -> None:
        """People are served from the highest rank, and may be let take the seat of a lower one."""
        self.room = room
        self.rank = np.where(room.is_fixed, np.inf, rank)
        self.may_unseat = may_unseat
        problem = room.problem
        # People of one kind can stand in for each other, blocks aside.
        kinds = 2 * np.unique(problem.languages, return_inverse=True)[1] + problem.needs_step_free
        self.kinds = np.where(room.is_fixed, -1 - np.arange(problem.people), kinds)

    def seat_everyone(self) -> None:
        """Seat all who can be seated, and leave nobody alone at a table."""
        room = self.room
        self.seat_waiting()
        while (room.counts == 1).any():
            for table in np.flatnonzero(room.counts == 1):
                if room.counts[table] == 1:
                    person = room.members[table][0]
                    room.apply([(person, NO_SEAT)])
                    room.apply(self._find_seat(person))
            self.seat_waiting()

    def seat_waiting(self) -> None:
        """Serve the queue again and again, since each new table may have room for more."""
        while self._serve_queue():
            pass

    def _serve_queue(self) -> bool:
        room = self.room
        queue = [(-self.rank[p], p) for p in np.flatnonzero(room.plan == NO_SEAT).tolist()]
        heapq.heapify(queue)
        hopeless = set()
        served = False
        while queue:
            _, person = heapq.heappop(queue)
            if room.plan[person] != NO_SEAT or self.kinds[person] in hopeless:
                continue
            moves = self._find_seat(person)
            room.apply(moves)
            if moves:
                served = True
                last, table = moves[-1]
                if table == NO_SEAT:
                    heapq.heappush(queue, (-self.rank[last], last))
            elif not room.apart[person]:
                hopeless.add(self.kinds[person])
        return served

    def _find_seat(self, person: int) -> list[Move]:
        """The shortest chain in which each takes the next one's chair and the last finds a new one.

        Failing that, a chain whose last person ranks lower and goes without; or else no moves.
        """
        room = self.room
        has_room = bool(((room.counts < room.limits) & (room.limits > 1)).any())
        lowest = self.rank[person] if self.may_unseat else -np.inf
        if not has_room and not (self.rank[room.plan != NO_SEAT] < lowest).any():
            return []
        chains: deque[tuple[int, list[Move]]] = deque([(person, [])])
        asked = {person}
        fallback: list[Move] = []
        while chains:
            standing, chain = chains.popleft()
            undo = room.apply([*chain, (standing, NO_SEAT)])
            ending = self._free_chair(standing)
            if not ending and len(asked) < SEARCH_WIDTH:
                for other in self._replaceable(standing, asked):
                    chains.append((other, [*chain, (standing, int(room.plan[other]))]))
            room.apply(undo)
            if ending:
                return chain + ending
            if self.rank[standing] < lowest:
                lowest, fallback = self.rank[standing], [*chain, (standing, NO_SEAT)]
        return fallback

    def _replaceable(self, person: int, asked: set[int]) -> Iterator[int]:
        """A few people of each kind whose chair this person could take; they join `asked`."""
        room, problem = self.room, self.room.problem
        others = np.flatnonzero((room.plan != NO_SEAT) & ~room.is_fixed)
        others = others[room.allowed(person)[room.plan[others]]]
        # The chair is of use only if all the others at its table speak one of the languages.
        foreign = (problem.languages & problem.languages[person]) == 0
        at_table = np.bincount(room.plan[foreign] + 1, minlength=len(room.counts) + 1)[1:]
        others = others[at_table[room.plan[others]] == foreign[others]]
        others = others[np.lexsort((~problem.movable[others], self.rank[others]))]
        kinds = self.kinds[others]
        for kind in np.unique(kinds):
            able = (
                other
                for other in others[kinds == kind][: 4 * SEARCH_WIDTH].tolist()
                if other not in asked and room.can_replace(person, other)
            )
            for _, other in zip(range(6), able, strict=False):
                asked.add(other)
                yield other

    def _free_chair(self, person: int) -> list[Move]:
        """A chair at the emptiest table in use, or at a new table with a companion."""
        room, wish = self.room, self.room.problem.table_size
        tables = np.flatnonzero(room.joinable(person))
        waiting = room.plan == NO_SEAT
        if not len(tables):
            can_be_spared = np.append(room.counts > 2, False)[room.plan]
            return self._new_table(person, waiting) or self._new_table(person, can_be_spared)
        table = int(tables[room.counts[tables].argmin()])
        if room.counts[table] >= wish:
            return self._new_table(person, waiting, wish - 2) or [(person, table)]
        return [(person, table)]

    def _new_table(self, person: int, among: Array, enough: int = 1) -> list[Move]:
        """Open a table with one companion, provided that there are enough to choose from."""
        room, problem = self.room, self.room.problem
        empty = room.allowed(person) & (room.counts == 0) & (room.limits > 1)
        for step_free in (problem.needs_step_free[person], not problem.needs_step_free[person]):
            tables = np.flatnonzero(empty & (problem.step_free == step_free))
            if not len(tables):
                continue
            table = int(tables[room.limits[tables].argmax()])
            if problem.start[person] in tables:
                table = int(problem.start[person])
            able = np.flatnonzero(among & room.companions([person], table))
            if len(able) >= max(enough, 1):
                crowding = np.where(room.plan[able] == NO_SEAT, 0, room.counts[room.plan[able]])
                companion = able[np.lexsort((problem.movable[able], self.rank[able], crowding))[-1]]
                return [(person, table), (int(companion), table)]
        return []
