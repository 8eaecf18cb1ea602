from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from seren.core.events.languages import default_languages, validate_languages
from seren.core.formats.folding import is_visible

TOPIC_EPSILON = 4.0
SLIDER_EPSILON = 2.0
MAX_PINS = 8
MOST_MENTEES = 9


def in_a_week() -> datetime:
    return timezone.now() + timedelta(days=7)


def validate_name(name: str) -> None:
    if not is_visible(name):
        raise ValidationError(_("Type a name that others can see."), code="invisible")


class Event(models.Model):
    class Access(models.TextChoices):
        LINK = "link", _("Anyone with the link")
        ROSTER = "roster", _("Only people on the roster")

    name = models.CharField(_("name"), max_length=120)
    slug = models.SlugField(_("link name"), max_length=60, unique=True)
    organisers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="organised_events")
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    ends_at = models.DateTimeField(_("ends"), default=in_a_week)
    languages = models.JSONField(
        _("languages"), default=default_languages, validators=[validate_languages]
    )
    access = models.CharField(_("who may join"), max_length=8, choices=Access, default=Access.LINK)
    planned_rounds = models.PositiveSmallIntegerField(
        _("number of rounds"), null=True, blank=True, validators=[MaxValueValidator(100)]
    )
    random_share = models.PositiveSmallIntegerField(
        _("per cent of tables seated at random"), default=0, validators=[MaxValueValidator(25)]
    )
    retention_days = models.PositiveSmallIntegerField(
        _("days to keep personal data"),
        default=90,
        validators=[MinValueValidator(1), MaxValueValidator(730)],
    )
    topic_epsilon = models.FloatField(default=TOPIC_EPSILON, editable=False)
    slider_epsilon = models.FloatField(default=SLIDER_EPSILON, editable=False)
    is_rehearsal = models.BooleanField(default=False, editable=False)
    federates = models.BooleanField(default=False, editable=False)
    projector_key = models.CharField(max_length=43, blank=True, editable=False)
    reminded_at = models.DateTimeField(null=True, editable=False)
    erased_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="only_rehearsals_raise_epsilon",
                condition=Q(is_rehearsal=True)
                | Q(topic_epsilon__lte=TOPIC_EPSILON, slider_epsilon__lte=SLIDER_EPSILON),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def has_ended(self) -> bool:
        return self.ends_at <= timezone.now()

    @property
    def join_url(self) -> str:
        return f"{settings.PUBLIC_URL}/e/{self.slug}/"


class Topic(models.Model):
    """A leaf of the event's tree. One that is removed keeps its row, as old reports name it."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="topics")
    area = models.CharField(max_length=400)
    name = models.CharField(max_length=200)
    position = models.PositiveIntegerField(null=True, help_text="Empty once removed.")

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name


class TopicLine(models.Model):
    """The order of the topics at one time. It never changes: reports are decoded against it."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="topic_lines")
    version = models.PositiveIntegerField()
    topics = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_line_a_version", fields=["event", "version"])
        ]

    def __str__(self) -> str:
        return f"topic line {self.version}"


class Attendee(models.Model):
    """One person at one event. Without a user, this is a roster entry or someone with no phone."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="attendees")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    email = models.EmailField(_("e-mail address"), blank=True)

    # The card, which other attendees see.
    name = models.CharField(_("name"), max_length=120, validators=[validate_name])
    organisation = models.CharField(_("organisation"), max_length=160, blank=True)
    role = models.CharField(_("role"), max_length=80, blank=True)
    languages = models.JSONField(
        _("languages"), default=list, blank=True, validators=[validate_languages]
    )
    newcomer = models.BooleanField(_("first time here"), default=False)
    about = models.CharField(_("one line about you"), max_length=160, blank=True)
    spot_me = models.CharField(_("how to spot me"), max_length=80, blank=True)
    pins = models.JSONField(default=list, blank=True)
    mentor_capacity = models.PositiveSmallIntegerField(
        _("mentees at a time"), default=0, validators=[MaxValueValidator(MOST_MENTEES)]
    )
    is_simulated = models.BooleanField(_("simulated"), default=False)

    # Shared only when two people tick each other.
    contact_email = models.EmailField(_("e-mail address to share"), blank=True)
    contact_phone = models.CharField(
        _("phone number to share"),
        max_length=32,
        blank=True,
        validators=[RegexValidator(r"\A\+?[0-9 ()./-]+\Z", _("Use digits, spaces and + ( ) - ."))],
    )
    contact_url = models.URLField(_("web page to share"), blank=True)

    needs_step_free = models.BooleanField(_("needs a step-free table"), default=False)
    on_projector = models.BooleanField(_("show my name on the projector"), default=True)
    discoverable = models.BooleanField(_("list my card in the directory"), default=False)
    told_of_federation = models.BooleanField(default=False, editable=False)
    left_federation = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    removed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_card_an_event", fields=["event", "user"])]
        indexes = [models.Index(fields=["event", "name"]), models.Index(fields=["event", "email"])]

    def __str__(self) -> str:
        return self.name
