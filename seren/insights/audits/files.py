"""Auditing a file that an organiser brings. It is personal data, so it is held only meanwhile."""

from datetime import timedelta

from django.db import transaction
from django.utils.translation import gettext as _

from privacy.audit import audit_file
from seren.core.events.access import lock_event
from seren.core.formats.files import FormatError, check_size
from seren.core.jobs.outbox import enqueue
from seren.core.jobs.running import Claim
from seren.core.models import Event, Job
from seren.insights.audits.models import FileAudit

TASK = "seren.insights.audits.files.run_audit"
HOLD_FILES_FOR = timedelta(hours=1)


@transaction.atomic
def start_audit(event: Event, filename: str, content: bytes) -> None:
    """It replaces the last one. A worker still busy with that finds no row to store it in."""
    check_size(content)
    lock_event(event.pk)
    forget_audit(event)
    upload = FileAudit.objects.create(event=event, filename=filename, content=content)
    enqueue(event.pk, TASK, upload.pk, Job.Queue.SLOW)
    enqueue(event.pk, f"{__name__}.give_up", upload.pk, Job.Queue.SLOW, HOLD_FILES_FOR)


def latest_audit(event: Event) -> FileAudit | None:
    return FileAudit.objects.filter(event=event).defer("content").first()


def forget_audit(event: Event) -> None:
    FileAudit.objects.filter(event=event).delete()


def run_audit(upload_id: int, claim: Claim) -> None:
    upload = FileAudit.objects.filter(pk=upload_id).first()
    if upload is None or upload.content is None:
        return
    claim.progress(0, _("Looking for what the table reveals"))
    try:
        found = audit_file(bytes(upload.content), claim.progress)
    except FormatError as error:
        _finish(upload_id, claim, problem=str(error))
    else:
        _finish(upload_id, claim, report=found.to_json())


def give_up(upload_id: int, claim: Claim) -> None:
    """So that a file whose audit keeps failing is not kept."""
    _finish(upload_id, claim, problem=_("The audit did not finish within an hour. Try again."))


def _finish(upload_id: int, claim: Claim, **outcome: object) -> None:
    with claim.commit():
        held = FileAudit.objects.filter(pk=upload_id, content__isnull=False)
        held.update(content=None, **outcome)
