import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from rich.console import Console

from seren import folders
from seren.operating.backups import BackupError, restore


class Command(BaseCommand):
    help = "Restore a backup into a new data folder or an empty database, of either kind."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with Console(stderr=True).status("Restoring") as status:
                key = restore(file, lambda table: status.update(f"Restoring {table}"))
        except BackupError as error:
            raise CommandError(str(error)) from None
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        key_file = settings.DATA_DIR / folders.SECRET_KEY_FILE
        key_file.touch(mode=0o600)
        key_file.write_text(key)
        self.stdout.write("Restored. Start it with `seren run`.")
        if os.environ.get("SEREN_SECRET_KEY", key) != key:
            self.stderr.write(f"First set SEREN_SECRET_KEY to the backup's key, in {key_file}.")
