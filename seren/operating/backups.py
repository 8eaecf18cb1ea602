"""Backups that restore into either database, and into any later release.

A backup is a zip file: `manifest.json`, and for each table one file of JSON lines, whose first line
names the columns. The manifest lists the migrations that the rows fit. Restoring builds that very
schema, fills it, and then migrates it forwards like any other database.
"""

import base64
import io
import json
import os
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import BinaryField, Model
from django.utils import timezone

from seren.core.bulk import insert_rows
from seren.core.models import Event, User

FORMAT = 1
MANIFEST = "manifest.json"
Report = Callable[[str], object]


class BackupError(Exception):
    pass


def back_up(path: Path, report: Report) -> None:
    """One consistent moment of a running installation. The file appears whole or not at all."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".backup-") as draft:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            _write_snapshot(archive, report)
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path)


def restore(path: Path, report: Report) -> str:
    """Fill an unused database, and return the secret key that its rows depend on."""
    tables = connection.introspection.table_names()
    if any(model._meta.db_table in tables and model.objects.exists() for model in (User, Event)):
        raise BackupError("This database is in use. Restore into a new data folder or database.")
    manifest = read_manifest(path)
    executor = MigrationExecutor(connection)
    applied = [tuple(key) for key in manifest["migrations"]]
    if manifest["format"] > FORMAT or not set(applied) <= executor.loader.graph.nodes.keys():
        raise BackupError("This backup is from a newer Seren. Upgrade, then restore it.")
    with zipfile.ZipFile(path) as archive:
        if damaged := archive.testzip():
            raise BackupError(f"The backup is damaged, in {damaged}.")
        executor.migrate(_newest(executor, applied))
        models = _models(executor, applied)
        with transaction.atomic(), connection.cursor() as cursor:
            names = [model._meta.db_table for model in models]
            connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))
            for model in models:
                report(model._meta.db_table)
                _read_table(archive, model)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
    call_command("migrate", verbosity=0, skip_checks=True)
    return str(manifest["secret_key"])


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            return dict(json.loads(archive.read(MANIFEST)))
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise BackupError(f"{path} is not a whole Seren backup.") from None


def kept_folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def expire_kept_backups() -> None:
    """Delete each kept backup with people of an event that has since been erased or deleted."""
    for path in kept_folder().glob("seren-*.zip"):
        with suppress(BackupError):  # A damaged file must not shield the others.
            events = read_manifest(path)["events"]
            if Event.objects.filter(pk__in=events, erased_at=None).count() < len(events):
                path.unlink()


def _write_snapshot(archive: zipfile.ZipFile, report: Report) -> None:
    executor = MigrationExecutor(connection)
    applied = sorted(executor.loader.applied_migrations)
    with _snapshot():
        for model in _models(executor, applied):
            report(model._meta.db_table)
            _write_table(archive, model)
        with_people = Event.objects.filter(attendees__isnull=False).distinct()
        manifest = {
            "format": FORMAT,
            "made_at": timezone.now().isoformat(),
            "migrations": applied,
            "events": list(with_people.values_list("pk", flat=True)),
            "secret_key": settings.SECRET_KEY,
        }
    archive.writestr(MANIFEST, json.dumps(manifest))


@contextmanager
def _snapshot() -> Iterator[None]:
    """A read-only transaction. Django's own would take SQLite's write lock, and stall the event."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _models(executor: MigrationExecutor, applied: list[Any]) -> list[type[Model]]:
    """The models as those migrations left them, which may not be as the code has them now."""
    apps = executor.loader.project_state(applied).apps
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if not model._meta.proxy]


def _newest(executor: MigrationExecutor, applied: list[Any]) -> list[Any]:
    graph = executor.loader.graph
    return [
        key
        for key in applied
        if not any(
            later.key[0] == key[0] and later.key in applied
            for later in graph.node_map[key].children
        )
    ]


def _write_table(archive: zipfile.ZipFile, model: type[Model]) -> None:
    columns = [field.attname for field in model._meta.concrete_fields]
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    entry = archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True)
    with io.TextIOWrapper(entry, "ascii") as file:
        print(encode(columns), file=file)
        for row in model._default_manager.order_by().values_list(*columns).iterator():
            print(encode(row), file=file)


def _as_text(value: Any) -> str:
    # Not Django's encoder, which drops the microseconds by which releases tell old from new.
    is_binary = isinstance(value, bytes | memoryview)
    return base64.b64encode(value).decode() if is_binary else str(value.isoformat())


def _read_table(archive: zipfile.ZipFile, model: type[Model]) -> None:
    with archive.open(f"{model._meta.db_table}.jsonl") as file:
        by_name = {field.attname: field for field in model._meta.concrete_fields}
        fields = [by_name[column] for column in json.loads(next(file))]
        database = connections[DEFAULT_DB_ALIAS]  # The connection itself, not its slower proxy.

        def prepared(line: bytes) -> list[Any]:
            return [
                field.get_db_prep_save(
                    field.to_python(value) if isinstance(field, BinaryField) else value, database
                )
                for field, value in zip(fields, json.loads(line), strict=True)
            ]

        insert_rows(model, fields, map(prepared, file))
