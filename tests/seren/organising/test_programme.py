import re

from django.core.files.uploadedfile import SimpleUploadedFile

from recsys.talks.editing import save_talk, talks_of
from tests.support.factories import make_event

PROGRAMME = "Title,Start,Track\n<i>Reefs</i>,2027-03-01T16:00Z,Corals\nCafé chat,,Kelp\n"


def preview(visit, text=PROGRAMME):
    return visit("talks/", {"file": SimpleUploadedFile("talks.csv", text.encode())})


def confirm(visit, page):
    return visit("talks/import/", {"held": re.search(r'name="held" value="([^"]+)', page)[1]})


def test_a_preview_stores_nothing_until_it_is_confirmed(visit, event):
    page = preview(visit)
    assert "Tue 2 Mar 2027, 01:00" in page
    assert "Unscheduled: it has no time." in page
    assert "no longer valid" in visit("talks/import/", {"held": "altered"})
    assert not talks_of(event).exists()
    page = confirm(visit, page)
    assert "2 added" in page
    assert "&lt;i&gt;Reefs" in page


def test_a_bad_file_is_explained(visit):
    assert "is ambiguous" in preview(visit, "Title,Start\nA,01/02/2027 10:00")


def test_search_filters_and_pages(visit, event, django_assert_max_num_queries):
    confirm(visit, preview(visit, PROGRAMME + "".join(f"Talk {n},,\n" for n in range(60))))
    with django_assert_max_num_queries(12):
        assert "Page 1 of 2" in visit("talks/")
    assert "1 talk." in visit("talks/?q=CAFE+kelp")
    assert "61 talks." in visit("talks/?only=unscheduled")
    assert "62 talks." in visit("talks/?only=no_topics")


def test_adding_moving_and_deleting_a_talk(visit, event):
    topic = event.topics.first().pk
    fields = {"title": "Reefs", "starts_at": "2027-03-02T01:00", "topics": [topic]}
    assert "after the start" in visit("talks/add/", fields | {"ends_at": "2027-03-02T00:00"})
    assert "valid URL" in visit("talks/add/", fields | {"url": "javascript:go()"})
    visit("talks/add/", fields)
    added = talks_of(event).get()
    assert (added.starts_at.hour, added.topics, added.topics_confirmed) == (16, [topic], True)
    assert 'value="2027-03-02T01:00"' in visit(f"talks/{added.pk}/")
    visit(f"talks/{added.pk}/", fields | {"room": "Hall"})
    assert talks_of(event).values_list("uid", "sequence").get() == (added.uid, 1)
    visit(f"talks/{added.pk}/delete/", {})
    assert not talks_of(event).exists()


def test_another_events_talks_and_topics_are_out_of_reach(client, visit, event):
    other = make_event()
    theirs = save_talk(other, None, {"title": "Secret"})
    assert client.get(f"/admin/core/event/{event.pk}/talks/{theirs.pk}/").status_code == 404
    assert "Secret" not in visit(f"talks/{theirs.pk}/delete/", {})
    assert "valid choice" in visit("talks/add/", {"title": "A", "topics": other.topics.first().pk})
    assert talks_of(other).exists()


def test_a_tree_from_the_tracks_is_saved_only_when_confirmed(visit, event):
    confirm(visit, preview(visit))
    save_talk(event, talks_of(event).get(track="Kelp").pk, {"topics": []})
    assert "Topics - Corals - Kelp" in visit("talks/tree/")
    assert not event.topics.filter(name="Corals").exists()
    visit("talks/tree/", {"outline": "Sea\n  Corals\n  Kelp"})
    corals = event.topics.get(name="Corals").pk
    assert dict(talks_of(event).values_list("track", "topics")) == {"Corals": [corals], "Kelp": []}
