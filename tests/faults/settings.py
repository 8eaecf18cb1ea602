"""The real settings, and a way to stop a real job half-way."""

from seren.settings import *  # noqa: F403
from seren.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.faults.pausing.Pausing"]
