import csv
import re
import uuid

import pytest

from benchmarks.crowds import make_crowd
from seren.core.jobs.running import run_pending
from seren.core.models import Topic
from seren.people.erasure import erase_personal_data
from tests.support.stack import wait_for


def drawn_page(visit, event):
    assert visit(event, method="post").headers["Refresh"]
    run_pending()
    response = visit(event)
    assert "Refresh" not in response.headers
    return response.text


def heat_map(page):
    return re.search(r'<table class="heat-map".*</table>', page, re.DOTALL)[0]


def test_the_page_shows_communities_and_no_people_and_outlasts_the_retention(visit, tribes):
    Topic.objects.filter(area="Area 0").update(area="<b>Web")
    tribes.attendees.filter(
        pk__in=[pk for pk, tribe in tribes.tribe_of.items() if not tribe]
    ).update(pins=[tribes.topics.get(position=0).pk])
    page = drawn_page(visit, tribes)
    assert page.count("<circle") == 4
    assert heat_map(page).count("estimated at") == 8  # The two halls, both ways round.
    assert "&lt;b&gt;Web" in page
    assert "<b>Web" not in page
    assert "Simulated" not in page

    lines = visit(tribes, "insights/communities/map.csv").content.decode().splitlines()
    sizes, pairings = list(csv.reader(lines[1:5])), list(csv.reader(lines[5:]))
    assert [size for _, _, size, *_ in sizes] == re.findall(r"(\d+)\+ people", page)
    assert {rating for _, _, rating, *_ in pairings} == set(re.findall(r"\d\.\d", heat_map(page)))
    assert (len(pairings), sum("estimated" in note for *_, note in pairings)) == (10, 4)

    erase_personal_data(tribes)
    later = visit(tribes, method="post").text
    assert heat_map(later) == heat_map(page)
    assert "its map is final" in later


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("people", "rounds", "reason"),
    [(0, 0, "needs ratings"), (8, 3, "needs ratings"), (60, 2, "No communities stand out")],
)
def test_the_page_says_why_there_is_no_picture(visit, people, rounds, reason):
    page = drawn_page(visit, make_crowd(people, rounds))
    assert reason in page
    assert f"Rounds so far: {rounds}." in page
    assert "<circle" not in page
    assert "could not be drawn" not in page


@pytest.mark.django_db
def test_a_failure_is_shown_and_can_be_tried_again(visit):
    event = make_crowd(4, 0)
    visit(event, method="post")
    event.jobs.update(state="failed", error="It ran out of memory.")
    assert "It ran out of memory." in visit(event).text
    assert "It ran out of memory." not in drawn_page(visit, event)


def test_the_slow_worker_draws_the_map(stack):
    event, username = stack.run(
        """
        from benchmarks.community_crowd import make_tribes

        event, _ = make_tribes(128, 4, 4)
        event.organisers.add(User.objects.create_user(name, password=name, is_staff=True))
        event.pk, name
        """,
        name=uuid.uuid4().hex,
    )
    page = f"/admin/core/event/{event}/insights/communities/"
    with stack.client() as browser:

        def post(path, **fields):
            browser.get(path)
            browser.post(path, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"], **fields})

        post("/admin/login/", username=username, password=username)
        post(page)
        wait_for(lambda: "Refresh" not in browser.get(page).headers)
        assert browser.get(page).text.count("<circle") == 4
    assert stack.run("event.pair_preferences.filter(kind='bridge').exists()")
