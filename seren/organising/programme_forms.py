from itertools import groupby
from operator import attrgetter
from typing import Any

from django import forms
from django.core import signing
from django.utils.translation import gettext_lazy as _

from recsys.models import Item
from seren.core.formats.files import MAX_BYTES
from seren.core.formats.programme_entries import MAX_TALKS
from seren.core.formats.programme_text import MAX_TEXT_LENGTH
from seren.organising.fields import LocalTimeField

_SALT = "programme"


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        max_length=255,
        help_text=_("Up to %(talks)s talks and %(size)d MB.")
        % {"talks": f"{MAX_TALKS:,}", "size": MAX_BYTES // 2**20},
    )


class ConfirmForm(forms.Form):
    """The previewed file rides in the page, so the server has nothing to keep or clear away."""

    held = forms.CharField(widget=forms.HiddenInput)
    delete_gone = forms.BooleanField(
        label=_("Delete the talks that are no longer in the file"), required=False
    )

    @classmethod
    def holding(cls, data: bytes) -> "ConfirmForm":
        held = signing.dumps(data.decode("latin-1"), salt=_SALT, compress=True)
        return cls(initial={"held": held})

    def clean_held(self) -> bytes:
        try:
            return signing.loads(self.cleaned_data["held"], salt=_SALT).encode("latin-1")
        except signing.BadSignature as error:
            raise forms.ValidationError(str(error)) from error


class TalkForm(forms.ModelForm):
    starts_at = LocalTimeField(label=_("Starts"), required=False)
    ends_at = LocalTimeField(label=_("Ends"), required=False)
    text = forms.CharField(
        label=_("Abstract"),
        required=False,
        max_length=MAX_TEXT_LENGTH,
        widget=forms.Textarea({"rows": 9}),
    )
    topics = forms.TypedMultipleChoiceField(
        label=_("Topics"), coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Item
        fields = ("title", "speakers", "starts_at", "ends_at", "room", "track", "url", "text")

    def __init__(self, data: Any, instance: Item) -> None:
        super().__init__(data, instance=instance, initial={"topics": instance.topics})
        tree = instance.event.topics.exclude(position=None)
        field: Any = self.fields["topics"]
        field.choices = [
            (area, [(topic.pk, topic.name) for topic in topics])
            for area, topics in groupby(tree, attrgetter("area"))
        ]

    def clean_text(self) -> str:
        return self.cleaned_data["text"].replace("\r\n", "\n")

    def clean(self) -> None:
        start, end = self.cleaned_data.get("starts_at"), self.cleaned_data.get("ends_at")
        if end and not start and not self.has_error("starts_at"):
            self.add_error("starts_at", _("A talk that ends needs a start."))
        elif start and end and end <= start:
            self.add_error("ends_at", _("The end must be after the start."))
