from django.test import Client

from seren.core.accounts import tokens
from tests.support.factories import make_attendee

ME = "/e/meetup/me/"


def test_the_card_and_settings_are_saved(client, ada):
    changes = {"name": "Ada", "spot_me": "red scarf", "contact_url": "example.org/ada"}
    changes |= {"languages": ["fr"], "initial-on_projector": True}
    assert "Saved" in client.post(ME, changes, follow=True).text
    ada.refresh_from_db()
    saved = ada.spot_me, ada.contact_url, ada.languages, ada.on_projector
    assert saved == ("red scarf", "https://example.org/ada", ["fr"], False)


def test_a_wrong_contact_saves_nothing(client, ada):
    wrong = {"contact_url": "javascript:alert(1)", "contact_phone": "call me"}
    assert client.post(ME, {"name": "New", **wrong}).context["form"].errors.keys() == wrong.keys()
    ada.refresh_from_db()
    assert ada.name == "Ada"


def test_an_address_that_an_organiser_typed_gets_no_codes(client, ada, event, settings):
    settings.EMAIL_HOST = "mail.example"
    event.attendees.update(email="organiser@example.org")
    untouched = dict.fromkeys(["email", "initial-email"], "organiser@example.org")
    client.post(ME, {"name": "Ada L", **untouched})
    assert event.attendees.values_list("name", "user__email").get() == ("Ada L", "")


def test_a_new_code_replaces_the_old(client, ada):
    assert client.get(f"{ME}code/").context["code"] is None
    code = client.post(f"{ME}code/", follow=True).context["code"]
    assert "mistyped" in Client().post("/", {"code": ada.code}).text
    assert tokens.COOKIE in Client().post("/", {"code": code}).cookies


def test_a_code_is_not_shown_to_the_next_account_in_the_browser(client, ada, event):
    client.post(f"{ME}code/")
    client.post("/", {"code": make_attendee(event).code})
    assert client.get(f"{ME}code/").context["code"] is None
    assert tokens.authenticate(ada.token) is None


def test_only_ones_own_devices_can_be_signed_out(client, ada, event):
    second, strangers = tokens.issue_token(ada.user), make_attendee(event).token
    assert len(client.get(f"{ME}devices/").context["devices"]) == 2
    for token in (second, strangers):
        client.post(f"{ME}devices/", {"device": tokens.authenticate(token).token_key})
    assert client.post(f"{ME}devices/", {"device": "\0"}).status_code < 500
    assert [bool(tokens.authenticate(t)) for t in (ada.token, second, strangers)] == [1, 0, 1]


def test_signing_out_needs_a_post_and_ends_the_token(client, ada):
    assert client.get("/sign-out/").status_code == 405
    assert "You are signed out" in client.post("/sign-out/", follow=True).text
    assert tokens.authenticate(ada.token) is None
