from django.db import models

from seren.core.models import Attendee


class Membership(models.Model):
    """Where the released map put one person. It is never shown or exported."""

    attendee = models.OneToOneField(Attendee, models.CASCADE, primary_key=True)
    community = models.BigIntegerField(help_text="A key that lasts while the community does.")

    def __str__(self) -> str:
        return "membership"
