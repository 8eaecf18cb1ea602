from django.urls import include, path, re_path

from matching.meetings import MEETING_ID
from seren.people.pages import account, entrance, home, installing, meetings, own_data, safety
from seren.people.pages.discover import discover
from seren.people.pages.snapshot import Snapshot

app_name = "people"

_meeting = f"^meetings/(?P<meeting>{MEETING_ID})"
event_patterns = [
    path("", entrance.event_page, name="event"),
    path("sign-in/", entrance.sign_in_page, name="sign_in"),
    path("topics/", home.topics, name="topics"),
    path("discover/", discover, name="discover"),
    path("meetings/", meetings.meeting_list, name="meetings"),
    re_path(f"{_meeting}/$", meetings.rating, name="rating"),
    re_path(f"{_meeting}/chat/$", meetings.chat, name="chat"),
    re_path(f"{_meeting}/move/$", safety.move, name="move"),
    re_path(f"{_meeting}/snapshot$", Snapshot.as_view()),
    path("snapshot", Snapshot.as_view()),
    path("offline/", home.offline_home),
    path("manifest.json", installing.manifest, name="manifest"),
    path("announcements/", home.announcements, name="announcements"),
    path("connections/", meetings.connections, name="connections"),
    path("closing-question/", meetings.closing, name="closing"),
    path("people/<int:person_id>/", safety.person, name="person"),
    path("people/<int:person_id>/unblock/", safety.lift_block, name="unblock"),
    path("people/<int:person_id>/report/", safety.report_person, name="report_person"),
    path("messages/<int:message_id>/report/", safety.report_message),
    path("me/blocked/", safety.block_list, name="blocked"),
    path("me/data/", own_data.my_data, name="my_data"),
    path("me/federation/", own_data.federation, name="federation"),
    path("me/", account.profile, name="profile"),
    path("me/code/", account.code, name="code"),
    path("me/devices/", account.devices, name="devices"),
]
urlpatterns = [
    path("", entrance.index, name="index"),
    path("sign-out/", account.sign_out, name="sign_out"),
    path("worker.js", installing.service_worker, name="worker"),
    path("e/<slug:slug>/", include(event_patterns)),
]
