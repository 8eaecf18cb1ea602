from django.contrib.staticfiles import finders

from tests.support.factories import make_attendee, run_round


def test_the_manifest_opens_the_event_and_its_icons_exist(client, event):
    app = client.get("/e/meetup/manifest.json").json()
    assert (app["name"], app["start_url"]) == ("Autumn Meetup", "/e/meetup/")
    assert {icon["sizes"] for icon in app["icons"]} == {"192x192", "512x512"}
    assert all(finders.find(icon["src"].removeprefix("/static/")) for icon in app["icons"])


def test_the_page_that_is_kept_names_no_table_mate(client, ada, event):
    make_attendee(event, name="Benedikta")
    run_round(event)
    assert "Benedikta" in client.get("/e/meetup/").text
    assert "Benedikta" not in client.get("/e/meetup/offline/").text
