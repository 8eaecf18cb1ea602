"""Everything under /api/. The stream is not here: `seren.asgi` serves it without Django."""

from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from matching import api as matching
from matching.meetings import MEETING_ID
from privacy import api as privacy
from recsys import api as recsys
from seren.chat import api as chat
from seren.core.api import accounts, events
from seren.core.api.views import Nowhere
from seren.insights.api import ClosingQuestion
from seren.people.api import blocks, connections, own_data
from seren.people.api.push import Push
from seren.people.api.state import State

app_name = "api"

_meeting = f"^meetings/(?P<meeting>{MEETING_ID})"
_event = [
    path("topics", events.Topics.as_view(), name="topics"),
    path("join", events.Join.as_view(), name="join"),
    path("mailed-code", events.MailedCode.as_view(), name="mailed-code"),
    path("me", events.Me.as_view(), name="me"),
    path("federation", events.Federation.as_view(), name="federation"),
    path("state", State.as_view(), name="state"),
    path("privacy", privacy.Privacy.as_view(), name="privacy"),
    path("reports", privacy.Reports.as_view(), name="reports"),
    path("presence", matching.MyPresence.as_view(), name="presence"),
    path("meetings", matching.Meetings.as_view(), name="meetings"),
    re_path(f"{_meeting}$", matching.Meeting.as_view(), name="meeting"),
    re_path(f"{_meeting}/rating$", matching.MeetingRating.as_view(), name="rating"),
    re_path(f"{_meeting}/nobody-came$", matching.NobodyCame.as_view(), name="nobody-came"),
    re_path(f"{_meeting}/move$", blocks.Move.as_view(), name="move"),
    re_path(f"{_meeting}/messages$", chat.Messages.as_view(), name="messages"),
    path("announcements", chat.Announcements.as_view(), name="announcements"),
    path("complaints", chat.Complaints.as_view(), name="complaints"),
    path("blocks", blocks.Blocks.as_view(), name="blocks"),
    path("blocks/<int:person>", blocks.Block.as_view(), name="block"),
    path("connections", connections.Connections.as_view(), name="connections"),
    path("connections/<int:person>/vcard", connections.VCard.as_view(), name="vcard"),
    path("calendar", connections.Calendar.as_view(), name="calendar"),
    path("closing-question", ClosingQuestion.as_view(), name="closing-question"),
    path("push", Push.as_view(), name="push"),
    path("my-data", own_data.MyData.as_view(), name="my-data"),
    path("staff-actions", own_data.StaffActions.as_view(), name="staff-actions"),
    path("bundle", recsys.Bundle.as_view(), name="bundle"),
    path("items/<int:item>/image", recsys.Image.as_view(), name="item-image"),
    path("discoveries", recsys.Discoveries.as_view(), name="discoveries"),
    path("suggestions", recsys.Suggestions.as_view(), name="suggestions"),
    path("taps/<int:item>", recsys.Tap.as_view(), name="tap"),
    path("taps/<int:item>/contact", recsys.Contact.as_view(), name="contact"),
    path("wishes/<int:person>", recsys.Wish.as_view(), name="wish"),
    path("slot", recsys.Slot.as_view(), name="slot"),
    path("slot/<int:impression>/click", recsys.Click.as_view(), name="click"),
]
_docs = SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="api/docs.html")

urlpatterns = [
    path("v1/events/<slug:slug>/", include(_event)),
    path("v1/events/<slug:slug>", events.Description.as_view(), name="event"),
    path("v1/sign-in", accounts.SignIn.as_view(), name="sign-in"),
    path("v1/sign-out", accounts.SignOut.as_view(), name="sign-out"),
    path("v1/account/code", accounts.PersonalCode.as_view(), name="personal-code"),
    path("v1/account/events", events.MyEvents.as_view(), name="my-events"),
    path("v1/account/tokens", accounts.Tokens.as_view(), name="tokens"),
    path("v1/account/tokens/<slug:id>", accounts.Token.as_view(), name="token"),
    path("v1/schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("v1/docs", _docs, name="docs"),
    re_path("", Nowhere.as_view()),
]
