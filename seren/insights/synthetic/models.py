from django.db import models
from django.utils.translation import gettext_lazy as _

from seren.core.models import Event
from seren.insights.audits.models import SyntheticExport


class Synthesis(models.Model):
    """What an event's organisers asked for last, and the last result."""

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True)
    export = models.OneToOneField(SyntheticExport, models.SET_NULL, null=True, related_name="+")
    tree = models.JSONField(default=list, help_text="topics.csv, if the export is a population.")
    summary = models.JSONField(default=dict)

    class Meta:
        abstract = True


class SyntheticCrowd(Synthesis):
    """From the event's own reports and pins, by way of `privacy.release`."""

    picks = models.FloatField(null=True, help_text="Topics a person, if the organiser knows.")

    def __str__(self) -> str:
        return "synthetic crowd"


class SyntheticTable(Synthesis):
    """From an organiser's file. It is not differentially private."""

    class Method(models.TextChoices):
        COPULA = "copula", _("Gaussian copula: takes seconds, and keeps simple relations")
        CTGAN = "ctgan", _("CTGAN: takes minutes, and can keep more tangled ones")

    method = models.CharField(max_length=6, choices=Method)
    count = models.PositiveIntegerField()
    upload = models.BinaryField(null=True, help_text="Personal data, until a worker takes it.")

    def __str__(self) -> str:
        return "synthetic table"
