import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from seren.core.jobs.running import run_pending
from seren.core.models import Job
from seren.insights.audits.files import TASK
from seren.insights.audits.models import FileAudit
from tests.support.factories import make_event, make_organiser

pytestmark = pytest.mark.django_db
SURVEY = "<b>name,grade,salary\n" + "".join(
    f"Secret {n},{'ABC'[n % 3]},{71234 + n % 3}\n" for n in range(30)
)


@pytest.fixture
def url(client):
    organiser = make_organiser()
    client.force_login(organiser)
    return f"/admin/core/event/{make_event(organiser).pk}/insights/audit/"


def upload(client, url, text):
    file = SimpleUploadedFile("survey.csv", text.encode())
    return client.post(url, {"file": file}, follow=True).text


def test_a_file_is_audited_and_only_names_and_counts_stay(client, url):
    upload(client, url, "replaced\nat once\n")
    assert "<progress" in upload(client, url, SURVEY)
    assert client.get(f"{url}schema.json").status_code == 302
    run_pending()

    page = client.get(url).text
    assert "like no other: 30 of 30" in page
    assert "<li>“&lt;b&gt;name”</li>" in page
    assert "Whoever has “grade” could work out about 100% of “salary”." in page
    assert client.get(f"{url}audit.json").json()["columns"]["grade"]["expected_matches"] == 10
    schema = client.get(f"{url}schema.json")
    assert {"kind": "order", "left": ["grade"], "right": "salary"} in schema.json()["dependencies"]
    assert not any(character.isdigit() for character in schema.text)
    [stored] = FileAudit.objects.values()
    assert stored["content"] is None
    assert not any(cell in json.dumps(stored) for cell in ("Secret", "7123"))

    run_pending(include_delayed=True)
    assert list(FileAudit.objects.values()) == [stored]
    client.post(url, {"forget": ""})
    assert not FileAudit.objects.exists()


def test_a_first_person_is_refused_or_else_shown_before_the_downloads(client, url):
    upload(client, url, "Ada,36\nBen,41\n")
    run_pending()
    assert "Line 1 seems to be a person" in client.get(url).text
    assert "Ada" not in repr(list(FileAudit.objects.values()))
    upload(client, url, "Ada,likes tea\nBen,hates it\n")
    run_pending()
    assert "“Ada”, “likes tea”" in client.get(url).text.partition("Download the safe")[0]


def test_an_unreadable_file_is_explained_and_deleted(client, url):
    upload(client, url, 'a,b\n1,"2\n')
    run_pending()
    assert "Line 2 opens a quotation mark" in client.get(url).text
    assert FileAudit.objects.get().content is None


def test_a_file_whose_audit_failed_is_not_kept(client, url):
    upload(client, url, SURVEY)
    Job.objects.filter(task=TASK).update(state=Job.State.FAILED)
    assert "could not finish" in client.get(url).text
    run_pending(include_delayed=True)
    assert FileAudit.objects.get().content is None
