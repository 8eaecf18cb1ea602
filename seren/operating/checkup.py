"""What an operator should put right before the doors open."""

import resource
import shutil
import smtplib
import subprocess
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.core import mail
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Count
from django.db.models.functions import Now
from django.utils import timezone

from seren.core.models import Event
from seren.operating.heartbeats import SILENT_FOR_TOO_LONG, seconds_silent
from seren.operating.models import Heartbeat

MOST_SKEW_SECONDS = 5
LEAST_FREE_BYTES = 10**9
MOST_PHONES_EMBEDDED = 1000
_FILES_A_PHONE, _OTHER_FILES = 2, 500


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"
    PROBLEM = "PROBLEM"


class Finding(NamedTuple):
    subject: str
    verdict: Verdict
    text: str


def check_up(people: int | None) -> Iterator[Finding]:
    """`people` is the crowd to expect; by default, that of the largest event still to end."""
    try:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            yield Finding("database", Verdict.PROBLEM, "It needs migrating: start `seren run`.")
            return
    except DatabaseError as error:
        yield Finding("database", Verdict.PROBLEM, f"It does not answer: {error}".strip())
        return
    open_events = Event.objects.filter(ends_at__gt=timezone.now()).annotate(size=Count("attendees"))
    people = people or max(open_events.values_list("size", flat=True), default=0)
    checks = {
        "database": lambda: _database(people),
        "workers": _workers,
        "address": _address,
        "HTTPS": _https,
        "mail": _mail,
        "clock": _clock,
        "file limit": lambda: _file_limit(people),
        "disk": _disk,
    }
    for subject, check in checks.items():
        yield Finding(subject, *check())


def _database(people: int) -> tuple[Verdict, str]:
    if settings.DEBUG:
        return Verdict.PROBLEM, "SEREN_DEBUG shows its contents in error pages. Unset it."
    if connection.vendor == "sqlite" and people > MOST_PHONES_EMBEDDED:
        return Verdict.NOTE, f"For {people:,} people, use PostgreSQL and Redis."
    return Verdict.OK, f"{connection.display_name} answers."


def _workers() -> tuple[Verdict, str]:
    if silent := [queue for queue, age in seconds_silent().items() if age > SILENT_FOR_TOO_LONG]:
        return Verdict.PROBLEM, (
            f"Nothing from the {' or the '.join(silent)} worker in {SILENT_FOR_TOO_LONG} s. "
            "Is Seren running, with beat, and can it reach its broker?"
        )
    return Verdict.OK, "Beat, the broker and both workers are at work."


def _address() -> tuple[Verdict, str]:
    url = settings.PUBLIC_URL
    try:
        requests.get(f"{url}/readyz", timeout=5, allow_redirects=False).json()["workers"]
    except requests.exceptions.SSLError:
        return Verdict.PROBLEM, f"The certificate of {url} is not trusted."
    except (requests.RequestException, KeyError):
        return Verdict.PROBLEM, f"Seren does not answer at {url}, which links and QR codes use."
    if urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1"):
        return Verdict.PROBLEM, f"Phones cannot reach {url}. Use --venue or --public-url."
    return Verdict.OK, f"{url} answers from here. Try it from a phone too."


def _https() -> tuple[Verdict, str]:
    if settings.IS_HTTPS:
        return Verdict.OK, "Cookies are secure."
    return Verdict.NOTE, "Off: others on the network may read traffic, and phones get no push."


def _mail() -> tuple[Verdict, str]:
    if not settings.EMAIL_HOST:
        return Verdict.NOTE, "Off: no mailed codes, invitations or reminders. Set EMAIL_HOST."
    try:
        with mail.get_connection():
            return Verdict.OK, f"{settings.EMAIL_HOST} lets Seren in."
    except (OSError, smtplib.SMTPException) as error:
        return Verdict.PROBLEM, f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}: {error}"


def _clock() -> tuple[Verdict, str]:
    theirs = Heartbeat.objects.annotate(now=Now()).values_list("now", flat=True).first()
    skew = abs((timezone.now() - theirs).total_seconds()) if theirs else 0
    if (worst := max(skew, -min(seconds_silent().values()))) > MOST_SKEW_SECONDS:
        return Verdict.PROBLEM, f"It is {worst:.0f} s from the database's or a worker's clock."
    now = f"It reads {timezone.now():%Y-%m-%d %H:%M} UTC"
    if _clock_is_synchronised():
        return Verdict.OK, f"{now}, and is synchronised."
    return Verdict.NOTE, f"{now}, and may not be synchronised. The timetable runs by it."


def _clock_is_synchronised() -> bool:
    command = ["timedatectl", "show", "--property=NTPSynchronized", "--value"]
    if shutil.which(command[0]) is None:
        return False
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() == "yes"


def _file_limit(people: int) -> tuple[Verdict, str]:
    # `seren run` raises its own soft limit to the hard one.
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    needed = _FILES_A_PHONE * people + _OTHER_FILES
    if limit != resource.RLIM_INFINITY and limit < needed:
        return Verdict.PROBLEM, f"{people:,} phones need {needed:,} open files; it is {limit:,}."
    return Verdict.OK, f"Enough for {people:,} phones."


def _disk() -> tuple[Verdict, str]:
    free = shutil.disk_usage(settings.DATA_DIR).free
    verdict = Verdict.OK if free >= LEAST_FREE_BYTES else Verdict.PROBLEM
    return verdict, f"{free / 10**9:.1f} GB free in {settings.DATA_DIR}."
