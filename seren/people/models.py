from django.db import models
from django.utils.translation import gettext_lazy as _

from seren.core.models import Attendee


class StaffAction(models.Model):
    """Something an organiser did that could give another phone this entry. Its owner sees these."""

    class Kind(models.TextChoices):
        RECOVERY_CODE = "recovery_code", _("A single-use sign-in code was issued for you")
        MERGE = "merge", _("A duplicate entry was merged with yours")

    attendee = models.ForeignKey(Attendee, models.CASCADE, related_name="staff_actions")
    kind = models.CharField(max_length=16, choices=Kind)
    organiser = models.CharField(max_length=150)
    done_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.kind
