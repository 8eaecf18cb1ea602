import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from rich.console import Console
from rich.progress import Progress

from privacy.audit import audit_file
from privacy.audit.auditing import LIMITS, MOST_COLUMNS
from seren.core.formats.files import MAX_BYTES, FormatError
from seren.insights.audits.reading import Excerpt, Findings


class Command(BaseCommand):
    help = (
        "Say what a table would reveal, and store nothing. It takes up to "
        f"{LIMITS.rows:,} rows, {MOST_COLUMNS} columns and {LIMITS.cells:,} cells, as "
        f"{LIMITS.size // 2**20} MB of CSV or TSV, or {MAX_BYTES // 2**20} MB of XLSX."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--json", action="store_true", help="print every finding, as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        console = Console(stderr=True)
        bar = Progress(console=console, transient=True, disable=not console.is_terminal)
        task = bar.add_task("Auditing", total=1)
        try:
            with options["file"].open("rb") as file, bar:
                content = file.read(LIMITS.size + 1)
                report = audit_file(
                    content, lambda done: bar.update(task, completed=done)
                ).to_json()
        except (OSError, FormatError) as error:
            raise CommandError(error) from error
        if options["json"]:
            self.stdout.write(json.dumps(report))
        else:
            self.stdout.write("\n".join(map(_printable, _summary(Findings(report)))))


def _summary(findings: Findings) -> Iterator[str]:
    report = findings.report
    yield f"Rows that are like no other: {report['unique_rows']:,} of {report['rows']:,}."
    yield from _listed(findings.singling_out)
    yield from ("", f"Values guessed right, of {findings.values:,} (by formula, simulated)")
    for row in findings.knowledge:
        added = "" if row.added is None else f"; the rules add {row.added:,.0f}"
        figures = f"{row.formula:,.0f}, {row.simulated:,.0f} in {row.columns} of the columns"
        yield f"  {row.label}: {figures}{added}"
    yield from ("", "Rows guessed right from a column's possible values")
    for name, column in findings.columns:
        yield f"  {name}: {column['expected_matches']:,.1f}, from {column['domain_size']:,}"
    yield from _listed([findings.given_away, *findings.dependencies])
    yield from ("", f"Most columns tried together: {report['limits']['left_hand_side']}.")
    yield f"Taken as the column names: {', '.join(report['safe_schema']['columns'])}."
    yield "If those are someone's answers, share nothing: put a row of names above the table."


def _listed(excerpts: list[Excerpt]) -> Iterator[str]:
    for excerpt in excerpts:
        if excerpt.total:
            yield from ("", excerpt.title, *(f"  {line}" for line in excerpt.lines))
        if excerpt.more:
            yield f"  And {excerpt.more:,} more, which --json lists."


def _printable(line: str) -> str:
    """A heading in the file must not be able to send the terminal a command."""
    return "".join(character if character.isprintable() else " " for character in line)
