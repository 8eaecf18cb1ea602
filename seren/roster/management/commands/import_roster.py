from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from seren.core.formats.files import MAX_BYTES, MAX_ROWS
from seren.core.formats.roster_columns import Columns, guess_columns
from seren.core.formats.rosters import Remark, Roster, read_roster, read_roster_table
from seren.core.formats.tables import Table
from seren.core.import_command import ImportCommand, event_named
from seren.core.models import Event
from seren.roster.importing import import_roster


class Command(ImportCommand):
    help = (
        f"Add the people in a CSV, TSV or XLSX file of up to {MAX_ROWS:,} rows and "
        f"{MAX_BYTES // 2**20} MB to an event. All or nothing, and safe to repeat."
    )
    contents = "people"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=HEADING",
            help=f"correct a guess, or drop it with FIELD=; fields: {', '.join(Columns._fields)}",
        )

    def handle_file(self, data: bytes, options: dict[str, Any]) -> None:
        table = read_roster_table(data)
        roster = read_roster(table, _corrected_columns(table, options["column"]))
        if options["preview"]:
            rows = ((each.name, each.email, each.organisation) for each in roster.people)
            self.print_csv(["name", "email", "organisation"], rows)
            self._report(roster.skipped, roster.altered)
        else:
            self._import(roster, event_named(options["event"]))

    def _import(self, roster: Roster, event: Event) -> None:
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
