"""What `seren coordinate` and `seren federate` have in common."""

import os
import signal
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from seren import folders
from seren.core.errors import Refusal
from seren.core.formats.files import FormatError
from seren.federation.extra import require_installed
from seren.federation.terms import CLICKS, COLUMNS


class FederationCommand(BaseCommand):
    """`run` imports whatever needs Flower, so that --help works without it."""

    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--model", choices=list(COLUMNS), default=CLICKS, help="default: %(default)s"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            require_installed()
            folders.create(settings.DATA_DIR)
            # torch makes this folder as it loads, and otherwise among the temporary files.
            os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(settings.DATA_DIR / "torch"))
            self.run(options)
        except (Refusal, FormatError) as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}.") from error
        except KeyboardInterrupt:
            self.say("Stopped.")
            sys.exit(128 + signal.SIGINT)

    def run(self, options: dict[str, Any]) -> None:
        raise NotImplementedError

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
