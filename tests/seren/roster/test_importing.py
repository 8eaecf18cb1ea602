import csv
import io
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seren.core.accounts.codes import issue_code
from seren.core.events.cards import update_profile
from seren.core.events.joining import sign_in
from seren.core.models import Attendee, Code
from seren.roster import importing
from seren.roster.models import Listing
from tests.support.factories import make_attendee, make_event
from tests.support.rosters import import_text
from tests.support.stack import ROOT, SEREN, environment

pytestmark = pytest.mark.django_db
SAMPLES = ROOT.parent / "shared/data/rosters"
LIST = "Name,Email,Company\nAna,ana@x.org,Acme\nRui,ana@x.org,Acme\nBo,,\n"


def stored(event):
    return list(event.attendees.order_by("pk").values_list("name", "email", "organisation"))


def everything(event):
    return list(event.attendees.order_by("pk").values())


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="The sample rosters are absent.")
def test_the_samples_are_previewed_and_stored_as_expected():
    _header, *expected = csv.reader((SAMPLES / "expected.csv").read_text().splitlines())
    for name in {row[0] for row in expected}:
        rows, out, event = (
            [row[1:] for row in expected if row[0] == name],
            io.StringIO(),
            make_event(),
        )
        call_command("import_roster", SAMPLES / name, "--preview", stdout=out)
        call_command("import_roster", SAMPLES / name, event=event.slug)
        assert list(csv.reader(out.getvalue().splitlines()))[1:] == rows
        assert stored(event) == list(map(tuple, rows))


def test_a_preview_needs_no_data_folder_and_prints_only_csv(tmp_path):
    (tmp_path / "list.csv").write_text("Wer,Status\n=Zoë,paid\nAl,refunded\n")
    result = subprocess.run(
        [*SEREN, "import_roster", tmp_path / "list.csv", "--preview", "--column", "name=wer"],
        env=environment(tmp_path / "data", PYTHONIOENCODING="ascii"),
        capture_output=True,
    )
    assert result.stdout.decode() == "name,email,organisation\n=Zoë,,\n"
    assert b"Skipped line 3 (Al)" in result.stderr
    assert not (tmp_path / "data").exists()


def test_the_command_names_what_is_wrong(tmp_path):
    (tmp_path / "list.csv").write_text(LIST)
    with pytest.raises(CommandError, match="No event"):
        call_command("import_roster", tmp_path / "list.csv", event="nowhere")
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_roster", tmp_path / "absent.csv", preview=True)


def test_one_more_row_adds_one_attendee_whatever_happened_since():
    event = make_event()
    import_text(event, LIST)
    for attendee in event.attendees.exclude(name="Bo"):
        sign_in(issue_code(Code.Kind.INVITATION, attendee=attendee), None, "test")
        attendee.refresh_from_db()
        changes = {"name": f"Dr {attendee.pk}", "email": f"{attendee.pk}@y.org", "organisation": ""}
        update_profile(attendee, changes)
    event.attendees.filter(name="Bo").update(removed_at=timezone.now())
    before = everything(event)

    import_text(event, LIST + "Cy,,\n")

    assert everything(event)[:-1] == before
    assert stored(event)[-1] == ("Cy", "", "")


def test_those_who_joined_by_link_are_recognised_and_stay_so():
    event = make_event()
    make_attendee(event, name="Annie", email="ana@x.org")
    bo = make_attendee(event, name="bo")
    assert [each.name for each in import_text(event, LIST).new] == ["Rui"]
    update_profile(bo, {"name": "Boris"})
    assert import_text(event, LIST).new == []


def test_a_later_file_fills_blanks_but_never_shares_an_address():
    event = make_event()
    import_text(event, LIST)
    import_text(event, "Name,Email,Company\nBo,bo@x.org,Bank\nEd,ana@x.org,\nAna,other@x.org,")
    assert stored(event)[2:] == [
        ("Bo", "bo@x.org", "Bank"),
        ("Ed", "", ""),
        ("Ana", "other@x.org", ""),
    ]


def test_a_failure_half_way_stores_nothing(monkeypatch):
    event = make_event()
    monkeypatch.setattr(importing, "_complete", lambda present: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        import_text(event, LIST)
    assert stored(event) == []


def test_a_listing_holds_no_address_and_goes_with_its_attendee():
    import_text(make_event(), LIST)
    assert "x.org" not in str(list(Listing.objects.values()))
    Attendee.objects.filter(name="Rui").delete()
    assert Listing.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_simultaneous_imports_double_nobody():
    event, text = make_event(), "Name\n" + "\n".join(f"Person {n}" for n in range(500))

    def run(_):
        try:
            return len(import_text(event, text).new)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(run, range(2))) == [0, 500]


CELLS = (["Al", "AL", "Bo"], ["", "a@x.org", "b@x.org"], ["", "X", "Y"], ["", "1", "2"], ["", "7"])
FILES = st.lists(st.tuples(*map(st.sampled_from, CELLS)).map(",".join), max_size=7)


@settings(derandomize=True, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck))
@given(st.lists(FILES, min_size=1, max_size=3))
def test_any_import_only_adds_and_its_repeat_adds_nobody(files):
    event = make_event()
    for rows in files:
        text, before = "\n".join(["Name,Email,Company,Order ID,User ID", *rows]), stored(event)
        import_text(event, text)
        after = stored(event)
        assert import_text(event, text).new == []
        assert stored(event) == after
        for old, new in zip(before, after[: len(before)], strict=True):
            assert all(was in ("", now) for was, now in zip(old, new, strict=True))
        addresses = [email for _name, email, _organisation in after if email]
        assert len(addresses) == len(set(addresses))
