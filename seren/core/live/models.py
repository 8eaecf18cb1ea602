from django.core.serializers.json import DjangoJSONEncoder
from django.db import models


class Feed(models.Model):
    """An event's count of updates. Writers hold its row lock, so numbers commit in order."""

    event = models.OneToOneField("core.Event", models.CASCADE, primary_key=True)
    last = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"feed at {self.last}"


class Update(models.Model):
    event = models.ForeignKey("core.Event", models.CASCADE, db_index=False)
    number = models.BigIntegerField()
    kind = models.CharField(max_length=24)
    recipients = models.JSONField(null=True, help_text="Attendee ids; empty for everyone.")
    payload = models.JSONField(encoder=DjangoJSONEncoder)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_update_a_number", fields=["event", "number"])
        ]

    def __str__(self) -> str:
        return f"{self.kind} update {self.number}"
