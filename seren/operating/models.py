from django.db import models


class Heartbeat(models.Model):
    """When a worker of one queue last ran a task that came from beat through the broker."""

    queue = models.CharField(max_length=8, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"heartbeat of {self.queue}"
