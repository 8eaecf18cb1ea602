from django.urls import include, path, re_path

from matching.meetings import MEETING_ID
from seren.people.pages import account, entrance, home, meetings

app_name = "people"

event_patterns = [
    path("", entrance.event_page, name="event"),
    path("sign-in/", entrance.sign_in_page, name="sign_in"),
    path("topics/", home.topics, name="topics"),
    path("meetings/", meetings.meeting_list, name="meetings"),
    re_path(rf"^meetings/(?P<meeting>{MEETING_ID})/$", meetings.rating, name="rating"),
    path("me/", account.profile, name="profile"),
    path("me/code/", account.code, name="code"),
    path("me/devices/", account.devices, name="devices"),
]
urlpatterns = [
    path("", entrance.index, name="index"),
    path("sign-out/", account.sign_out, name="sign_out"),
    path("e/<slug:slug>/", include(event_patterns)),
]
