"""An event's settings, and the short form that creates one."""

from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from seren.core.events.languages import default_languages
from seren.core.events.models import in_a_week
from seren.core.events.starter_trees import STARTERS, starter_tree
from seren.core.models import Event
from seren.organising.fields import LanguagesField, LocalTimeField
from seren.organising.topics import TreeForm

OWN_TREE = "own"


@cache
def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones())]


class EventForm(forms.ModelForm):
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_zones)
    ends_at = LocalTimeField(
        label=_("Ends"),
        help_text=_("In that time zone. Nobody can join or rate afterwards, so leave some slack."),
    )
    languages = LanguagesField(help_text=_("People speak these unless their card says otherwise."))

    class Meta:
        model = Event
        fields = (
            *("name", "time_zone", "ends_at", "languages", "slug", "access"),
            *("planned_rounds", "random_share", "retention_days"),
        )
        help_texts = {
            "slug": _("The end of the join link. Anyone who guesses it can open the link."),
            "planned_rounds": _("Optional. In a small room, knowing it helps to avoid repeats."),
            "random_share": _("Up to 25. Comparing with them shows how much the matching helps."),
            "retention_days": _("Counted from the end of the event."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A later end would reopen the event, and retention never comes back for a second time.
        if self.instance.erased_at:
            for name in ("time_zone", "ends_at", "retention_days"):
                self.fields[name].disabled = True
                self.fields[name].help_text = _("Fixed, now that the personal data is erased.")

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        is_change = self.instance.pk and slug != self.instance.slug
        # Phones keep their privacy budget, and their way back, under the link name.
        if is_change and self.instance.attendees.filter(user__isnull=False).exists():
            raise forms.ValidationError(_("People have joined, so the link cannot change."))
        return slug

    def clean_ends_at(self) -> datetime:
        """The time was typed in the zone that this same form chooses."""
        if self.instance.erased_at:
            return self.instance.ends_at
        zone = ZoneInfo(self.cleaned_data.get("time_zone", "UTC"))
        ends_at: datetime = self.cleaned_data["ends_at"].replace(tzinfo=zone)
        if not 2000 < ends_at.year < 2200:
            raise forms.ValidationError(_("Check the year."))
        if not self.instance.pk and ends_at <= timezone.now():
            raise forms.ValidationError(_("That time has passed."))
        if self.instance.pk and self._has_sittings_after(ends_at):
            raise forms.ValidationError(_("The timetable runs later. Cancel those sittings first."))
        return ends_at

    def _has_sittings_after(self, end: datetime) -> bool:
        planned = self.instance.sittings.filter(cancelled=False)
        return planned.filter(starts_at__gt=max(end, timezone.now())).exists()


class NewEventForm(EventForm, TreeForm):
    starter = forms.ChoiceField(
        label=_("Topics"),
        choices=[*STARTERS.items(), (OWN_TREE, _("My own"))],
        initial="software",
        widget=forms.RadioSelect(attrs={"class": "choices"}),
        help_text=_("People pick their interests from these. You can edit them later."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["ends_at"] = in_a_week().replace(hour=23, minute=59)
        self.initial["languages"] = default_languages()
        self.fields["slug"].required = False
        self.fields["slug"].widget.attrs["placeholder"] = _("Made from the name")
        self.fields["time_zone"].widget.attrs["data-guess-zone"] = not self.is_bound

    def clean_slug(self) -> str:
        stem = slugify(self.cleaned_data.get("name", ""))[:40].strip("-") or "event"
        suffix = get_random_string(6, "abcdefghjkmnpqrstuvwxyz23456789")
        return self.cleaned_data["slug"] or f"{stem}-{suffix}"

    def clean(self) -> dict[str, Any]:
        super().clean()
        starter = self.cleaned_data.get("starter")
        if starter == OWN_TREE:
            self.read_tree()
        elif starter:
            self.leaves = starter_tree(starter)
        return self.cleaned_data
