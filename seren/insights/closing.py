"""The one question asked of everyone at the end. It stays open after the event is over."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from matching.meetings import meetings_of
from seren.core.errors import Conflict
from seren.core.models import Attendee
from seren.insights.models import ClosingAnswer

QUESTION = _("Did you make more meaningful connections than you would have otherwise?")


def answer_closing_question(attendee: Attendee, answer: ClosingAnswer.Answer) -> None:
    if not meetings_of(attendee).exists():
        raise Conflict("no_meetings", str(_("This question opens after your first meeting.")))
    # The same answer again must not count as a change towards the next release.
    if not ClosingAnswer.objects.filter(attendee=attendee, answer=answer).exists():
        ClosingAnswer.objects.update_or_create(attendee=attendee, defaults={"answer": answer})


def describe_closing_question(attendee: Attendee) -> dict[str, Any]:
    given = ClosingAnswer.objects.filter(attendee=attendee).values_list("answer", flat=True)
    return {"question": str(QUESTION), "answer": given.first()}
