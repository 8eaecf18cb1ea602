import pytest

from matching import drafts
from seren.chat.announcements import announce
from seren.chat.complaints import open_complaints
from seren.core.models import Update
from tests.support.api import Api, refusal
from tests.support.factories import make_attendees, make_event, run_round, tables_of

pytestmark = pytest.mark.django_db
CHAT = "meetings/1-1/messages"


@pytest.fixture
def hall():
    """The round, the three at its table 1, and someone from table 2."""
    event = make_event()
    people = {person.pk: person for person in make_attendees(event, 6)}
    round_ = run_round(event, table_size=3)
    tables = tables_of(round_)
    return round_, [people[pk] for pk in sorted(tables[1])], people[min(tables[2])]


def texts(reader):
    return [message["text"] for message in Api(reader).get(CHAT).json()["results"]]


def test_a_message_reaches_its_table_once_and_no_other(hall):
    _round, table, outsider = hall
    sent = [Api(table[0]).post(CHAT, {"text": "<b>Hi</b>"}, key="k").json() for _ in range(2)]
    assert sent[0] == sent[1]
    assert [texts(person) for person in table] == [["<b>Hi</b>"]] * 3
    assert Update.objects.get(kind="message").recipients == [person.pk for person in table]
    assert refusal(Api(outsider).get(CHAT)) == (404, "not_your_meeting")
    assert refusal(Api(outsider).post(CHAT, {"text": "Hi"})) == (404, "not_your_meeting")


def test_nothing_crosses_a_block_and_the_blocked_cannot_tell(hall):
    _round, (blocker, blocked, third), _outsider = hall
    seen_before = Api(blocked).get("state").json()["seat"]
    assert Api(blocker).put(f"blocks/{blocked.pk}").json() == {"meeting": "1-1"}
    for person in (blocker, blocked):
        assert Api(person).post(CHAT, {"text": person.name}).status_code == 201

    assert (texts(blocker), texts(blocked)) == ([blocker.name], [blocked.name])
    assert texts(third) == [blocked.name, blocker.name]
    assert blocker.pk not in Update.objects.filter(kind="message").latest("number").recipients
    assert Api(blocked).get("state").json()["seat"] == seen_before
    assert blocked.name not in str(Api(blocker).get("state").json())


def test_someone_moved_to_a_table_does_not_read_what_came_before(hall):
    round_, table, outsider = hall
    earlier = Api(table[0]).post(CHAT, {"text": "Before"}).json()
    drafts.move(round_, outsider, 1)
    Api(table[0]).post(CHAT, {"text": "After"})
    assert texts(outsider) == ["After"]
    complaint = Api(outsider).post("complaints", {"message": earlier["id"]})
    assert refusal(complaint) == (404, "unknown_message")


@pytest.mark.parametrize(("text", "code"), [(" ", "blank"), ("x" * 1001, "max_length")])
def test_empty_and_endless_messages_are_refused(hall, text, code):
    assert refusal(Api(hall[1][0]).post(CHAT, {"text": text})) == (400, code)


def test_a_complaint_names_one_message_even_after_a_block(hall):
    round_, (victim, rude, _third), outsider = hall
    message = Api(rude).post(CHAT, {"text": "Rude"}).json()
    Api(victim).put(f"blocks/{rude.pk}")
    assert Api(victim).post("complaints", {"message": message["id"]}).status_code == 204
    assert Api(victim).post("complaints", {"person": rude.pk, "text": "Loud"}).status_code == 204
    assert refusal(Api(victim).post("complaints", {"person": outsider.pk}))[0] == 404
    assert refusal(Api(victim).post("complaints", {"text": "Who?"}))[0] == 400
    assert [(c.about, c.message_id, c.text) for c in open_complaints(round_.event)] == [
        (rude, message["id"], ""),
        (rude, None, "Loud"),
    ]


def test_announcements_are_listed_streamed_and_in_the_state(hall):
    round_, _table, person = hall
    for text in ("Welcome", "Lunch"):
        announce(round_.event, text)
    listed = Api(person).get("announcements").json()["results"]
    assert [each["text"] for each in listed] == ["Lunch", "Welcome"]
    assert Api(person).get("state").json()["announcement"] == listed[0]
    assert Update.objects.filter(kind="announcement", recipients__isnull=True).count() == 2


def test_a_block_takes_no_earlier_message_from_the_blocked(hall):
    _round, (blocker, blocked, _third), _outsider = hall
    Api(blocker).post(CHAT, {"text": "Hello"})
    Api(blocker).put(f"blocks/{blocked.pk}")
    Api(blocker).post(CHAT, {"text": "Later"})
    assert texts(blocked) == ["Hello"]


def test_walking_out_is_no_escape_from_a_block_or_a_complaint(hall):
    _round, (victim, rude, _third), _outsider = hall
    Api(rude).put("presence", {"state": "away"})
    assert Api(victim).post("complaints", {"person": rude.pk}).status_code == 204
    assert Api(victim).put(f"blocks/{rude.pk}").status_code == 200
