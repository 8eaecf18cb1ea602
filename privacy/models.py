"""What the server holds of people's private side. None of it has a page in the admin."""

from django.db import models

from privacy.device.reports import Report
from seren.core.models import Attendee, Event


class SliderList(models.Model):
    """The event's private questions at one time. It never changes: reports refer to it."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="slider_lists")
    version = models.PositiveIntegerField()
    questions = models.JSONField(help_text="A list of {label, low, high}.")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_list_a_version", fields=["event", "version"])
        ]

    def __str__(self) -> str:
        return f"slider list {self.version}"


class StoredReport(models.Model):
    """An attendee's newest report of one kind."""

    attendee = models.ForeignKey(Attendee, models.CASCADE, related_name="reports", db_index=False)
    key = models.CharField(max_length=128, help_text="The device's id for it, to spot a retry.")
    kind = models.CharField(max_length=8)
    mechanism = models.PositiveSmallIntegerField()
    line = models.PositiveIntegerField()
    epsilon = models.FloatField()
    k = models.PositiveSmallIntegerField()
    slots = models.JSONField()
    bins = models.JSONField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_report_a_kind", fields=["attendee", "kind"])
        ]

    def __str__(self) -> str:
        return f"{self.kind} report"

    @property
    def report(self) -> Report:
        slots, bins = tuple(self.slots), tuple(self.bins)
        return Report(self.kind, self.mechanism, self.line, self.epsilon, self.k, slots, bins)


class Budget(models.Model):
    """The ε of every report that an attendee has sent, those since replaced included."""

    attendee = models.OneToOneField(Attendee, models.CASCADE, primary_key=True)
    hundredths = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return "budget"


class Belief(models.Model):
    """What training concluded about one person. It is a row so that erasure reaches it."""

    attendee = models.OneToOneField(Attendee, models.CASCADE, primary_key=True)
    values = models.BinaryField()
    basis = models.BigIntegerField(help_text="A checksum of the topics, report and pins behind it.")

    def __str__(self) -> str:
        return "belief"


class Release(models.Model):
    """The last value of an aggregate that was let out; see `privacy.release`."""

    event = models.ForeignKey(Event, models.CASCADE, db_index=False)
    key = models.CharField(max_length=120)
    value = models.JSONField(null=True)
    people = models.PositiveIntegerField()
    covers_until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_release_a_key", fields=["event", "key"])]

    def __str__(self) -> str:
        return self.key
