"""Each definition as the paper words it, tried on every set of columns and pair of rows."""

from collections import Counter, defaultdict
from itertools import combinations, permutations, product


def subsets(columns, longest):
    return [s for size in range(longest + 1) for s in combinations(columns, size)]


def minimal(sets):
    return [s for s in sets if not any(set(other) < set(s) for other in sets)]


def groups(table, left, right):
    found = defaultdict(Counter)
    for row in table:
        found[tuple(row[at] for at in left)][row[right]] += 1
    return found.values()


def singled_out(table, columns):
    return list(Counter(tuple(row[at] for at in columns) for row in table).values()).count(1)


def keys_and_identifiers(table):
    alone = {s: singled_out(table, s) for s in subsets(range(len(table[0])), 3)}
    keys = minimal([s for s in alone if alone[s] == len(table)])
    return keys, [(s, alone[s]) for s in minimal([s for s in alone if alone[s]])]


def dependencies(table):
    columns = range(len(table[0]))
    for right in columns:
        errors = {
            left: len(table) - sum(max(group.values()) for group in groups(table, left, right))
            for left in subsets([at for at in columns if at != right], 3)
        }
        for left in minimal([left for left in errors if errors[left] == 0]):
            yield "functional", left, right, 0
        for left in minimal([left for left in errors if 20 * errors[left] <= len(table)]):
            if errors[left]:
                yield "approximate", left, right, errors[left] / len(table)
    varied = [at for at in columns if len({row[at] for row in table}) > 1]
    for left, right in permutations(varied, 2):
        pairs = {(row[left], row[right]) for row in table}
        for kind, parameter in (*_ordering(pairs), *_numerical(pairs), *_differential(pairs)):
            yield kind, (left,), right, parameter


def _ordering(pairs):
    pairs = [[-1 if value is None else value for value in pair] for pair in pairs]
    for sign in (1, -1):
        if all(sign * t[1] <= sign * u[1] for t, u in product(pairs, pairs) if t[0] <= u[0]):
            yield "order", sign
            if all(sign * t[1] < sign * u[1] for t, u in product(pairs, pairs) if t[0] < u[0]):
                yield "ordered_functional", sign


def _numerical(pairs):
    most = max(Counter(x for x, _y in pairs).values())
    if 1 < most < len({y for _x, y in pairs}):
        yield "numerical", most


def _differential(pairs):
    xs, ys = ({value for value in side if value is not None} for side in zip(*pairs, strict=True))
    near = 0.05 * (max(xs) - min(xs))
    whole = [pair for pair in pairs if None not in pair]
    gaps = [abs(t[1] - u[1]) for t, u in product(whole, whole) if abs(t[0] - u[0]) <= near]
    has_neighbours = any(abs(a - b) <= near for a, b in combinations(xs, 2))
    if gaps and has_neighbours and len(ys) > 1 and max(gaps) <= 0.25 * (max(ys) - min(ys)):
        yield "differential", max(gaps) / (max(ys) - min(ys))
