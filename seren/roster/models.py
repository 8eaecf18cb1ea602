from django.db import models
from django.utils import timezone


class Listing(models.Model):
    """How rosters have named an attendee, so that the next one finds them whatever they edit."""

    attendee = models.OneToOneField(
        "core.Attendee", models.CASCADE, primary_key=True, related_name="listing"
    )
    fingerprints = models.JSONField()

    def __str__(self) -> str:
        return f"listing of attendee {self.pk}"


class Invitation(models.Model):
    """The latest mail that invites an attendee to claim their entry."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        REFUSED = "refused"

    attendee = models.OneToOneField(
        "core.Attendee", models.CASCADE, primary_key=True, related_name="invitation"
    )
    state = models.CharField(max_length=8, choices=State, default=State.WAITING, db_index=True)

    def __str__(self) -> str:
        return f"invitation of attendee {self.pk}"


class ErasureMark(models.Model):
    """A keyed hash of an erased attendee's address or roster row, so that imports skip them."""

    event = models.ForeignKey("core.Event", models.CASCADE, related_name="erasure_marks")
    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return "erasure mark"


class Upload(models.Model):
    """A file, held from its upload until its import."""

    event = models.OneToOneField("core.Event", models.CASCADE, related_name="roster_upload")
    file_name = models.CharField(max_length=255)
    content = models.BinaryField()
    uploaded_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.file_name
