"""The Campaigns tab: sponsors' offers, and the report for each."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from recsys import pictures
from recsys.campaigns import LONGEST_TEXT, campaigns_of, save_campaign
from recsys.changes import FORECAST, TRAIN_CLICKS
from recsys.forecasts import forecast_of
from recsys.models import Item, Picture
from recsys.sponsor_reports import sponsor_report
from seren.core.errors import Refusal
from seren.core.events.topics import describe_tree
from seren.core.forms import posted
from seren.core.models import Event, Job
from seren.organising.console.work import Work, unfinished_work
from seren.organising.fields import LocalTimeField
from seren.organising.pages import Route, go_to, refusals_shown, show


class CampaignForm(forms.ModelForm):
    sponsor = forms.CharField(label=_("Sponsor"), max_length=120)
    text = forms.CharField(
        label=_("Text"), max_length=LONGEST_TEXT, required=False, widget=forms.Textarea({"rows": 4})
    )
    url = forms.URLField(
        label=_("Link"),
        max_length=500,
        required=False,
        assume_scheme="https",
        widget=forms.TextInput({"inputmode": "url"}),
    )
    image = forms.FileField(
        label=_("Image"),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
        help_text=_("PNG, JPEG, WebP or GIF, up to %(size)d MB and %(pixels)d megapixels.")
        % {"size": pictures.MAX_MEGABYTES, "pixels": pictures.MAX_MEGAPIXELS},
    )
    drop_image = forms.BooleanField(label=_("Remove the image"), required=False)
    starts_at = LocalTimeField(label=_("Shown from"), required=False)
    ends_at = LocalTimeField(label=_("Shown until"), required=False)
    topics = forms.TypedMultipleChoiceField(
        label=_("Topics"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Phones rank it higher for people who picked these."),
    )

    class Meta:
        model = Item
        fields = ("sponsor", "title", "text", "url", "starts_at", "ends_at", "topics", "is_draft")

    def __init__(self, request: HttpRequest, campaign: Item) -> None:
        super().__init__(posted(request), request.FILES or None, instance=campaign)
        topics: Any = self.fields["topics"]
        topics.choices = [
            (area["name"], [(topic["id"], topic["name"]) for topic in area["topics"]])
            for area in describe_tree(campaign.event)["areas"]
        ]

    def clean_image(self) -> bytes | None:
        upload = self.cleaned_data["image"]
        try:
            return pictures.as_small_webp(upload.read()) if upload else None
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None

    def clean_starts_at(self) -> datetime | None:
        return _plausible(self.cleaned_data["starts_at"])

    def clean_ends_at(self) -> datetime | None:
        return _plausible(self.cleaned_data["ends_at"])


def _plausible(time: datetime | None) -> datetime | None:
    if time and not 2000 < time.year < 2200:
        raise forms.ValidationError(_("Check the year."))
    return time


def campaigns(request: HttpRequest, event: Event) -> HttpResponse:
    listed = campaigns_of(event).order_by("sponsor", "pk")
    return show(request, "campaigns", campaigns=listed, now=timezone.now())


def campaign(request: HttpRequest, event: Event, item_id: int | None = None) -> HttpResponse:
    item = Item(event=event) if item_id is None else _find(event, item_id)
    if item.pk and "delete" in request.POST:
        item.delete()
        messages.success(request, _("The campaign is deleted."))
        return go_to("campaigns", event)
    form = CampaignForm(request, item)
    if form.is_valid():
        with refusals_shown(request, form):
            given = form.cleaned_data
            item.topics = given["topics"]  # A model form skips a field that comes back empty.
            save_campaign(item, given["image"], drop_picture=given["drop_image"])
            messages.success(request, _("The campaign is saved."))
            if "forecast" in request.POST:
                return go_to("campaign", event, item.pk)
            return go_to("campaigns", event)
    has_image = Picture.objects.filter(pk=item.pk).exists()
    context = {"forecast": forecast_of(item), "work": _work(event)} if item.pk else {}
    return show(request, "campaign", form=form, campaign=item, has_image=has_image, **context)


def _work(event: Event) -> Work | None:
    """Training that is only gathering clicks is no news."""
    training = unfinished_work(TRAIN_CLICKS, event.pk)
    if training and (training.state != Job.State.QUEUED or training.stalled):
        return training
    return unfinished_work(FORECAST, event.pk)


def image(request: HttpRequest, event: Event, item_id: int) -> HttpResponse:
    picture = get_object_or_404(Picture, item=_find(event, item_id))
    return HttpResponse(bytes(picture.webp), "image/webp")


def report(request: HttpRequest, event: Event, item_id: int) -> HttpResponse:
    return show(request, "campaign_report", report=sponsor_report(_find(event, item_id)))


def report_file(request: HttpRequest, event: Event, item_id: int) -> HttpResponse:
    return sponsor_report(_find(event, item_id)).download()


def _find(event: Event, item_id: int) -> Item:
    return get_object_or_404(campaigns_of(event), pk=item_id)


ROUTES: list[Route] = [
    ("campaigns/", campaigns, "campaigns"),
    ("campaigns/add/", campaign, "campaign_add"),
    ("campaigns/<int:item_id>/", campaign, "campaign"),
    ("campaigns/<int:item_id>/image/", image, "campaign_image"),
    ("campaigns/<int:item_id>/report/", report, "campaign_report"),
    ("campaigns/<int:item_id>/report.csv", report_file, "campaign_report_file"),
]
