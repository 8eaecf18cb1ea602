from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone
from rich.console import Console

from seren import folders
from seren.operating.backups import back_up, kept_folder


class Command(BaseCommand):
    help = "Write the whole database and the secret key to one file. Seren may be running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        kept = "by default in the data folder, where it expires with the events' retention"
        parser.add_argument("file", nargs="?", type=Path, help=f"a new file; {kept}")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        if file is None:
            folders.create(kept_folder())
            file = kept_folder() / f"seren-{timezone.now():%Y%m%d-%H%M%S}.zip"
        if file.exists():
            raise CommandError(f"{file} exists already. Name a new file.")
        try:
            with Console(stderr=True).status("Backing up") as status:
                back_up(file, lambda table: status.update(f"Backing up {table}"))
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(str(file))
