from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from seren.operating.checkup import Verdict, check_up


class Command(BaseCommand):
    help = "Check a running installation before an event, and say what is wrong."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--people", type=int, help="how many to expect; by default, as listed")

    def handle(self, *args: Any, people: int | None, **options: Any) -> None:
        wrong = []
        for subject, verdict, text in check_up(people):
            self.stdout.write(f"{verdict:<8} {subject:<11} {text}")
            if verdict == Verdict.PROBLEM:
                wrong.append(subject)
        if wrong:
            raise CommandError(f"Put right: {', '.join(wrong)}.")
