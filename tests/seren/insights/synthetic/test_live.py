import io
from zipfile import ZipFile

from seren.rehearsal.population import read_population
from tests.support.stack import wait_for


def test_a_real_worker_makes_a_population(stack, tmp_path):
    pk = stack.run(
        """
        from random import Random
        from seren.rehearsal.simulator import Character, SignUpDesk
        from tests.support.factories import make_event
        event = make_event(User.objects.get(username=username), slug="synthetic-day")
        desk, topics = SignUpDesk(event, Random(0)), list(event.topics.all())
        for n in range(12):
            desk.sign_up(Character(topics[n : n + 3]), 1, name="Ada")
        event.pk
        """,
        username=stack.username,
    )
    page = f"/admin/core/event/{pk}/insights/synthetic/"
    with stack.client(follow_redirects=True) as browser:

        def post(url, **data):
            browser.post(url, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"], **data})

        post(browser.get(page).url, username=stack.username, password=stack.password)
        post(page, picks=2)
        wait_for(lambda: "12 synthetic attendees" in browser.get(page).text)
        ZipFile(io.BytesIO(browser.get(f"{page}download/").content)).extractall(tmp_path)

    assert [len(topics) for topics in read_population(tmp_path).people.values()] == [2] * 12
