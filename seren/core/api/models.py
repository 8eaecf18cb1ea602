from django.conf import settings
from django.db import models


class Receipt(models.Model):
    """The answer to a write, kept for its retries. See `seren.core.api.idempotency`."""

    digest = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    attendee = models.ForeignKey("core.Attendee", models.CASCADE, null=True, related_name="+")
    sealed = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return "receipt"
