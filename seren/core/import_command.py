"""What the commands that import a file into an event have in common."""

import csv
import io
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from seren.core.errors import Refusal
from seren.core.formats.files import MAX_BYTES, FormatError
from seren.core.models import Event


class ImportCommand(BaseCommand):
    requires_system_checks = []
    contents: str
    """What the file lists, such as "people"."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--event", metavar="SLUG", help="the event's link name")
        preview = f"store nothing, and print the {self.contents} as CSV"
        parser.add_argument("--preview", action="store_true", help=preview)

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["preview"] and not options["event"]:
            raise CommandError("Give --event SLUG to import, or --preview to only look.")
        try:
            with options["file"].open("rb") as file:
                data = file.read(MAX_BYTES + 1)
            self.handle_file(data, options)
        except (OSError, FormatError, Refusal) as error:
            raise CommandError(error) from error

    def handle_file(self, data: bytes, options: dict[str, Any]) -> None:
        raise NotImplementedError

    def print_csv(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Not the spreadsheet-safe writer: these are values as stored, for a program to read."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        csv.writer(self.stdout, lineterminator="\n").writerows([header, *rows])


def event_named(slug: str) -> Event:
    if event := Event.objects.filter(slug=slug).first():
        return event
    raise CommandError(f"No event has the link name “{slug}”.")
