"""Queries that the ORM turns into SQL once, for the paths that a whole hall takes at once.

Building and compiling a queryset costs about five times as much as running a simple one. This
leans on how Django's iterables use their compiler; tests/seren/core/test_prepared.py holds it to
the ORM's own answers.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, QuerySet

Row = TypeVar("Row")


class _Slot(Expression):
    """Stands for a value in the queryset, and then among the parameters of its SQL."""

    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class _Slots(Expression):
    """Stands for a list of values."""

    def __init__(self, *slots: _Slot) -> None:
        super().__init__()
        self.slots = slots

    def __iter__(self) -> Iterator[_Slot]:
        return iter(self.slots)

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return f"({', '.join(['%s'] * len(self.slots))})", list(self.slots)


class Prepared(Generic[Row]):
    """Decorates a function that returns a queryset. Calling it returns the rows.

    The function sees stand-ins, so it may only hand them to filters, and must not read the clock.
    Arguments are ids, text and times, or short lists or sets of them. An empty one finds nothing.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build

    def __call__(self, *arguments: Any) -> list[Row]:
        shape: list[int | None] = []
        values: list[Any] = []
        for argument in arguments:
            is_many = isinstance(argument, list | set)
            if is_many and not argument:
                return []
            given = _padded(argument) if is_many else [argument]
            shape.append(len(given) if is_many else None)
            values += given
        # A compiler belongs to one connection, and so to one thread.
        connection = connections[DEFAULT_DB_ALIAS]
        compiled = vars(connection).setdefault("prepared_queries", {})
        key = (self, *shape)
        if key not in compiled:
            compiled[key] = self._compile(shape)
        rows: list[Row] = compiled[key](_adapted(connection, values))
        return rows

    def first(self, *arguments: Any) -> Row | None:
        return next(iter(self(*arguments)), None)

    def _compile(self, shape: list[int | None]) -> Callable[[list[Any]], list[Row]]:
        """`shape` has the length of each list among the arguments, and None for a single value."""
        slots = map(_Slot, range(sum(length or 1 for length in shape)))
        queryset: Any = self._build(
            *(_Slots(*islice(slots, n)) if n else next(slots) for n in shape)
        )
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.get_converters = lambda _columns: converters
        queryset.query.get_compiler = lambda *_args, **_options: compiler

        def run(values: list[Any]) -> list[Row]:
            given = [values[each.index] if type(each) is _Slot else each for each in parameters]
            compiler.as_sql = lambda: (sql, given)
            return list(queryset._iterable_class(queryset))

        return run


def execute(sql: str, *values: Any) -> int:
    """Run a statement that both databases understand, and count the rows that it changed."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(sql, _adapted(connection, values))
        return cursor.rowcount


def _padded(values: Collection[Any]) -> list[Any]:
    """Repeat the last up to a power of two, so that few lengths need compiling."""
    given = list(values)
    return given + given[-1:] * (2 ** (len(given) - 1).bit_length() - len(given))


def _adapted(connection: Any, values: Sequence[Any]) -> list[Any]:
    adapt = connection.ops.adapt_datetimefield_value
    return [adapt(value) if isinstance(value, datetime) else value for value in values]
