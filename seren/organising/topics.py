"""The Topics tab: edit the tree, or rename one topic."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from recsys.talks.editing import adopt_tree
from seren.core.errors import Refusal
from seren.core.events.topics import check_tree_size, rename_topic
from seren.core.formats.files import FormatError
from seren.core.formats.topic_trees import MAX_TOPIC_LENGTH, Leaf, parse_tree, write_outline
from seren.core.models import Event
from seren.organising.pages import Route, go_to, refusals_shown, show


class TreeForm(forms.Form):
    outline = forms.CharField(
        label=_("Outline"),
        required=False,
        strip=False,
        widget=forms.Textarea(
            {"rows": 14, "placeholder": _("Data\n  Databases\n  Search\nSecurity\n  Cryptography")}
        ),
        help_text=_(
            "One topic a line, indented under its area. Put related topics, and related areas, "
            "side by side: the noise that hides a person's pick moves it to its neighbours in this "
            "list, so good neighbours make good tables."
        ),
    )
    upload = forms.FileField(
        label=_("Or a file"),
        required=False,
        help_text=_("An outline, or a CSV or XLSX file with the columns area and topic."),
    )
    leaves: list[Leaf]

    def read_tree(self) -> None:
        """Set `leaves` from the file, or else from the outline; or add an error."""
        upload, outline = self.cleaned_data.get("upload"), self.cleaned_data.get("outline", "")
        if self.has_error("upload") or self.has_error("outline"):
            return
        if not upload and not outline.strip():
            self.add_error("outline", _("Type or paste your topics, or choose a file."))
            return
        try:
            self.leaves = parse_tree(upload.read() if upload else outline.encode("utf-8-sig"))
            check_tree_size(self.leaves)
        except (FormatError, Refusal) as error:
            self.add_error("upload" if upload else "outline", str(error))


class RenameForm(forms.Form):
    topic: forms.ModelChoiceField = forms.ModelChoiceField(None, label=_("Topic"))
    name = forms.CharField(label=_("New name"), max_length=MAX_TOPIC_LENGTH)

    def __init__(self, event: Event, data: Any) -> None:
        super().__init__(data)
        field: Any = self.fields["topic"]
        field.queryset = event.topics.exclude(position=None)
        field.label_from_instance = lambda topic: f"{topic.area}: {topic.name}"


def topics(request: HttpRequest, event: Event) -> HttpResponse:
    before = {topic.pk: topic for topic in event.topics.exclude(position=None)}
    tree = TreeForm(initial={"outline": write_outline((t.area, t.name) for t in before.values())})
    rename = RenameForm(event, request.POST if "rename" in request.POST else None)
    if rename.is_valid():
        with refusals_shown(request, rename):
            rename_topic(rename.cleaned_data["topic"], rename.cleaned_data["name"])
            messages.success(request, _("Renamed. Everyone who picked or pinned it keeps it."))
            return go_to("topics", event)
    elif request.method == "POST" and not rename.is_bound:
        tree = TreeForm(request.POST, request.FILES)
        tree.full_clean()
        tree.read_tree()
        if tree.is_valid():
            adopt_tree(event, tree.leaves)
            after = set(event.topics.exclude(position=None).values_list("pk", flat=True))
            counts = {"added": len(after - set(before)), "removed": len(set(before) - after)}
            messages.success(request, _("Saved: %(added)d added, %(removed)d removed.") % counts)
            return go_to("topics", event)
    return show(request, "topics", tree=tree, rename=rename, count=len(before))


ROUTES: list[Route] = [("topics/", topics, "topics")]
