import csv
import io
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from seren.core.errors import Refusal
from seren.core.formats.files import MAX_BYTES, MAX_ROWS, FormatError
from seren.core.formats.roster_columns import Columns, guess_columns
from seren.core.formats.rosters import Remark, Roster, read_roster, read_roster_table
from seren.core.formats.tables import Table
from seren.core.models import Event
from seren.roster.importing import import_roster


class Command(BaseCommand):
    help = (
        f"Add the people in a CSV, TSV or XLSX file of up to {MAX_ROWS:,} rows and "
        f"{MAX_BYTES // 2**20} MB to an event. All or nothing, and safe to repeat."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--event", metavar="SLUG", help="the event's link name")
        parser.add_argument(
            "--preview", action="store_true", help="store nothing, and print the people as CSV"
        )
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=HEADING",
            help=f"correct a guess, or drop it with FIELD=; fields: {', '.join(Columns._fields)}",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["preview"] and not options["event"]:
            raise CommandError("Give --event SLUG to import, or --preview to only look.")
        try:
            with options["file"].open("rb") as file:
                table = read_roster_table(file.read(MAX_BYTES + 1))
            roster = read_roster(table, _corrected_columns(table, options["column"]))
            if options["preview"]:
                self._preview(roster)
            else:
                self._import(roster, options["event"])
        except (OSError, FormatError, Refusal) as error:
            raise CommandError(error) from error

    def _preview(self, roster: Roster) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        # Not the spreadsheet-safe writer: these are the values as stored, for a program to read.
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(["name", "email", "organisation"])
        writer.writerows((each.name, each.email, each.organisation) for each in roster.people)
        self._report(roster.skipped, roster.altered)

    def _import(self, roster: Roster, slug: str) -> None:
        event = Event.objects.filter(slug=slug).first()
        if event is None:
            raise CommandError(f"No event has the link name “{slug}”.")
        self.stderr.write(f"Importing {len(roster.people):,} people…", str)
        plan = import_roster(event, roster)
        self._report(plan.skipped, plan.altered)
        self.stdout.write(plan.summary)

    def _report(self, skipped: list[Remark], altered: list[Remark]) -> None:
        for verdict, remarks in (("Skipped line", skipped), ("Line", altered)):
            for line, name, reason in remarks:
                self.stderr.write(f"{verdict} {line}{name and f' ({name})'}: {reason}", str)


def _corrected_columns(table: Table, corrections: list[str]) -> Columns:
    columns = guess_columns(table)
    for field, _equals, heading in (each.partition("=") for each in corrections):
        if field not in Columns._fields:
            raise CommandError(f"“{field}” is not one of {', '.join(Columns._fields)}.")
        position = table.column(heading) if heading else None
        if heading and position is None:
            raise CommandError(f"Line {table.header.line} has no heading “{heading}”.")
        columns = columns._replace(**{field: position})
    return columns
