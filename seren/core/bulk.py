"""Inserting a hall's worth of rows, without the model objects that slow `bulk_create` down."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from django.db import connection
from django.db.models import Field, Model

_MOST_PARAMETERS = 30_000  # SQLite allows 32,766, and PostgreSQL more.


def insert_columns(model: type[Model], columns: Mapping[str, Sequence[Any]], **shared: Any) -> None:
    """Insert one row for each position in `columns`, whose values must suit the driver as they are.

    Every other field takes its value in `shared`, or else its default.
    """
    fields = {f.name: f for f in model._meta.concrete_fields if f is not model._meta.auto_field}
    given = [fields.pop(name) for name in columns]
    others = list(fields.values())
    same = [f.get_db_prep_save(shared.get(f.name, f.get_default()), connection) for f in others]
    rows = ((*row, *same) for row in zip(*columns.values(), strict=True))
    insert_rows(model, given + others, rows)


def insert_rows(model: type[Model], fields: Sequence[Field], rows: Iterable[Sequence[Any]]) -> None:
    quote = connection.ops.quote_name
    names = ", ".join(quote(field.column) for field in fields)
    head = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES "
    one_row, remaining = f"({', '.join(['%s'] * len(fields))})", iter(rows)
    with connection.cursor() as cursor:
        while batch := list(islice(remaining, _MOST_PARAMETERS // len(fields))):
            cursor.execute(head + ", ".join([one_row] * len(batch)), list(chain(*batch)))
