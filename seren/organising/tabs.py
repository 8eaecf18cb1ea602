"""An event's tabs, in order. Listing one here routes it, and shuts other organisers out of it."""

from django.utils.translation import gettext_lazy as _

from seren.insights import views as results
from seren.organising import (
    campaigns,
    insights,
    keep_apart,
    people,
    person_actions,
    programme,
    rooms,
    sliders,
    team,
    timetable,
    topics,
)
from seren.organising.console import views as console
from seren.organising.display import views as display
from seren.organising.pages import Tab
from seren.roster import views as roster

TABS = [
    Tab(_("Console"), [*console.ROUTES, *display.ROUTES]),
    Tab(_("People"), [*people.ROUTES, *person_actions.ROUTES, *keep_apart.ROUTES]),
    Tab(_("Roster"), roster.ROUTES),
    Tab(_("Rooms"), rooms.ROUTES),
    Tab(_("Timetable"), timetable.ROUTES),
    Tab(_("Topics"), topics.ROUTES),
    Tab(_("Talks"), programme.ROUTES),
    Tab(_("Campaigns"), campaigns.ROUTES),
    Tab(_("Private questions"), sliders.ROUTES),
    Tab(_("Results"), results.ROUTES),
    Tab(_("Insights"), insights.ROUTES),
    Tab(_("Organisers"), team.ROUTES),
]
