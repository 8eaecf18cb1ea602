from argparse import ArgumentParser
from datetime import tzinfo
from typing import Any

from django.core.management.base import CommandError

from recsys.talks.importing import import_programme
from seren.core.formats.files import MAX_BYTES
from seren.core.formats.programme_entries import MAX_TALKS, zone_named
from seren.core.formats.programmes import Programme, ZoneNeeded, read_programme
from seren.core.import_command import ImportCommand, event_named
from seren.core.models import Event


class Command(ImportCommand):
    help = (
        "Add and update an event's talks from pretalx, frab, Sessionize, iCalendar, CSV or XLSX: "
        f"up to {MAX_TALKS:,} talks and {MAX_BYTES // 2**20} MB. All or nothing; safe to repeat."
    )
    contents = "talks"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--timezone",
            metavar="ZONE",
            help="such as Europe/London: for times that have no zone, and for the preview",
        )
        parser.add_argument(
            "--delete-gone", action="store_true", help="delete talks that the file no longer has"
        )

    def handle_file(self, data: bytes, options: dict[str, Any]) -> None:
        zone = _zone(options["timezone"]) if options["timezone"] else None
        event = event_named(options["event"]) if options["event"] else None
        try:
            programme = read_programme(data, zone or (event.zone if event else None))
        except ZoneNeeded as error:
            raise CommandError(f"{error} Give one, as in --timezone Europe/London.") from error
        for title, line, reason in programme.remarks:
            name = f"“{title}”" if title else "An entry"
            self.stderr.write(f"{name}{f' on line {line}' if line else ''}: {reason}", str)
        if event and not options["preview"]:
            self._import(event, programme, options["delete_gone"])
        else:
            self._preview(programme, zone)

    def _preview(self, programme: Programme, zone: tzinfo | None) -> None:
        rows = []
        for talk in programme.talks:
            start = talk.starts_at and talk.starts_at.astimezone(zone or talk.zone).isoformat()
            rows.append([talk.title, start])
        self.print_csv(["title", "start"], rows)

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
