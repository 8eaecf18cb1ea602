"""What attendees say about each other. None of it is shown singly to anyone else."""

from django.db import models
from django.db.models import F, Q

from matching.models.rounds import Seat
from seren.core.models import Attendee, Event


class Rating(models.Model):
    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True)
    value = models.PositiveSmallIntegerField(null=True, help_text="Empty if nobody else came.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.CheckConstraint(name="one_to_five", condition=Q(value__range=(1, 5)))]

    def __str__(self) -> str:
        return "rating"


class Mark(models.Model):
    """What a rating says of one table-mate."""

    class Kind(models.TextChoices):
        KEEP_IN_TOUCH = "keep_in_touch"
        ABSENT = "absent"

    rating = models.ForeignKey(Rating, models.CASCADE, related_name="marks", db_index=False)
    person = models.ForeignKey(Attendee, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=13, choices=Kind)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_mark_a_mate", fields=["rating", "person"])]

    def __str__(self) -> str:
        return "mark"


class PairPreference(models.Model):
    """The one way in which other features steer the solver."""

    class Kind(models.TextChoices):
        BLOCK = "block"
        KEEP_APART = "keep_apart"
        WISH = "wish"
        BRIDGE = "bridge"

    event = models.ForeignKey(Event, models.CASCADE, related_name="pair_preferences")
    owner = models.ForeignKey(Attendee, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Attendee, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=12, choices=Kind)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_preference_a_pair", fields=["owner", "other", "kind"]
            ),
            models.CheckConstraint(name="a_pair_is_two_people", condition=~Q(owner=F("other"))),
        ]

    def __str__(self) -> str:
        return "pair preference"
