from django.db import models

from matching.models import Round
from seren.core.models import Attendee, Event

LONGEST_TEXT = 1000


class Message(models.Model):
    """A line of one table's chat. Organisers see it only if someone complains about it."""

    round = models.ForeignKey(Round, models.CASCADE, db_index=False)
    table = models.PositiveIntegerField()
    author = models.ForeignKey(Attendee, models.CASCADE, related_name="messages")
    text = models.CharField(max_length=LONGEST_TEXT)
    sent_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["round", "table"])]

    def __str__(self) -> str:
        return f"message {self.pk}"


class Announcement(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="announcements")
    text = models.CharField(max_length=LONGEST_TEXT)
    sent_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"announcement {self.pk}"


class Complaint(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="complaints")
    author = models.ForeignKey(Attendee, models.CASCADE, related_name="+")
    # The words are the author's, so whoever they are about cannot erase them.
    about = models.ForeignKey(Attendee, models.SET_NULL, null=True, related_name="+")
    message = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")
    text = models.CharField(max_length=LONGEST_TEXT, blank=True)
    sent_at = models.DateTimeField(auto_now_add=True)
    handled_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"complaint {self.pk}"
