from django.db import models
from django.utils.translation import gettext_lazy as _

from seren.core.models import Attendee, Event

# Django looks for the app's models here; these are defined beside the code that uses them.
from seren.insights.audits import models as audits  # noqa: F401
from seren.insights.community_map import models as community_map  # noqa: F401
from seren.insights.synthetic import models as synthetic  # noqa: F401


class ClosingAnswer(models.Model):
    class Answer(models.TextChoices):
        YES = "yes", _("Yes")
        NO = "no", _("No")
        UNSURE = "unsure", _("Not sure")

    attendee = models.OneToOneField(Attendee, models.CASCADE, primary_key=True)
    answer = models.CharField(max_length=6, choices=Answer)
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return "closing answer"


class FinalResults(models.Model):
    """An event's results as they stood when its personal data was erased."""

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True)
    figures = models.JSONField()

    def __str__(self) -> str:
        return "final results"
