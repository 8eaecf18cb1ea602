import email.policy
import re
import socketserver
import threading
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from seren.core.jobs.running import run_pending
from seren.core.models import Code, Job
from seren.roster import mailing
from tests.support.rosters import import_text

LIST = "Name,Email\nAna,ana@x.org\nBo,bo@x.org\nCy,cy@x.org\nDi,"


class Smtp(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 hello\r\n")
        for line in self.rfile:
            command, reply = line.lower(), b"250 fine"
            if command.startswith(b"rcpt"):
                reply = self.server.replies.get(re.search(rb"<(.*)>", line)[1].decode(), reply)
            elif command.startswith(b"data"):
                self.wfile.write(b"354 go on\r\n")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.mails.append(
                    email.message_from_bytes(data, policy=email.policy.default)
                )
            self.wfile.write(reply + b"\r\n")


@pytest.fixture
def smtp(settings):
    with socketserver.TCPServer(("127.0.0.1", 0), Smtp) as server:
        server.mails, server.replies = [], {}
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        settings.EMAIL_USE_TLS = False
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def send(client, event, url, smtp):
    """Press the button, let the worker run, and return who was mailed."""
    import_text(event, LIST)

    def press(**fields):
        smtp.mails.clear()
        client.post(url("roster_mail"), fields)
        run_pending()
        return [mail["To"].partition("@")[0] for mail in smtp.mails]

    return press


def code_in(mail):
    return re.search(r"#([\w-]+)", mail.get_content())[1]


def test_everyone_is_invited_once_unless_asked(event, send, monkeypatch):
    monkeypatch.setattr(mailing, "MAILS_A_JOB", 2)
    assert send() == ["ana", "bo", "cy"]
    import_text(event, LIST + "\nEd,ed@x.org")
    event.attendees.filter(name="Bo").update(removed_at=timezone.now())
    assert send() == ["ed"]
    assert send(again="") == ["ana", "cy", "ed"]


def test_a_scanner_spends_nothing_and_the_owner_then_claims(event, send, smtp):
    send()
    code, page = code_in(smtp.mails[0]), f"/e/{event.slug}/sign-in/"
    assert f"{page}#{code}" in smtp.mails[0].get_content()
    assert Client().get(page, {"code": code}).status_code == 200
    assert not Code.objects.exclude(used_at=None).exists()
    Client().post(page, {"code": code})
    assert event.attendees.get(name="Ana").user.email == "ana@x.org"
    assert send(again="") == ["bo", "cy"]


def test_an_entry_is_claimed_with_a_code_mailed_to_its_address(event, smtp):
    import_text(event, LIST)
    phone, page = Client(), f"/e/{event.slug}/sign-in/"
    for address in ("stranger@x.org", "BO@x.org"):
        phone.post(page, {"email": address})
    run_pending()
    [mail] = smtp.mails
    phone.post(page, {"code": code_in(mail)})
    assert (mail["To"], event.attendees.exclude(user=None).get().name) == ("bo@x.org", "Bo")


def test_a_refused_address_is_shown_and_stops_nobody_else(client, url, send, smtp):
    smtp.replies["bo@x.org"] = b"550 unknown"
    assert send() == ["ana", "cy"]
    assert "bo@x.org" in client.get(url("roster_mail")).text
    assert not Code.objects.filter(sent_to="bo@x.org").exists()


def test_a_server_that_hangs_up_is_reported_and_the_rest_go_later(client, url, send, smtp):
    smtp.replies["bo@x.org"] = b"421 too many"
    assert send() == ["ana"]
    assert "The sending has stopped" in client.get(url("roster_mail")).text
    smtp.replies.clear()
    assert send() == ["bo", "cy"]


def test_a_worker_that_dies_repeats_only_the_mail_in_hand(event, send, smtp, monkeypatch):
    deliver = mailing._deliver

    def die_after_the_second(*arguments):
        accepted = deliver(*arguments)
        if len(smtp.mails) == 2:
            raise SystemExit
        return accepted

    monkeypatch.setattr(mailing, "_deliver", die_after_the_second)
    with pytest.raises(SystemExit):
        send()
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    run_pending()
    assert [mail["To"] for mail in smtp.mails] == ["ana@x.org", "bo@x.org", "bo@x.org", "cy@x.org"]
    Client().post(f"/e/{event.slug}/sign-in/", {"code": code_in(smtp.mails[1])})
    assert event.attendees.get(name="Bo").user


def test_an_events_name_stays_text_in_the_subject(event, send, smtp):
    event.name = "Café\r\nBcc: eve@x.org"
    event.save()
    send()
    assert smtp.mails[0]["Subject"] == "Your invitation to Café Bcc: eve@x.org"
    assert smtp.mails[0]["Bcc"] is None


def test_a_server_without_mail_says_so(client, event, url):
    assert "sends no e-mail" in client.post(url("roster_mail"), follow=True).text
