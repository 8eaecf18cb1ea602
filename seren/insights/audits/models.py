from django.db import models

from seren.core.models import Event
from seren.insights.audits.reading import Findings


class FileAudit(models.Model):
    """The audit of the file that an event's organisers brought last."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="file_audit")
    filename = models.CharField(max_length=255)
    content = models.BinaryField(null=True, help_text="Held only until a worker has read it.")
    report = models.JSONField(null=True)
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return "file audit"

    @property
    def findings(self) -> Findings | None:
        return Findings(self.report) if self.report else None


class SyntheticExport(models.Model):
    """A table of people who don't exist, which has passed the audit and may be downloaded."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="synthetic_exports")
    content = models.BinaryField()
    report = models.JSONField()

    def __str__(self) -> str:
        return "synthetic export"

    @property
    def findings(self) -> Findings:
        return Findings(self.report)
