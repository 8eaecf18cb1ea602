from django.db import models


class PushSubscription(models.Model):
    attendee = models.ForeignKey("core.Attendee", models.CASCADE, related_name="+", db_index=False)
    # Not a foreign key: Django would tie it to knox's first migration, whose table has another key.
    token = models.CharField(max_length=128, help_text="The digest of the device's token.")
    endpoint = models.CharField(max_length=2000)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    last_sent = models.CharField(max_length=40, blank=True, help_text="What it last heard of.")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_push_a_device", fields=["attendee", "token"])
        ]

    def __str__(self) -> str:
        return "push subscription"
