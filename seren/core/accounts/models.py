from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q

ATTENDEE_PREFIX = "attendee-"
"""Starts the made-up username of every attendee's account."""


class User(AbstractUser):
    """An organiser (staff, with a password), or an attendee's account (no password; tokens).

    One account is never both, so no sign-in code can open the admin.
    """


class Code(models.Model):
    """A typed code. Only its digest is kept.

    A code for a user signs in to that account. A code for an attendee moves that one entry into
    the account of whoever types it, so an organiser's code never opens someone's other events.
    """

    class Kind(models.TextChoices):
        PERSONAL = "personal"
        MAILED = "mailed"
        INVITATION = "invitation"
        RECOVERY = "recovery"

    digest = models.CharField(max_length=64, unique=True)
    kind = models.CharField(max_length=12, choices=Kind)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    attendee = models.ForeignKey("core.Attendee", models.CASCADE, null=True, blank=True)
    sent_to = models.EmailField(blank=True)
    issued_by = models.CharField(max_length=150, blank=True)
    issued_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="code_has_one_owner",
                condition=Q(user=None, attendee__isnull=False)
                | Q(user__isnull=False, attendee=None),
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} code"


class RateCount(models.Model):
    """How often something was tried within one window of time."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
