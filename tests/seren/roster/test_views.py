import re
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from seren.roster import slips
from seren.roster.importing import forget_old_uploads
from seren.roster.models import Upload
from tests.support.factories import make_organiser
from tests.support.rosters import import_text


def upload(client, url, text):
    return client.post(url("roster"), {"file": SimpleUploadedFile("list.csv", text.encode())})


def printed(client, url, **fields):
    page = client.post(url("roster_slips"), {"who": "all", **fields}).text
    return dict(re.findall(r"<h2[^>]*>(.*?)</h2>.*?<code>(.*?)</code>", page, re.DOTALL))


def claims(event, code):
    return Client().post(f"/e/{event.slug}/sign-in/", {"code": code}).status_code == 302


def test_preview_correct_and_import(client, event, url):
    preview = upload(client, url, "Wer,Status,Diet\n<b>Ana</b>,paid,vegan\nAl,refunded,").url
    assert "No column is known to hold names" in client.post(preview).text
    page = client.get(f"{preview}?name=0").text
    assert "&lt;b&gt;Ana" in page
    assert "“Status” is “refunded”" in page
    assert not event.attendees.exists()

    assert (
        "1 added, 0 already there, 1 skipped" in client.post(f"{preview}?name=0", follow=True).text
    )
    assert [each.name for each in event.attendees.all()] == ["<b>Ana</b>"]
    assert not Upload.objects.exists()
    assert "Upload it again" in client.post(f"{preview}?name=0", follow=True).text


def test_a_long_preview_is_paged(client, url):
    preview = upload(client, url, "Name\n" + "\n".join(f"Person {n}" for n in range(120))).url
    assert client.get(f"{preview}?new=3").text.count("<td>Person") == 20


def test_an_unreadable_file_is_refused_and_not_held(client, url):
    assert "never closed" in upload(client, url, 'Name\n"Ana\nBo').text
    assert not Upload.objects.exists()


def test_a_held_file_is_private_and_expires(client, url):
    preview, stranger = upload(client, url, "Name\nAna").url, Client()
    stranger.force_login(make_organiser())
    assert stranger.get(preview).status_code == 404
    forget_old_uploads()
    assert Upload.objects.update(uploaded_at=timezone.now() - timedelta(minutes=61)) == 1
    assert client.get(preview).url == url("roster")
    forget_old_uploads()
    assert not Upload.objects.exists()


def test_an_entry_is_claimed_by_its_code_alone_and_once(client, event, url):
    import_text(event, "Name,Email\nAna,ana@x.org\nBo,")
    first, second = printed(client, url), printed(client, url)
    Client().post(f"/e/{event.slug}/", {"name": "Ana", "email": "ana@x.org", "languages": "en"})
    assert list(event.attendees.values_list("user", flat=True)) == [None, None]

    assert not claims(event, "AAAA-BBBB-CCCC")
    assert claims(event, first["Ana"])
    assert not claims(event, first["Ana"])
    assert not claims(event, second["Ana"])
    assert [each.name for each in event.attendees.exclude(user=None)] == ["Ana"]
    assert list(printed(client, url)) == ["Bo"]


def test_slips_stop_working_only_when_cancelled(client, event, url):
    import_text(event, "Name\nAna")
    code = printed(client, url)["Ana"]
    client.post(url("roster_cancel_slips"))
    assert not claims(event, code)
    assert claims(event, printed(client, url, who="new")["Ana"])


def test_a_long_run_of_slips_goes_on_where_it_stopped(client, event, url, monkeypatch):
    monkeypatch.setattr(slips, "MAX_SLIPS", 2)
    import_text(event, "Name\nCy\nBo\nAna")
    assert list(printed(client, url)) == ["Ana", "Bo"]
    assert list(printed(client, url, who="new")) == ["Cy"]
    assert list(printed(client, url, name="bo")) == ["Bo"]
