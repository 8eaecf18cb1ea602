from django.db import models
from django.db.models import Q
from django.utils import timezone


class Job(models.Model):
    """One piece of work: call the function at `task` with `subject`, an id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Queue(models.TextChoices):
        ROUNDS = "rounds"
        SLOW = "slow"

    event = models.ForeignKey("core.Event", models.CASCADE, related_name="jobs")
    task = models.CharField(max_length=120)
    subject = models.BigIntegerField()
    queue = models.CharField(max_length=8, choices=Queue)
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED, db_index=True)
    due_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    stage = models.CharField(max_length=120, blank=True)
    error = models.CharField(max_length=300, blank=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["task", "subject"])]
        constraints = [
            models.UniqueConstraint(
                name="one_waiting_job", fields=["task", "subject"], condition=Q(state="queued")
            )
        ]

    def __str__(self) -> str:
        return f"{self.task}({self.subject})"
