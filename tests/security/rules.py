"""Who may use each URL. A new URL fails the walk until it has a line here.

A line is a route with its parameters in braces. One that starts with a method overrides the route's
own line for that method.
"""

OWNER = {"attendee"}
MEMBERS = OWNER | {"other table"}
EVER_JOINED = MEMBERS | {"removed"}
ACCOUNTS = EVER_JOINED | {"other event"}
STAFF = {"organiser", "other organiser", "operator"}
ANYONE = ACCOUNTS | STAFF | {"stranger", "projector", "monitor"}

API, PAGES, CONSOLE = "api/v1/events/{slug}/", "e/{slug}/", "admin/core/event/{object_id}/"


def allow(callers, prefix, routes):
    """Routes are separated by spaces, and "." is the prefix itself."""
    return {prefix + route.removeprefix("."): callers for route in routes.split()}


RULES = {
    # The API
    **allow(ANYONE, "api/v1/", "events/{slug} sign-in schema docs"),
    **allow(ANYONE, API, "topics join mailed-code"),
    **allow(ACCOUNTS, "api/v1/", "sign-out account/code account/events account/tokens"),
    **allow(OWNER, "api/v1/", "account/tokens/{id}"),
    **allow(EVER_JOINED, API, "my-data"),
    **allow(
        MEMBERS,
        API,
        """me state privacy reports presence meetings announcements blocks connections calendar
        closing-question push staff-actions bundle items/{item}/image discoveries suggestions
        taps/{item} taps/{item}/contact wishes/{person} slot federation""",
    ),
    **allow(
        OWNER,
        API,
        """meetings/{meeting} meetings/{meeting}/rating meetings/{meeting}/nobody-came
        meetings/{meeting}/move meetings/{meeting}/messages complaints blocks/{person}
        connections/{person}/vcard slot/{impression}/click""",
    ),
    **allow(set(), "api/", "."),
    # Attendees' pages
    **allow(ANYONE, "", ". sign-out/ worker.js"),
    **allow(ANYONE - {"removed"}, PAGES, "."),
    **allow(ANYONE, PAGES, "sign-in/ manifest.json"),
    **allow(EVER_JOINED, PAGES, "me/data/"),
    **allow(
        MEMBERS,
        PAGES,
        """topics/ discover/ meetings/ snapshot announcements/ connections/ closing-question/
        offline/ me/ me/blocked/ me/code/ me/devices/ me/federation/""",
    ),
    **allow(
        OWNER,
        PAGES,
        """meetings/{meeting}/ meetings/{meeting}/chat/ meetings/{meeting}/move/
        meetings/{meeting}/snapshot people/{person_id}/ people/{person_id}/report/
        people/{person_id}/unblock/ messages/{message_id}/report/""",
    ),
    **allow(OWNER, f"POST {PAGES}", "me/devices/"),
    # The admin
    **allow(ANYONE, "admin/", "login/"),
    **allow(
        STAFF,
        "admin/",
        """. logout/ password_change/ password_change/done/ jsi18n/ {app_label}/ core/event/
        core/event/add/""",
    ),
    **allow(set(), "admin/", "autocomplete/ r/{content_type_id}/{object_id}/ {url}"),
    **allow(
        {"operator"},
        "admin/core/user/",
        ". add/ {id}/password/ {object_id}/history/ {object_id}/change/",
    ),
    **allow(STAFF, "admin/core/user/", "{object_id}/"),  # Only a redirect to change/.
    **allow(set(), "admin/core/user/", "{object_id}/delete/"),
    **allow(
        {"organiser"},
        CONSOLE,
        """. change/ history/ delete/ console/ console/poll/ console/qr.svg announce/
        rounds/start/ rounds/{round_id}/publish/ rounds/{round_id}/discard/
        rounds/{round_id}/extend/ rounds/{round_id}/close/ rounds/{round_id}/move/{attendee_id}/
        sitting/end/ jobs/{job_id}/retry/ complaints/{complaint_id}/remove/
        complaints/{complaint_id}/keep-apart/ complaints/{complaint_id}/handled/
        display/ display/link/ print/cards/ print/{round_id}/names/ print/{round_id}/tables/
        people/ people/add/ people/{attendee_id}/ people/{attendee_id}/check/
        people/{attendee_id}/remove/ people/{attendee_id}/reinstate/ people/{attendee_id}/erase/
        people/{attendee_id}/code/ people/{attendee_id}/merge/ people/keep-apart/
        people/keep-apart/{owner_id}/{other_id}/remove/
        roster/ roster/{upload_id}/ roster/{upload_id}/discard/ roster/mail/ roster/slips/
        roster/slips/cancel/ rooms/ rooms/{room_id}/ tables/{number}/
        timetable/ timetable/{sitting_id}/ timetable/{sitting_id}/hold/
        timetable/{sitting_id}/extend/ timetable/{sitting_id}/cancel/
        topics/ talks/ talks/import/ talks/propose/ talks/tree/ talks/add/ talks/{talk_id}/
        talks/{talk_id}/delete/ campaigns/ campaigns/add/ campaigns/{item_id}/
        campaigns/{item_id}/image/ campaigns/{item_id}/report/ campaigns/{item_id}/report.csv
        questions/ results/ results.csv organisers/ organisers/{user_id}/remove/
        insights/ insights/communities/ insights/audit/ insights/audit/audit.json
        insights/audit/schema.json insights/synthetic/ insights/synthetic/audiences.csv
        insights/synthetic/download/ insights/synthetic/table/ insights/synthetic/table/download/
        insights/synthetic/head-start/ insights/communities/map.csv
        insights/federation/ insights/federation/message/ insights/federation/sent.jsonl
        insights/federation/topics.txt insights/federation/people.zip""",
    ),
    # Screens and monitors
    **allow(ANYONE, "", "projector/{event_id}/ healthz readyz"),
    **allow({"projector"}, "", "projector/{event_id}/screen/"),
    **allow({"monitor"}, "", "metrics"),
}
OUTSIDE_DJANGO = allow(MEMBERS, API, "stream state")
