"""Build the wheel, install it in a venv of its own, and use it from another folder.

Run by .ci/run, and not by pytest, since it downloads every dependency. Give a git URL or a wheel
to check that instead.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.stack import ROOT, Stack, wait_for

START_A_ROUND = """
from matching.models import Presence
from matching.presence import set_presence
from matching.rounds import start_round
from seren.core.events.joining import join
from seren.core.events.topics import save_tree
event = Event.objects.create(name="Installed meetup", slug="installed")
save_tree(event, [("Web", "Forms"), ("Web", "Caching"), ("Data", "Queries"), ("Data", "Charts")])
for name in "ABCD":
    set_presence(join(event, {"name": name}, None, "check")[0], Presence.State.HERE)
start_round(event)
"""
ASSETS = ["/static/device/device.js", "/static/admin/css/base.css"]


def install(folder, source):
    if source is None:
        subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
        [source] = folder.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", source], check=True)
    return folder / "venv/bin/seren"


def modification_times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def check(folder, command):
    [packages] = folder.glob("venv/lib/*/site-packages")
    for source, installed in [
        ("templates", "seren/templates"),
        ("seren/core/events/starters",) * 2,
    ]:
        expected = sorted(path.name for path in (ROOT / source).rglob("*.*"))
        assert expected, source
        assert sorted(path.name for path in (packages / installed).rglob("*.*")) == expected

    untouched = modification_times(packages)
    with Stack(folder, program=[command], PYTHONPATH="") as stack:

        def shell(code):
            arguments = [command, "shell", "--verbosity=0", "--command", code]
            return subprocess.check_output(arguments, env=stack.environment, text=True).strip()

        shell(START_A_ROUND)
        with stack.client() as browser:
            page = browser.get("/e/installed/", follow_redirects=True).raise_for_status()
            assert "Installed meetup" in page.text
            for path in ASSETS + re.findall(r'"(/static/[^"]+\.\w+)"', page.text):
                browser.get(path).raise_for_status()
        wait_for(lambda: shell("print(Job.objects.earliest('pk').state)") == "done", 300)
        assert "Traceback" not in stack.log, stack.log
    assert modification_times(packages) == untouched
    print("The installed command serves pages and seats a round, and leaves its own files alone.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="seren-installed-") as name:
        command = install(Path(name), sys.argv[1] if sys.argv[1:] else None)
        os.chdir(name)
        check(Path(name), command)
