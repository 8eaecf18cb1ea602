import csv
import io
from random import Random
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from privacy.models import Release
from seren.core.events.topics import save_tree
from seren.core.jobs.running import run_pending
from seren.insights.synthetic.models import SyntheticTable
from seren.rehearsal.population import read_population
from seren.rehearsal.simulator import Character, SignUpDesk
from tests.support.api import Api
from tests.support.factories import TREE, make_attendee, make_event, make_organiser


class Pages:
    def __init__(self, client):
        organiser = make_organiser()
        client.force_login(organiser)
        self.client, self.event = client, make_event(organiser)

    def url(self, page):
        return reverse(f"admin:event_synthetic{page}", args=[self.event.pk])

    def get(self, page="", **query):
        return self.client.get(self.url(page), query)

    def post(self, page="", file=None, **data):
        """The page once the worker has finished."""
        files = {"file": SimpleUploadedFile("a.csv", file)} if file else {}
        response = self.client.post(self.url(page), {**data, **files})
        if response.status_code == 302:
            run_pending(include_delayed=True)
            response = self.get(page)
        return response.text

    def sign_up(self, people, *topics, pins=1):
        desk, leaves = (
            SignUpDesk(self.event, Random(people)),
            list(self.event.topics.exclude(position=None)),
        )
        character = Character([leaves[at] for at in topics])
        return [desk.sign_up(character, pins, name="Ada") for _ in range(people)]

    def population(self, folder, page="_download"):
        ZipFile(io.BytesIO(self.get(page).getvalue())).extractall(folder)
        return read_population(folder)


@pytest.fixture
def pages(db, client):
    return Pages(client)


def rows_of(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


def survey(separator=",", above=""):
    rng = Random(0)
    lines = ["E-mail,Role,Years,Diet"]
    for n in range(90):
        role = rng.choice(["Student", "=Boss"])
        years = rng.randrange(5) + 20 * (role != "Student")
        lines.append(f"p{n}@example.org,{role},{years},{rng.choice(['Any', 'Vegan'])}")
    return (above + "\n".join(lines).replace(",", separator)).encode()


def people_csv(*lists):
    rows = [f"{n},{topics}" for n, topics in enumerate(lists * 20)]
    return "\n".join(["person,topics", *rows]).encode()


def test_the_crowd_needs_ten_people_and_moves_in_steps_of_ten(pages, tmp_path):
    pages.sign_up(9, 0, 5)
    assert "Withheld until at least 10 people" in pages.post()
    assert pages.get("_download").status_code == pages.get("_audiences").status_code == 404

    [leaver] = pages.sign_up(1, 0, 5)
    assert "10 synthetic attendees" in pages.post()
    first = pages.population(tmp_path), Release.objects.get().value, pages.get("_audiences").content

    leaver.delete()
    pages.event.attendees.update(pins=[])
    pages.sign_up(9, 8, 9)
    pages.post(picks=8)
    assert "Updated once 10 more people" in pages.post()
    again = pages.population(tmp_path), Release.objects.get().value, pages.get("_audiences").content
    assert again == first

    pages.sign_up(1, 8, 9)
    assert "19 synthetic attendees" in pages.post()
    assert pages.event.synthetic_exports.count() == 1


def test_audiences_come_with_intervals_and_small_ones_are_not_shown(pages):
    pages.sign_up(40, 0, 1, pins=2)
    pages.sign_up(40, 4, 5, pins=2)
    pages.sign_up(1, 8, 11, pins=2)
    assert "The leak audit of this file" in pages.post(picks=2)

    rows = {(area, topics): rest for area, topics, *rest in rows_of(pages.get("_audiences"))}
    size, _unit, interval = rows["Web", "Any topic"]
    assert 30 <= int(size) <= 70
    assert interval.startswith("95% interval")
    assert {size for (area, _), (size, *_) in rows.items() if area == "Systems"} == {""}

    ids = list(pages.event.topics.values_list("pk", flat=True))
    assert 35 <= pages.get(ask="", topics=ids[0]).context["answer"].value <= 45
    assert pages.get(ask="", topics=ids[11]).context["answer"].value is None
    assert "not one of the available choices" in pages.get(ask="", topics=0).text


def test_awkward_names_and_a_changed_tree_still_give_a_population(pages, tmp_path):
    kept = [("A", "Other"), ("B", "other"), ("B", "=SUM(1)"), ("B", "In|Out"), ("B", "In/Out")]
    save_tree(pages.event, [("A", "Gone"), *kept])
    pages.sign_up(12, 0, 1, 2)
    save_tree(pages.event, [*kept, ("C", "New")])
    pages.sign_up(12, 2, 3, 4)
    pages.post()

    population = pages.population(tmp_path)
    names = [name for _area, name in population.tree]
    assert names == ["Other (A)", "other (B)", "SUM(1)", "In/Out", "In/Out #4", "New"]
    assert len(population.people) == 24

    save_tree(pages.event, [("D", "Another start")])
    assert "All the topics have been replaced" in pages.post()
    assert pages.population(tmp_path) == population


@pytest.mark.parametrize("file", [survey(), survey(";", "Our survey\n\n")], ids=["clean", "saved"])
def test_a_table_is_imitated_labelled_and_forgotten(pages, file):
    page = pages.post("_table", file, method="copula", count=200)

    assert SyntheticTable.objects.get().upload is None
    for text in ("not differentially private", "from 90 real", "“E-mail” was left out", "CAP"):
        assert text in page
    assert "“Role”, “Years”, “Diet”" in page.partition("Download the synthetic")[0]
    download = pages.get("_table_download")
    assert "synthetic-not-differentially-private.csv" in download["Content-Disposition"]
    header, *rows = rows_of(download)
    assert (header, len(rows)) == (["Role", "Years", "Diet"], 200)
    assert {row[0] for row in rows} == {"Student", "'=Boss"}

    pages.post("_table", delete="")
    assert not pages.event.synthetic_exports.exists()


def test_a_table_of_topics_becomes_a_population(pages, tmp_path):
    file = people_csv("Web basics|Knitting", "web basics|Data testing", "Knitting")
    pages.post("_table", file, method="copula")
    population = pages.population(tmp_path, "_table_download")
    assert population.tree == [TREE[0], TREE[5], ("Other topics", "Knitting")]
    assert len(population.people) == 60


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"a,b\n1,2\n", "has 1 rows"),
        (survey() + b",stray", "Line 91 has more cells than the header"),
        (survey().replace(b"Diet", b""), "Column 4 has values, but no heading"),
        (survey().split(b"\n", 1)[1], "Line 1 is a person"),
        (b"Ada,36\nBen,41\n", "Line 1 seems to be a person"),
        (b"name\n" + b"\n".join(b"N%d" % n for n in range(40)), "No column can be imitated"),
    ],
    ids=["short", "stray", "unnamed", "headless", "headless with no address", "names"],
)
def test_a_bad_table_gets_its_cause_and_is_not_kept(pages, file, cause):
    assert cause in pages.post("_table", file, method="copula")
    assert not SyntheticTable.objects.exclude(upload=None).exists()


def test_a_crash_leaves_no_upload_behind(pages, monkeypatch):
    monkeypatch.setattr("seren.insights.synthetic.from_table.synthesize", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        pages.post("_table", survey(), method="copula")
    assert SyntheticTable.objects.get().upload is None


def test_cancelling_deletes_the_waiting_file_and_keeps_the_last_table(pages):
    def upload():
        file = SimpleUploadedFile("a.csv", survey())
        return pages.client.post(pages.url("_table"), {"file": file, "method": "copula"})

    pages.post("_table", survey(), method="copula", count=50)
    upload()
    assert "Another table is being made" in upload().text
    assert "50 synthetic rows" in pages.post("_table", cancel="")
    assert SyntheticTable.objects.get().upload is None


def test_a_head_start_reaches_the_bundle(pages):
    phone = Api(make_attendee(pages.event))
    before = phone.get("bundle").content
    assert "held by 10 people" in pages.post("_head_start", people_csv("Knitting"))
    assert "column named topics" in pages.post("_head_start", survey())
    assert phone.get("bundle").content == before

    file = people_csv("WEB BASICS|Data testing", "Web scaling|Knitting")
    page = pages.post("_head_start", file)
    assert "head start from 40 people" in page
    assert "lacks them (1): Knitting" in page
    assert phone.get("bundle").content != before
