from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.urls import reverse

from seren.core.errors import Refusal
from seren.core.import_command import event_named
from seren.core.models import Event
from seren.federation.command import FederationCommand
from seren.federation.invitations import read_invitation
from seren.federation.membership import require_permission
from seren.federation.terms import CLICKS

if TYPE_CHECKING:
    from seren.federation.courses import Course


class Command(FederationCommand):
    help = "Join a coordinator's run with one event, whose organiser has turned federation on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("invitation", type=Path, help="the file that the coordinator sent you")
        add("--event", required=True, metavar="SLUG", help="the event's link name")
        add = parser.add_argument_group("with --model ctgan").add_argument
        add("--population", type=Path, metavar="FOLDER", help="it holds people.csv and topics.csv")
        add(
            "--people-were-told",
            action="store_true",
            help="affirm that these people were told that their topics train a shared model",
        )
        add(
            "--no-noise",
            action="store_true",
            help="send exact updates if the coordinator asks, and the organiser has allowed it",
        )

    def run(self, options: dict[str, Any]) -> None:
        _check_options(options)
        event, invitation = event_named(options["event"]), read_invitation(options["invitation"])
        require_permission(event, private=not options["no_noise"])
        course = _course(event, options)

        from seren.federation.joining import take_part

        take_part(event, invitation, course, self.say, may_omit_noise=options["no_noise"])
        page = settings.PUBLIC_URL + reverse("admin:event_federation", args=[event.pk])
        self.say(f"Done. The results, and all that was sent: {page}")


def _check_options(options: dict[str, Any]) -> None:
    if options["model"] == CLICKS:
        if options["no_noise"]:
            raise Refusal("needs_noise", "Attendees' clicks are never sent without noise.")
        if options["population"]:
            raise Refusal("options", "A population is for --model ctgan.")
    elif not options["population"]:
        raise Refusal("options", "--model ctgan needs --population FOLDER.")
    elif not options["people_were_told"]:
        raise Refusal(
            "not_told",
            "Only people who were told may be learned from. If everyone in the file was told "
            "that their topics train a model with other events, add --people-were-told.",
        )


def _course(event: Event, options: dict[str, Any]) -> "Course":
    if options["model"] == CLICKS:
        from seren.federation.click_course import ClickCourse

        return ClickCourse(event)
    from seren.federation.population_course import PopulationCourse

    return PopulationCourse(event, options["population"])
