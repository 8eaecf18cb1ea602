"""What the attendees' forms and the organisers' share."""

from typing import Any

from django.forms import ModelForm
from django.http import HttpRequest


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to. An empty POST binds it too, so that it shows its errors."""
    return request.POST if request.method == "POST" else None


class ChangesForm(ModelForm):
    """`changed_data` counts from what the page showed, so an old tab undoes nothing newer."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True
