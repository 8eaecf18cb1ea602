"""A job waits in the middle of its work while the data folder holds a file named as its task."""

import time
from pathlib import Path

from django.apps import AppConfig
from django.conf import settings


class Pausing(AppConfig):
    name = "tests.faults"
    path = str(Path(__file__).parent)

    def ready(self):
        from seren.core.jobs.running import Claim

        note = Claim.progress

        def note_and_wait(claim, fraction, stage=""):
            note(claim, fraction, stage)
            while fraction >= 0.3 and (settings.DATA_DIR / claim.job.task).exists():
                note(claim, fraction, "Paused")
                time.sleep(0.02)

        Claim.progress = note_and_wait
