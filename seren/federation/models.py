from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from seren.core.models import Event
from seren.insights.audits.models import SyntheticExport

SILENCE = timedelta(minutes=5)


class SendingBudget(models.Model):
    """One for all of an event's runs and models, since they may learn from the same people."""

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True)
    ledger = models.JSONField(null=True)
    allows_no_noise = models.BooleanField(default=False, help_text="For a population file only.")

    def __str__(self) -> str:
        return "privacy budget"


class Run(models.Model):
    """One `seren federate`, from the moment when it accepted the coordinator's terms."""

    class Model(models.TextChoices):
        CLICKS = "clicks", _("Click model")
        CTGAN = "ctgan", _("Synthetic attendees (CTGAN)")

    event = models.ForeignKey(Event, models.CASCADE, related_name="federation_runs")
    model = models.CharField(max_length=6, choices=Model)
    coordinator = models.TextField()
    member = models.CharField(max_length=40)
    private = models.BooleanField()
    rounds = models.PositiveIntegerField()
    round = models.PositiveIntegerField(default=0, help_text="The last one that it was asked in.")
    started_at = models.DateTimeField(auto_now_add=True)
    alive_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)
    results = models.JSONField(null=True)
    export = models.OneToOneField(SyntheticExport, models.SET_NULL, null=True, related_name="+")
    tree = models.JSONField(default=list, help_text="The export's topics.csv.")

    def __str__(self) -> str:
        return "federation run"

    @property
    def is_running(self) -> bool:
        """A process that was killed cannot say that it ended."""
        return self.ended_at is None and timezone.now() - self.alive_at < SILENCE


class Sent(models.Model):
    """A message to the coordinator, stored before it left."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="sent")
    round = models.PositiveIntegerField(help_text="0 for a handshake.")
    kind = models.CharField(max_length=10)
    facts = models.JSONField()
    arrays = models.BinaryField(help_text="An .npz file.")
    numbers = models.PositiveIntegerField(help_text="How many the arrays hold.")
    size = models.PositiveIntegerField()
    spent = models.FloatField(help_text="The share of the budget that was gone once this had left.")
    sent_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return "sent message"
