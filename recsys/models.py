from django.core.validators import URLValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from seren.core.models import Attendee, Event


class Item(models.Model):
    """A talk, or a sponsor's campaign. The times say when a talk is, or when a campaign runs."""

    class Kind(models.TextChoices):
        TALK = "talk"
        CAMPAIGN = "campaign"

    event = models.ForeignKey(Event, models.CASCADE, related_name="items")
    kind = models.CharField(max_length=8, choices=Kind)
    title = models.CharField(_("title"), max_length=300)
    text = models.TextField(_("text"), blank=True)
    url = models.CharField(
        _("link"), max_length=500, blank=True, validators=[URLValidator(["http", "https"])]
    )
    topics = models.JSONField(_("topics"), default=list, blank=True)
    starts_at = models.DateTimeField(_("starts"), null=True, blank=True)
    ends_at = models.DateTimeField(_("ends"), null=True, blank=True)
    updated_at = models.DateTimeField(auto_now=True)

    # Talks
    uid = models.CharField(max_length=255, blank=True)
    sequence = models.PositiveIntegerField(default=0, help_text="Goes up when the talk moves.")
    track = models.CharField(_("track"), max_length=200, blank=True)
    speakers = models.CharField(_("speakers"), max_length=500, blank=True)
    room = models.CharField(_("room"), max_length=200, blank=True)
    topics_confirmed = models.BooleanField(default=False)
    is_imported = models.BooleanField(default=False)
    source_id = models.CharField(max_length=200, blank=True, help_text="Its id in the programme.")

    # Campaigns
    sponsor = models.CharField(_("sponsor"), max_length=120, blank=True)
    is_draft = models.BooleanField(_("draft, not shown to attendees"), default=False)
    prior = models.FloatField(null=True, editable=False, help_text="See `recsys.forecasts`.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_talk_a_uid", fields=["event", "uid"], condition=~Q(uid="")
            )
        ]

    def __str__(self) -> str:
        return self.title


class Picture(models.Model):
    """A campaign's image, as Seren re-encoded it."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    webp = models.BinaryField()

    def __str__(self) -> str:
        return f"picture of item {self.pk}"


class Tap(models.Model):
    """An attendee has said that they are interested in an item."""

    attendee = models.ForeignKey(Attendee, models.CASCADE, related_name="taps", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="taps")
    shared_email = models.EmailField(blank=True, help_text="Given to the sponsor by a second tap.")
    tapped_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_tap_an_item", fields=["attendee", "item"])]

    def __str__(self) -> str:
        return "tap"


class Impression(models.Model):
    """One filling of the random slot. Ranked suggestions never leave a row like this."""

    attendee = models.ForeignKey(Attendee, models.CASCADE, related_name="+", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="impressions")
    period = models.PositiveIntegerField()
    clicked = models.BooleanField(default=False)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_slot_a_period", fields=["attendee", "period"])
        ]

    def __str__(self) -> str:
        return "impression"
