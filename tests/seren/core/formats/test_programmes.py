import csv
import io
import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

import icalendar
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seren.core.formats.files import FormatError
from seren.core.formats.programmes import ZoneNeeded, read_programme
from tests.seren.core.formats.test_tables import workbook

BERLIN = ZoneInfo("Europe/Berlin")
SAMPLES = Path(__file__).parents[5] / "shared" / "data" / "programmes"


def read(content, zone=BERLIN):
    return read_programme(
        (content if isinstance(content, str) else json.dumps(content)).encode(), zone
    )


def starts(programme):
    return [t.starts_at and t.starts_at.astimezone(t.zone).isoformat() for t in programme.talks]


def minutes(programme):
    return [t.ends_at and (t.ends_at - t.starts_at).total_seconds() / 60 for t in programme.talks]


def calendar(*events, head=""):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\n{head}{body}END:VCALENDAR\n"


@pytest.mark.skipif(not SAMPLES.exists(), reason="The sample programmes are absent.")
@pytest.mark.parametrize(
    ("name", "zone", "count", "first"),
    [
        ("frab.json", None, 79, "2019-08-21T11:00:00+02:00"),
        ("frab.xml", None, 117, "2023-09-10T10:30:00+05:30"),
        ("calendar.ics", None, 262, "2020-01-14T07:00:00+10:00"),
        ("sessionize.json", ZoneInfo("Europe/London"), 100, "2019-01-30T09:00:00+00:00"),
    ],
)
def test_real_programmes(name, zone, count, first):
    programme = read_programme((SAMPLES / name).read_bytes(), zone)
    assert (len(programme.talks), starts(programme)[0], programme.remarks) == (count, first, [])


def test_no_time_a_negative_length_and_a_duration():
    programme = read(
        calendar(
            "SUMMARY:Some day",
            "SUMMARY:Backwards\nDTSTART:20270301T100000Z\nDTEND:20270301T090000Z",
            "SUMMARY:Timed\nDTSTART:20270301T100000Z\nDURATION:PT45M\n"
            "BEGIN:VALARM\nDURATION:PT5M\nSUMMARY:Ring\nEND:VALARM",
            "SUMMARY:Off\nDTSTART:20270301T100000Z\nSTATUS:CANCELLED",
        )
    )
    assert [talk.title for talk in programme.talks] == ["Some day", "Backwards", "Timed"]
    assert (starts(programme)[0], minutes(programme)) == (None, [None, None, 45])
    assert [remark.title for remark in programme.remarks] == ["Some day", "Backwards", "Off"]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (":20270701T100000", "2027-07-01T10:00:00+02:00"),
        (":20270701T100000Z", "2027-07-01T10:00:00+00:00"),
        (";VALUE=DATE:20270101", "2027-01-01T00:00:00+01:00"),
        (";TZID=Africa/Nairobi:20270701T010000", "2027-07-01T01:00:00+03:00"),
        (';TZID="Pacific Standard Time":20270701T100000', "2027-07-01T10:00:00-07:00"),
        (";TZID=/mozilla.org/1/Asia/Tokyo:20270701T100000", "2027-07-01T10:00:00+09:00"),
    ],
)
def test_calendar_times(start, expected):
    assert starts(read(calendar(f"SUMMARY:A\nDTSTART{start}"))) == [expected]


def test_a_calendars_own_zone_does_not_outlive_it():
    for hours in (3, 5):
        head = (
            "BEGIN:VTIMEZONE\nTZID:Ours\nBEGIN:STANDARD\nDTSTART:16011028T030000\n"
            f"RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nTZOFFSETFROM:+0000\nTZOFFSETTO:+0{hours}00\n"
            "END:STANDARD\nEND:VTIMEZONE\n"
        )
        text = calendar("SUMMARY:A\nDTSTART;TZID=Ours:20270701T100000", head=head)
        assert starts(read(text)) == [f"2027-07-01T10:00:00+0{hours}:00"]
    with pytest.raises(FormatError, match="unknown time zone"):
        read(text.replace("YEARLY", "SECONDLY"))


def test_a_length_is_real_time_across_a_change_of_clocks():
    programme = read("Title,Start,End\nA,2027-03-28 01:30,03:30\nB,2027-10-31 02:30,\n")
    assert minutes(programme) == [60, None]
    assert "clocks change" in programme.remarks[0].reason


@pytest.mark.parametrize("conference", ["<day_change>09:00:00</day_change>", ""])
def test_an_old_frab_talk_after_midnight_is_on_the_next_day(conference):
    event = "<event><title>{0}</title><start>{0}</start><duration>01:00</duration></event>"
    programme = read(
        f'<schedule><conference>{conference}</conference><day date="2027-03-01"><room name="A">'
        f"{event.format('23:00')}{event.format('00:30')}</room></day></schedule>"
    )
    assert starts(programme) == ["2027-03-01T23:00:00+01:00", "2027-03-02T00:30:00+01:00"]


SESSION = {"id": "7", "title": "A", "startsAt": "2027-03-01T10:00:00", "endsAt": None}
NAMED = {
    **SESSION,
    "room": "Hall",
    "speakers": [{"id": "s", "name": "Ada"}],
    "categories": [
        {"name": "Level", "categoryItems": [{"name": "Expert"}]},
        {"name": "Track", "categoryItems": [{"name": "Data"}]},
    ],
}
SLOT = {"start": "2027-03-01T10:00:00+01:00", "room": {"de": "Saal", "en": "Hall"}}
PROPOSAL = {"code": "ABC123", "title": "A", "speakers": [{"name": "Ada"}], "track": {"en": "Data"}}


@pytest.mark.parametrize(
    "document",
    [
        [{"groupName": "One", "sessions": [NAMED]}, {"groupName": "Two", "sessions": [NAMED]}],
        [{"rooms": [{"sessions": [NAMED]}], "timeSlots": [{"rooms": [{"session": NAMED}]}]}],
        {
            "sessions": [{**SESSION, "speakers": ["s"], "roomId": 1, "categoryItems": [5]}],
            "speakers": [{"id": "s", "fullName": "Ada"}],
            "rooms": [{"id": 1, "name": "Hall"}],
            "categories": [{"title": "Track", "items": [{"id": 5, "name": "Data"}]}],
        },
        {"results": [{**PROPOSAL, "slot": SLOT}, {"title": "B", "state": "rejected"}]},
        {"results": [{**PROPOSAL, "slots": [SLOT]}], "next": None},
        {"results": [{**SLOT, "id": 3, "submission": PROPOSAL}]},
        [
            {
                **{"ID": "ABC123", "Proposal title": "A", "Speaker names": ["Ada"]},
                **{"Track": {"en": "Data"}, "Room": {"en": "Hall"}, "Start": SLOT["start"]},
            }
        ],
    ],
)
def test_the_views_of_sessionize_and_pretalx(document):
    programme = read(document)
    [talk] = programme.talks
    assert (talk.title, talk.speakers, talk.room, talk.track) == ("A", "Ada", "Hall", "Data")
    assert starts(programme) == ["2027-03-01T10:00:00+01:00"]


@pytest.mark.parametrize(
    "table",
    [
        "Title,Start,End\nA,2027-03-15T14:30,2027-03-15T15:15",
        "Programme\n\nTitel;Datum;Beginn;Ende\nA;15.03.2027;14.30 Uhr;15.15 Uhr",
        "Subject,Start Date,Start Time,End Date,End Time\nA,3/15/27,2:30 PM,3/15/27,3:15 PM",
        "Title,Start (CET),Minutes\nA,2027-03-15 14.30,45\nTotal,,45",
        "Session,Day,Time\nA,Monday 15th March 2027,2:30–3:15pm",
        "Talk\tWhen\tDuration (min)\nA\t15/03/2027 14:30 UTC+1\t45",
        'Title,Start,Length\nA,"Mar 15, 2027, 2:30 pm",0:45:00',
        "Title,Start,Duration,Time zone\nA,2027/03/15 14h30,45 min,Europe/Paris",
    ],
)
def test_tables_as_people_type_them(table):
    programme = read(table)
    assert (starts(programme), minutes(programme)) == (["2027-03-15T14:30:00+01:00"], [45])


def test_a_workbook_with_a_date_as_a_number():
    data = workbook({"A1": "Title", "B1": "Start", "A2": "A", "B2": 46461.5})
    assert starts(read_programme(data, BERLIN)) == ["2027-03-15T12:00:00+01:00"]


def test_one_clear_date_settles_the_others_and_a_night_may_pass_midnight():
    programme = read("Title,Date,Start,End\nA,01/02/2027,23:30,00:15\nB,13/02/2027,TBA,\n")
    assert starts(programme) == ["2027-02-01T23:30:00+01:00", None]
    assert minutes(programme) == [45, None]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Title,Start\nA,01/02/2027 10:00", "“01/02/2027” on line 2 is ambiguous"),
        ("Title,Start\nA,13/02/2027 10:00\nB,02/13/2027 10:00", "has the day first, but"),
        ("Title,Start\nA,10:00", "has no date"),
        ("Title,Start\nA,15 March 10:00", "cannot be read"),
        ("Who,What\nA,B", "no column is headed Title"),
        ('<!DOCTYPE s [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><schedule>&b;</schedule>', "entities"),
        pytest.param("<a>" * 100_000, "nested too deeply", id="deep XML"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep JSON"),
        ('{"schedule": ', "damaged on line 1"),
        ({"results": [PROPOSAL], "next": "page 2"}, "only one page"),
        ("BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:A", "cut short"),
        ({}, "no talks"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(FormatError, match=cause):
        read(content)


def test_a_zone_is_never_guessed():
    with pytest.raises(ZoneNeeded):
        read([SESSION], zone=None)


def test_text_is_plain_and_links_lead_to_the_web():
    abstract = "<p>Use <b>List<T></b> &amp; x<y</p><script>no()</script><ul><li>One</li></ul>"
    [talk] = read([{"title": "A", "abstract": abstract, "url": "javascript:go()"}]).talks
    assert (talk.text, talk.url) == ("Use List<T> & x<y\n\n- One", "")


def as_calendar(talks):
    whole = icalendar.Calendar()
    for number, (title, start, length) in enumerate(talks):
        whole.add_component(event := icalendar.Event())
        for name, value in {
            "uid": number,
            "summary": title,
            "dtstart": start.astimezone(UTC),
        }.items():
            event.add(name, value)
        event.add("duration", timedelta(minutes=length))
    return whole.to_ical().decode()


def as_table(talks):
    text = io.StringIO()
    rows = [(number, title, start.isoformat(), n) for number, (title, start, n) in enumerate(talks)]
    csv.writer(text).writerows([("id", "title", "start", "duration"), *rows])
    return text.getvalue()


def frab_events(talks):
    return [
        {
            "guid": str(i),
            "title": title,
            "date": at.isoformat(),
            "duration": f"{n // 60}:{n % 60:02}",
        }
        for i, (title, at, n) in enumerate(talks)
    ]


def as_frab_json(talks):
    return {"schedule": {"conference": {"days": [{"rooms": {"A": frab_events(talks)}}]}}}


def as_frab_xml(talks):
    events = (
        "".join(f"<{tag}>{escape(value)}</{tag}>" for tag, value in event.items())
        for event in frab_events(talks)
    )
    body = "".join(f"<event>{event}</event>" for event in events)
    return f"<schedule><day><room>{body}</room></day></schedule>"


WRITERS = [as_calendar, as_table, as_frab_json, as_frab_xml]
TITLES = st.text("aZé語😀 ,;:\"'<&%", min_size=1, max_size=90).map(
    lambda t: " ".join(["A", *t.split()])
)
ZONES = st.sampled_from([BERLIN, ZoneInfo("Asia/Kathmandu"), ZoneInfo("America/St_Johns")])
STARTS = st.datetimes(datetime(2020, 1, 1), datetime(2035, 1, 1), timezones=ZONES).map(
    lambda start: start.replace(microsecond=0)
)
TALKS = st.lists(st.tuples(TITLES, STARTS, st.integers(1, 600)), min_size=1, max_size=4)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(TALKS, st.sampled_from(WRITERS))
def test_every_format_gives_back_what_was_written(talks, write):
    programme = read(write(talks), zone=None)
    found = zip(programme.talks, minutes(programme), strict=True)
    assert [(talk.title, talk.starts_at, length) for talk, length in found] == [
        (title, start.astimezone(UTC), length) for title, start, length in talks
    ]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TALKS, st.sampled_from(WRITERS), st.integers(0, 999), st.text('09:-/T,"[{<\n', max_size=4))
def test_a_damaged_file_is_refused_or_gives_sound_talks(talks, write, place, damage):
    text = write(talks)
    text = text if isinstance(text, str) else json.dumps(text)
    place %= len(text)
    with suppress(FormatError):
        for talk in read(text[:place] + damage + text[place + 1 :]).talks:
            assert talk.title
            assert talk.ends_at is None or talk.ends_at > talk.starts_at
