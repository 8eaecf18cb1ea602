import csv
import io
import sys
from argparse import ArgumentParser
from datetime import tzinfo
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from recsys.talks.importing import import_programme
from seren.core.errors import Refusal
from seren.core.formats.files import MAX_BYTES, FormatError
from seren.core.formats.programme_entries import MAX_TALKS, zone_named
from seren.core.formats.programmes import Programme, ZoneNeeded, read_programme
from seren.core.models import Event


class Command(BaseCommand):
    help = (
        "Add and update an event's talks from pretalx, frab, Sessionize, iCalendar, CSV or XLSX: "
        f"up to {MAX_TALKS:,} talks and {MAX_BYTES // 2**20} MB. All or nothing; safe to repeat."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--event", metavar="SLUG", help="the event's link name")
        parser.add_argument(
            "--preview", action="store_true", help="store nothing, and print the talks as CSV"
        )
        parser.add_argument(
            "--timezone",
            metavar="ZONE",
            help="such as Europe/London: for times that have no zone, and for the preview",
        )
        parser.add_argument(
            "--delete-gone", action="store_true", help="delete talks that the file no longer has"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["preview"] and not options["event"]:
            raise CommandError("Give --event SLUG to import, or --preview to only look.")
        zone = _zone(options["timezone"]) if options["timezone"] else None
        event = _event(options["event"]) if options["event"] else None
        try:
            with options["file"].open("rb") as file:
                data = file.read(MAX_BYTES + 1)
            programme = read_programme(data, zone or (event.zone if event else None))
            for title, line, reason in programme.remarks:
                name = f"“{title}”" if title else "An entry"
                self.stderr.write(f"{name}{f' on line {line}' if line else ''}: {reason}", str)
            if event and not options["preview"]:
                self._import(event, programme, options["delete_gone"])
            else:
                self._preview(programme, zone)
        except ZoneNeeded as error:
            raise CommandError(f"{error} Give one, as in --timezone Europe/London.") from error
        except (OSError, FormatError, Refusal) as error:
            raise CommandError(error) from error

    def _preview(self, programme: Programme, zone: tzinfo | None) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        # Titles as they would be stored, for a program to read: hence not `write_csv`.
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(["title", "start"])
        for talk in programme.talks:
            start = talk.starts_at and talk.starts_at.astimezone(zone or talk.zone).isoformat()
            writer.writerow([talk.title, start])

    def _import(self, event: Event, programme: Programme, delete_gone: bool) -> None:
        self.stderr.write(f"Importing {len(programme.talks):,} talks…", str)
        plan = import_programme(event, programme, delete_gone=delete_gone)
        fate = "deleted" if delete_gone else "kept (--delete-gone deletes it)"
        for talk in plan.gone:
            self.stderr.write(f"“{talk.title}”: No longer in the file, and {fate}.", str)
        self.stdout.write(plan.summary)


def _zone(name: str) -> tzinfo:
    if zone := zone_named(name):
        return zone
    raise CommandError(f"“{name}” is not a time zone. Give a name such as Europe/London.")


def _event(slug: str) -> Event:
    if event := Event.objects.filter(slug=slug).first():
        return event
    raise CommandError(f"No event has the link name “{slug}”.")
