from datetime import datetime, timedelta

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from seren.core.models import Attendee, Event


class Format(models.TextChoices):
    SIMILAR = "similar", _("Similar interests")
    MIXED = "mixed", _("Mixed interests")
    MENTORS = "mentors", _("Mentors with mentees")
    HOSTED = "hosted", _("A host at each table")
    BRIDGES = "bridges", _("Bridges between communities")


class RoundSettings(models.Model):
    table_size = models.PositiveSmallIntegerField(
        _("table size"), default=4, validators=[MinValueValidator(2), MaxValueValidator(10)]
    )
    minutes = models.PositiveSmallIntegerField(
        _("minutes a round"), default=15, validators=[MinValueValidator(1), MaxValueValidator(240)]
    )
    walking_minutes = models.PositiveSmallIntegerField(
        _("minutes to walk to the table"), default=2, validators=[MaxValueValidator(30)]
    )
    format = models.CharField(_("format"), max_length=8, choices=Format, default=Format.SIMILAR)

    class Meta:
        abstract = True


class Sitting(RoundSettings):
    """Back-to-back rounds on the timetable."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="sittings")
    starts_at = models.DateTimeField(_("starts"))
    ends_at = models.DateTimeField(editable=False)
    round_count = models.PositiveSmallIntegerField(
        _("rounds"), default=3, validators=[MinValueValidator(1), MaxValueValidator(30)]
    )
    held = models.BooleanField(_("hold each draft until I publish it"), default=False)
    cancelled = models.BooleanField(default=False, editable=False)
    obstacle = models.CharField(max_length=200, blank=True, editable=False)

    class Meta:
        ordering = ["starts_at"]

    def __str__(self) -> str:
        return f"{self.starts_at.astimezone(self.event.zone):%a %d %b, %H:%M}"


class Round(RoundSettings):
    class State(models.TextChoices):
        SEATING = "seating", _("Being seated")
        DRAFT = "draft", _("Draft")
        PUBLISHING = "publishing", _("Being repaired, then published")
        PUBLISHED = "published", _("Published")
        CLOSED = "closed", _("Closed")

    class Method(models.TextChoices):
        SEREN = "seren", _("Annealing (best tables)")
        PAPER = "paper", _("The poster's Algorithm 1")

    UNPUBLISHED = (State.SEATING, State.DRAFT, State.PUBLISHING)

    event = models.ForeignKey(Event, models.CASCADE, related_name="rounds", db_index=False)
    sitting = models.ForeignKey(
        Sitting, models.SET_NULL, null=True, blank=True, related_name="rounds"
    )
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.SEATING)
    method = models.CharField(_("method"), max_length=8, choices=Method, default=Method.SEREN)
    seed = models.PositiveBigIntegerField()
    revision = models.PositiveIntegerField(default=0, help_text="Counts changes to the seats.")
    bridged = models.BooleanField(default=False, help_text="Bridges steered its draft.")
    published_at = models.DateTimeField(null=True, blank=True)
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(name="one_round_a_number", fields=["event", "number"]),
            models.UniqueConstraint(
                name="one_unpublished_round", fields=["event"], condition=Q(published_at=None)
            ),
            models.UniqueConstraint(
                name="one_live_round", fields=["event"], condition=Q(state="published")
            ),
        ]

    def __str__(self) -> str:
        return _("Round %d") % self.number

    @property
    def is_running(self) -> bool:
        return self._is_published_until(timedelta())

    @property
    def takes_latecomers(self) -> bool:
        """Nobody is sent to a table for the last fifth of a round."""
        return self._is_published_until(timedelta(minutes=self.minutes) / 5)

    def _is_published_until(self, margin: timedelta) -> bool:
        ends_at: datetime | None = self.ends_at if self.state == self.State.PUBLISHED else None
        return ends_at is not None and timezone.now() < ends_at - margin


class Seat(models.Model):
    """One person's place in one round, or the reason why they have none."""

    class Reason(models.TextChoices):
        NOBODY_ELSE = "nobody_else", _("Nobody else was free")
        NO_CHAIR = "no_chair", _("Every table was full")
        NO_SHARED_LANGUAGE = "no_shared_language", _("No table shared a language")
        NO_STEP_FREE_SEAT = "no_step_free_seat", _("No step-free seat was free")
        OTHER_RULES = "other_rules", _("No table fitted the seating rules")
        MOVING = "moving", _("Finding another table")
        TOO_LATE = "too_late", _("The round ended before a table was found")
        LEFT = "left", _("Left the round")
        SKIPPED = "skipped", _("Chose to skip this round")

    BY_CHOICE = (Reason.LEFT, Reason.SKIPPED)

    round = models.ForeignKey(Round, models.CASCADE, related_name="seats", db_index=False)
    attendee = models.ForeignKey(Attendee, models.CASCADE, related_name="seats")
    table = models.PositiveIntegerField(null=True)
    reason = models.CharField(max_length=20, choices=Reason, blank=True)
    moved_at = models.DateTimeField(null=True, help_text="Set if this came after publishing.")
    left_table = models.PositiveIntegerField(null=True, help_text="The last one they got up from.")
    absent = models.BooleanField(default=False)
    found_nobody = models.BooleanField(default=False)
    at_random = models.BooleanField(default=False)
    later_tables = models.JSONField(null=True, help_text="The solver's plan for later rounds.")

    class Meta:
        indexes = [models.Index(fields=["round", "table"])]
        constraints = [
            models.UniqueConstraint(name="one_seat_a_round", fields=["round", "attendee"])
        ]

    def __str__(self) -> str:
        return f"seat {self.pk}"


class Presence(models.Model):
    """A check-in. It lapses at `until`, when the sitting is over."""

    class State(models.TextChoices):
        HERE = "here", _("Here")
        SKIPPING = "skipping", _("Skipping the next round")
        PAUSED = "paused", _("Paused")
        ASKED = "asked", _("Asked whether they are still here")
        AWAY = "away", _("Not checked in")

    attendee = models.OneToOneField(Attendee, models.CASCADE, primary_key=True)
    state = models.CharField(max_length=8, choices=State)
    until = models.DateTimeField()
    confirmed_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.state
