import io
import subprocess

import pytest
from django.core.management import CommandError, call_command

from recsys.talks.editing import save_talk, talks_of
from seren.core.models import Job
from tests.support.factories import make_event
from tests.support.stack import SEREN, environment

pytestmark = pytest.mark.django_db

HEAD = "Id,Title,Start,Track,Status\n"
SCALING = "1,Scaling up,2027-03-01 01:00,Data scaling,\n"
LOCKS = "2,Locks,2027-03-01 11:00,Web security,\n"


@pytest.fixture
def event():
    return make_event(time_zone="Africa/Nairobi")


@pytest.fixture
def run(event, tmp_path):
    def run(text, *options):
        (tmp_path / "file").write_text(text)
        out = io.StringIO()
        arguments = [tmp_path / "file", "--event", event.slug, *options]
        call_command("import_programme", *arguments, stdout=out, stderr=out)
        return out.getvalue()

    return run


def test_a_preview_needs_no_data_folder_and_prints_only_csv(tmp_path):
    (tmp_path / "file").write_text("Title,Start\nZoë,2027-07-01 10:00\nLater,\n")
    result = subprocess.run(
        [*SEREN, "import_programme", tmp_path / "file", "--preview", "--timezone", "Europe/London"],
        env=environment(tmp_path / "data", PYTHONIOENCODING="ascii"),
        capture_output=True,
    )
    assert result.stdout.decode() == "title,start\nZoë,2027-07-01T10:00:00+01:00\nLater,\n"
    assert b"Unscheduled" in result.stderr
    assert not (tmp_path / "data").exists()


def test_the_command_asks_for_a_zone(tmp_path):
    (tmp_path / "file").write_text(HEAD + LOCKS)
    with pytest.raises(CommandError, match="--timezone"):
        call_command("import_programme", tmp_path / "file", preview=True)
    with pytest.raises(CommandError, match="not a time zone"):
        call_command("import_programme", tmp_path / "file", preview=True, timezone="Europe")


def test_an_import_uses_the_events_zone_proposes_topics_and_retrains(event, run):
    run(HEAD + SCALING)
    talk = talks_of(event).get()
    assert talk.starts_at.isoformat() == "2027-02-28T22:00:00+00:00"
    assert talk.topics[0] == event.topics.get(name="Data scaling").pk
    assert Job.objects.filter(event=event, task__contains="retrain").exists()


def test_a_moved_talk_keeps_its_uid_and_its_corrected_topics(event, run):
    run(HEAD + SCALING + LOCKS)
    before = save_talk(event, talks_of(event).get(title="Locks").pk, {"topics": []})
    assert "0 updated, 2 unchanged" in run(HEAD + SCALING + LOCKS)
    assert "1 updated" in run(HEAD + SCALING + LOCKS.replace("11:00", "15:00"))
    after = talks_of(event).get(title="Locks")
    assert (after.uid, after.sequence, after.topics) == (before.uid, 1, [])
    assert after.starts_at.hour == 12


def test_renumbered_rows_do_not_swap_talks(event, run):
    run(HEAD + SCALING + LOCKS)
    before = set(talks_of(event).values_list("uid", "title"))
    run(HEAD + "1,New,2027-03-01 00:00,,\n2" + SCALING[1:] + "3" + LOCKS[1:])
    assert before < set(talks_of(event).values_list("uid", "title"))


def test_talks_that_go_are_reported_and_cancelled_ones_deleted(event, run):
    run(HEAD + SCALING + LOCKS + "3,Third,,,\n")
    save_talk(event, None, {"title": "By hand"})
    report = run(HEAD + SCALING + "3,Third,,,cancelled\n")
    assert "“Locks”: No longer in the file" in report
    assert {talk.title for talk in talks_of(event)} == {"Scaling up", "Locks", "By hand"}
    run(HEAD + SCALING, "--delete-gone")
    assert {talk.title for talk in talks_of(event)} == {"Scaling up", "By hand"}


def test_a_failure_at_the_last_step_stores_nothing(event, run, monkeypatch):
    monkeypatch.setattr("recsys.talks.importing.items_changed", lambda event: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run(HEAD + SCALING)
    assert not talks_of(event).exists()
