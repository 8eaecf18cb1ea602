"""Inserting a hall's worth of rows, without the model objects that slow `bulk_create` down."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import Field, Model

_MOST_PARAMETERS = 30_000  # SQLite allows 32,766, and PostgreSQL more.


def insert_columns(model: type[Model], columns: Mapping[str, Sequence[Any]], **shared: Any) -> None:
    """Insert one row for each position in `columns`, whose values must suit the driver as they are.

    Every other field takes its value in `shared`, or else its default.
    """
    fields: list[Field] = [
        f for f in model._meta.concrete_fields if f is not model._meta.auto_field
    ]
    given = [field for name in columns for field in fields if field.name == name]
    others = [field for field in fields if field not in given]
    same = [f.get_db_prep_save(shared.get(f.name, f.get_default()), connection) for f in others]
    quote = connection.ops.quote_name
    names = ", ".join(quote(field.column) for field in given + others)
    head = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES "
    one_row = f"({', '.join(['%s'] * len(fields))})"

    rows, step = list(zip(*columns.values(), strict=True)), _MOST_PARAMETERS // len(fields)
    with connection.cursor() as cursor:
        for start in range(0, len(rows), step):
            batch = rows[start : start + step]
            values = [value for row in batch for value in (*row, *same)]
            cursor.execute(head + ", ".join([one_row] * len(batch)), values)
