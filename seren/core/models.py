"""Django looks for an app's models here; each is defined beside the code that uses it."""

from seren.core.accounts.models import Code, RateCount, User
from seren.core.api.models import Receipt
from seren.core.artifacts.models import Artifact
from seren.core.events.models import Attendee, Event, Topic, TopicLine
from seren.core.jobs.models import Job
from seren.core.live.models import Feed, Update

__all__ = [
    "Artifact",
    "Attendee",
    "Code",
    "Event",
    "Feed",
    "Job",
    "RateCount",
    "Receipt",
    "Topic",
    "TopicLine",
    "Update",
    "User",
]
