"""import-linter holds the direction of imports and keeps Django out of the engines."""

import subprocess
import sys

from tests.support.stack import environment

LOAD_THE_WEB_PROCESS = """
import sys
import seren.asgi, seren.urls
from django.template import engines
engines.all()  # Loads every template tag.
print(*sys.modules)
"""


def test_web_processes_load_no_heavy_library(tmp_path):
    command = [sys.executable, "-c", LOAD_THE_WEB_PROCESS]
    loaded = set(subprocess.check_output(command, env=environment(tmp_path), text=True).split())
    assert "django.contrib.admin" in loaded
    assert loaded & {"torch", "numba", "sklearn"} == set()
