from seren.core.models import Event
from seren.people.removal import remove

PAGE = "/e/meetup/me/data/"


def test_the_retention_date_is_in_the_events_zone(client, ada):
    Event.objects.update(ends_at="2040-03-01T22:00Z", retention_days=28, time_zone="Africa/Nairobi")
    assert "erased on 30 March 2040" in client.get(PAGE).text


def test_someone_removed_is_led_to_erase_and_must_confirm(client, ada, event):
    remove(ada)
    assert PAGE in client.get("/e/meetup/").text
    assert "Download my data" in client.post(PAGE).text
    assert event.attendees.exists()

    assert f'data-erased="meetup:{ada.pk}"' in client.post(PAGE, {"sure": "on"}).text
    assert not event.attendees.exists()
