import os
from argparse import ArgumentParser
from codecs import BOM_UTF8
from dataclasses import fields
from pathlib import Path
from statistics import fmean
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.template.defaultfilters import pluralize
from rich.console import Console
from rich.progress import Progress

from matching.models import Round
from privacy.device.reports import to_hundredths
from privacy.device.topic_line import MAX_PICKS
from seren.core.errors import Refusal
from seren.core.formats.safe_csv import write_csv
from seren.rehearsal.population import PEOPLE_FILE, TOPICS_FILE, read_population
from seren.rehearsal.rehearsal import Outcome, Rehearsal, Script

RANGES = {"rounds": (1, 100), "group_size": (2, 10), "pinned": (0, MAX_PICKS)}


class Command(BaseCommand):
    help = "Run an event with simulated attendees, in a scratch data folder."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--population", type=Path, required=True, help="folder with topics.csv and people.csv")
        add("--out", type=Path, required=True, help="CSV to write: round, table, person")
        add("--epsilon", type=float, default=Script.epsilon, help="ε of each report (default 4)")
        add("--rounds", type=int, default=Script.rounds, help="default 6")
        add("--group-size", type=int, default=Script.group_size, help="people a table (default 4)")
        add("--pinned", type=int, default=Script.pinned, help="topics that each person pins")
        add("--method", choices=Round.Method.values, default=Script.method)
        add("--world", choices=["similar", "mentoring"], default=Script.world)
        add("--seed", type=int, default=Script.seed)

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.IS_SCRATCH:
            raise CommandError("Start this with `seren rehearse` or `python manage.py rehearse`.")
        for name, (least, most) in RANGES.items():
            if not least <= options[name] <= most:
                raise CommandError(f"--{name.replace('_', '-')} must be from {least} to {most}.")
        out: Path = options["out"]
        check_destination(out, options["population"])
        script = Script(**{field.name: options[field.name] for field in fields(Script)})
        try:
            to_hundredths(script.epsilon)
            population = read_population(options["population"])
            rehearsal = Rehearsal(population, script)
        except (ValueError, Refusal) as error:
            raise CommandError(str(error)) from None

        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
            bar = bars.add_task("Signing up", total=len(population.people))
            rehearsal.sign_everyone_up(lambda: bars.advance(bar))
        self.stdout.write(
            f"{len(population.people)} simulated attendees. "
            f"Random tables would have a shared interest of {rehearsal.chance_affinity():.3f}."
        )
        rows = []
        for outcome in rehearsal.play():
            self.stdout.write(describe(outcome, script))
            self.stdout.flush()
            tables = outcome.tables.items()
            rows += [(outcome.number, n, person) for n, people in tables for person in people]
        out.write_bytes(write_csv([("round", "table", "person"), *rows]).removeprefix(BOM_UTF8))


def check_destination(out: Path, population: Path) -> None:
    """Before the rehearsal, so that its work is not lost at the end."""
    if out.is_dir() or not out.parent.is_dir():
        raise CommandError(f"--out must name a file in a folder that exists, not {out}.")
    if not os.access(out if out.exists() else out.parent, os.W_OK):
        raise CommandError(f"You have no permission to write {out}.")
    if out.resolve() in [(population / name).resolve() for name in (TOPICS_FILE, PEOPLE_FILE)]:
        raise CommandError(f"--out would overwrite the population's own {out.name}.")


def describe(outcome: Outcome, script: Script) -> str:
    parts = [
        f"{len(outcome.tables)} table{pluralize(len(outcome.tables))}",
        f"shared interest {outcome.affinity:.3f}",
        f"{outcome.repeats} repeat{pluralize(outcome.repeats)}",
    ]
    if outcome.ratings:
        parts.append(f"mean rating {fmean(outcome.ratings):.2f}")
    if script.world == "mentoring":
        parts.append(f"{outcome.mentored_tables / len(outcome.tables):.1%} of tables have a mentor")
    return f"Round {outcome.number}: {', '.join(parts)}"
