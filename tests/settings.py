import os

os.environ["SEREN_SECRET_KEY"] = "tests"

from seren.settings import *  # noqa: F403
