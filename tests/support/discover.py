"""An event with a directory, a programme and sponsors, and a phone's way round Discover."""

import re

HALL = """
import io
from datetime import UTC, datetime, timedelta
from PIL import Image
from recsys.models import Picture
from tests.support.items import make_campaign, make_talk

topic = dict(event.topics.values_list("name", "pk"))
web, systems = [topic["Web testing"]], [topic["Systems security"]]

def listed(name, pins, **card):
    return f.make_attendee(event, name=name, pins=pins, discoverable=True, **card)

def talk(title, topics, start, **fields):
    start = datetime.fromisoformat(start).replace(tzinfo=UTC)
    times = {"starts_at": start, "ends_at": start + timedelta(minutes=45)}
    return make_talk(event, title, topics=topics, **times, **fields)

def campaign(title, topics, colour, **fields):
    item, image = make_campaign(event, title, topics=topics, **fields), io.BytesIO()
    Image.new("RGB", (600, 240), colour).save(image, "WEBP")
    Picture.objects.create(item=item, webp=image.getvalue())
    return item

amara = listed("Amara Okafor", web, role="Test engineer", organisation="Kestrel")
zoe = listed("Zoë Weber", systems, about="Hardening our kernels", newcomer=True)
f.make_attendee(event, name="Unlisted Uma", pins=web)
flaky = talk("Flaky tests", web, "2090-03-04T22:00", room="Hall A", speakers="Ines Duarte")
talk("Sandboxes", systems, "2090-03-04T22:30", room="Hall B", text="Where they leak.")
talk("Opening words", web, "2020-01-01T09:00")
campaign("Browser farm", web, "teal", sponsor="Kestrel", text="Free for a year.", url=site)
campaign("Kernel audit", systems, "tan", sponsor="Bastion", text="Book a day.", url=site)
campaign("Warehouse", [topic["Data basics"]], "plum", sponsor="Silo", url=site)
None
"""


def fill_hall(venue):
    """The sponsors' links lead to the stack's own front page."""
    venue.run(HALL, site=f"{venue.stack.url}/?sponsor")


def arrive(phone, name, picks=(), **card):
    """Join, pick without reporting, and open Discover."""
    code = phone.join(name, **card)
    if picks:
        phone.pick(picks)
    reopen(phone)
    return code


def reopen(phone):
    with phone.page.expect_request(re.compile("/stream")):
        phone.open("discover/").page.get_by_role("group", name="Sections").wait_for()


def take_traffic(phone):
    """All that was sent since the last call. The browser asks for the tab's icon a little late."""
    phone.page.wait_for_load_state("networkidle")
    sent = [request for request in phone.requests if request.url.startswith("http")]
    phone.requests.clear()
    return [(request.method, request.url, request.post_data) for request in sent]


def cards(phone):
    return phone.page.get_by_role("article")


def titles(phone):
    return cards(phone).get_by_role("heading").all_inner_texts()


def card(phone, title):
    return cards(phone).filter(has=phone.page.get_by_role("heading", name=title))


def press(phone, title, button):
    card(phone, title).get_by_role("button", name=re.compile(f"^{button}")).click()


def is_on(phone, title, button):
    return card(phone, title).get_by_role("button", name=button, pressed=True)
