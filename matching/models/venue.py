from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from seren.core.models import Attendee, Event


class Room(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="rooms")
    name = models.CharField(_("name"), max_length=80)
    directions = models.CharField(_("directions"), max_length=240, blank=True)

    def __str__(self) -> str:
        return self.name


class Table(models.Model):
    """A real table. An event that lists none has as many as it needs, with chairs to spare."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="tables", db_index=False)
    room = models.ForeignKey(Room, models.CASCADE, related_name="tables")
    number = models.PositiveIntegerField(_("number"), validators=[MinValueValidator(1)])
    seats = models.PositiveSmallIntegerField(
        _("seats"), validators=[MinValueValidator(2), MaxValueValidator(50)]
    )
    step_free = models.BooleanField(_("step-free"), default=False)
    host = models.OneToOneField(Attendee, models.SET_NULL, null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(name="one_table_a_number", fields=["event", "number"])
        ]

    def __str__(self) -> str:
        return _("Table %d") % self.number
