from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from seren.core.formats.files import MAX_BYTES, MAX_ROWS
from seren.core.formats.roster_columns import Columns, guess_columns
from seren.core.formats.tables import Table
from seren.core.models import Attendee, Event
from seren.organising.search import people_matching
from seren.roster.mailing import unclaimed
from seren.roster.models import Invitation
from seren.roster.slips import slip_codes

_MOST_CHOICES = 500
_COLUMN_LABELS = {
    "name": _("Name"),
    "first_name": _("First name"),
    "last_name": _("Last name"),
    "email": _("E-mail address"),
    "organisation": _("Organisation"),
    "status": _("Ticket status or reply"),
    "order_status": _("Order status"),
    "cancelled": _("Marked if cancelled"),
    "buyer_email": _("Buyer’s address"),
    "order": _("Order number"),
    "quantity": _("Number of tickets"),
    "member": _("Member id"),
}


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        max_length=255,
        help_text=_("CSV, TSV or XLSX, with up to %(rows)s rows and %(size)d MB.")
        % {"rows": f"{MAX_ROWS:,}", "size": MAX_BYTES // 2**20},
    )


class ColumnsForm(forms.Form):
    """Starts from the guess, and takes the organiser's corrections from the query string."""

    def __init__(self, table: Table, query: Any) -> None:
        guess = guess_columns(table)._asdict()
        super().__init__({name: query.get(name, guess[name]) for name in Columns._fields})
        choices = [("", _("(none)"))] + [
            (str(index), self._describe(table, index))
            for index in range(len(table.header.cells))
            if index < _MOST_CHOICES or index in guess.values()
        ]
        for name in Columns._fields:
            self.fields[name] = forms.TypedChoiceField(
                label=_COLUMN_LABELS[name],
                choices=choices,
                coerce=int,
                empty_value=None,
                required=False,
            )

    @staticmethod
    def _describe(table: Table, index: int) -> Any:
        example = next(filter(None, (row.cell(index) for row in table.rows[:20])), "")
        parts = [Truncator(text[:99]).chars(30) for text in (table.header.cell(index), example)]
        return f"{index + 1}. {': '.join(filter(None, parts))}"


class SlipsForm(forms.Form):
    who = forms.ChoiceField(
        label=_("For"),
        choices=[
            ("new", _("Those who have no slip yet")),
            ("unmailed", _("Those who have had no mail")),
            ("all", _("All who have not signed in")),
        ],
    )
    name = forms.CharField(label=_("Only this name or organisation"), required=False)

    def entries(self, event: Event) -> QuerySet[Attendee]:
        entries = unclaimed(event).filter(people_matching(self.cleaned_data["name"]))
        if self.cleaned_data["who"] == "new":
            return entries.exclude(pk__in=slip_codes(event).values("attendee"))
        if self.cleaned_data["who"] == "unmailed":
            return entries.exclude(invitation__state=Invitation.State.SENT)
        return entries
