"""An event's tabs, in order. Listing one here routes it, and shuts other organisers out of it."""

from django.utils.translation import gettext_lazy as _

from seren.organising import people, sliders, team, topics
from seren.organising.console import views as console
from seren.organising.pages import Tab
from seren.roster import views as roster

TABS = [
    Tab(_("Console"), console.ROUTES),
    Tab(_("People"), people.ROUTES),
    Tab(_("Roster"), roster.ROUTES),
    Tab(_("Topics"), topics.ROUTES),
    Tab(_("Private questions"), sliders.ROUTES),
    Tab(_("Organisers"), team.ROUTES),
]
