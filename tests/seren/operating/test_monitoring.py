import socket
import subprocess
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from matching.rounds import start_round
from seren.operating.checkup import Verdict, check_up
from seren.operating.models import Heartbeat
from tests.support.factories import make_event
from tests.support.stack import SEREN, wait_for


def test_a_running_installation_is_ready_checks_up_and_backs_up(stack, tmp_path):
    def seren(*arguments):
        return subprocess.run(
            [*SEREN, *arguments], env=stack.environment, capture_output=True, text=True
        )

    with stack.client() as monitor:
        wait_for(lambda: all(monitor.get("/readyz").json()["workers"].values()))
    result = seren("checkup")
    assert "ok       workers" in result.stdout
    assert f"Phones cannot reach {stack.url}" in result.stdout
    assert result.returncode == 1
    assert seren("backup", tmp_path / "backup.zip").returncode == 0


@pytest.mark.django_db
def test_without_a_database_it_is_alive_but_not_ready(client):
    def down(*_):
        raise OperationalError

    assert client.get("/readyz").json()["workers"] == {"rounds": False, "slow": False}
    with connection.execute_wrapper(down):
        assert (client.get("/healthz").status_code, client.get("/readyz").status_code) == (200, 503)


@pytest.mark.django_db
def test_metrics_need_their_token_and_name_no_event(client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "sesame"
    assert client.get("/metrics").status_code == 404
    event = make_event(slug="secret-slug")
    start_round(event)
    client.get("/e/secret-slug/")

    text = client.get("/metrics", headers={"Authorization": "Bearer sesame"}).text
    samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
    jobs = [(s.labels, s.value) for s in samples if s.name == "seren_jobs"]
    assert jobs == [({"queue": "rounds", "state": "queued"}, 1)]
    assert any(s.labels.get("route") == "people:event" for s in samples)
    assert "secret-slug" not in text


@pytest.mark.django_db
def test_the_checkup_names_each_thing_that_is_wrong(settings):
    Heartbeat("rounds", timezone.now() + timedelta(minutes=2)).save()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.PUBLIC_URL = f"http://127.0.0.1:{settings.EMAIL_PORT}"
        found = {finding.subject: finding for finding in check_up(people=10**10)}
    wrong = {subject for subject, finding in found.items() if finding.verdict == Verdict.PROBLEM}
    assert wrong - {"disk"} == {"workers", "address", "mail", "clock", "file limit"}
    assert "slow worker" in found["workers"].text
    assert found["HTTPS"].verdict == Verdict.NOTE
