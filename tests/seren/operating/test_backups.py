import json
import subprocess
import zipfile
from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command

from benchmarks.services import Postgres, are_installed
from matching.ratings import rate
from seren.chat.messages import send_message
from seren.core.jobs.running import run_pending
from seren.operating.backups import expire_kept_backups, kept_folder
from seren.people.erasure import enforce_retention
from tests.support.factories import make_attendees, make_event, make_organiser, run_round, seat_of
from tests.support.stack import SEREN, environment

pytestmark = pytest.mark.django_db(transaction=True)

USE_IT = """
from seren.core.accounts.tokens import authenticate
from seren.core.artifacts.versions import load_current
from seren.core.events.joining import join
event = Event.objects.get()
assert authenticate({token!r}) and load_current(event, "ratings")
assert join(event, {{"name": "New"}}, None, "test")[0].pk > {last_id}
"""


def seren(folder, *arguments, **variables):
    command = [*SEREN, *map(str, arguments)]
    return subprocess.run(
        command, env=environment(folder, **variables), capture_output=True, text=True
    )


def contents(backup):
    """Rows in any order, with JSON objects compared as objects."""
    with zipfile.ZipFile(backup) as archive:
        files = {name: archive.read(name).splitlines() for name in archive.namelist()}
    key = json.loads(files.pop("manifest.json")[0])["secret_key"]
    return key, {
        name: sorted(json.dumps(json.loads(line), sort_keys=True) for line in lines)
        for name, lines in files.items()
    }


@pytest.fixture
def people(settings, tmp_path):
    settings.DATA_DIR = tmp_path / "original"
    event = make_event(make_organiser(), retention_days=28)
    people = make_attendees(event, 4, about='Zoë 李 \\ "quoted"')
    round_ = run_round(event)
    for person, other in zip(people, reversed(people), strict=True):
        rate(person, seat_of(person, round_), 4, keep_in_touch=[other.pk])
        send_message(person, seat_of(person, round_), "Two\nlines")
    run_pending(include_delayed=True)
    return people


def round_trip(backup, folder, people, **variables):
    restored = seren(folder, "restore", backup, **variables)
    assert restored.returncode == 0, restored.stderr
    again = seren(folder, "backup", **variables).stdout.strip()
    assert contents(again) == contents(backup)
    code = USE_IT.format(token=people[0].token, last_id=people[-1].pk)
    used = seren(folder, "shell", "--command", code, **variables)
    assert used.returncode == 0, used.stderr
    return again


def test_a_backup_restores_whole_into_sqlite_but_never_over_data(people, tmp_path):
    backup = tmp_path / "backup.zip"
    call_command("backup", backup)
    assert backup.stat().st_mode & 0o777 == 0o600
    assert len(contents(backup)[1]["chat_message.jsonl"]) == 1 + 4
    round_trip(backup, tmp_path / "new", people)
    assert "in use" in seren(tmp_path / "new", "restore", backup).stderr


@pytest.mark.skipif(not are_installed(), reason="It needs PostgreSQL and Redis installed.")
def test_a_backup_moves_an_installation_to_postgresql(people, tmp_path):
    call_command("backup", tmp_path / "backup.zip")
    with Postgres(durable=False) as server:
        round_trip(tmp_path / "backup.zip", tmp_path / "new", people, DATABASE_URL=server.url)


def test_a_cut_off_backup_is_refused(people, tmp_path):
    backup = tmp_path / "backup.zip"
    call_command("backup", backup)
    backup.write_bytes(backup.read_bytes()[:-100])
    assert "not a whole Seren backup" in seren(tmp_path / "new", "restore", backup).stderr


def test_kept_backups_go_when_an_event_in_them_is_erased(people):
    call_command("backup")
    for day, kept in ((27, 1), (29, 0)):
        with time_machine.travel(people[0].event.ends_at + timedelta(days=day)):
            enforce_retention()
            expire_kept_backups()
        assert len(list(kept_folder().iterdir())) == kept
