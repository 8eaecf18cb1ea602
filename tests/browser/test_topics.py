import json
import re

import pytest

pytestmark = pytest.mark.in_the_browser

SLIDERS = """
    from privacy.sliders import save_sliders
    save_sliders(event, [{"label": "Years in the field", "low": 0, "high": 40}])
"""
STORED = """
    from privacy.models import StoredReport
    [row.report.to_json() for row in StoredReport.objects.filter(attendee__event=event)]
"""


def shown_reports(phone):
    phone.sees("Ready to send")
    return [json.loads(text) for text in phone.page.locator("pre").all_inner_texts()]


def sign_up(phone, topics, years):
    """Every request of a sign-up, less what is random for any two people."""
    by_worker = set()
    phone.context.on("request", lambda r: r.service_worker and by_worker.add(r.url))
    phone.join("Ada")
    phone.tap("Next: pick your topics")
    phone.sees("What do you love")
    phone.page.wait_for_load_state("networkidle")
    loaded = len(phone.requests)
    for topic in topics:
        phone.page.get_by_role("searchbox").fill(topic)
        phone.tick(topic)
    phone.tap("Next")
    phone.tap("Next")
    phone.page.get_by_role("slider").fill(years)
    phone.tap("Next")
    assert len(phone.requests) == loaded
    with phone.page.expect_response(re.compile("/stream")):
        phone.send_report()
    phone.until(phone.kept_pages)

    cookies = {cookie["name"] for cookie in phone.context.cookies()}
    assert cookies == {"csrftoken", "seren_token", "seren_code"}
    # A browser fetches a page's files side by side, so these have no order of their own.
    files = {r.url for r in phone.requests if "/static/" in r.url}
    assert f"{phone.url}offline/" in by_worker
    return files | by_worker, [described(r) for r in phone.requests if "/static/" not in r.url]


def described(request):
    headers = request.all_headers()
    for random in ("x-csrftoken", "idempotency-key"):
        headers[random] = len(headers.get(random, ""))
    headers["cookie"] = sorted(re.findall(r"(\w+)=", headers.get("cookie", "")))
    body = re.sub(r"(csrfmiddlewaretoken|once)=[\w-]+", r"\1", request.post_data or "")
    if request.url.endswith("/reports"):
        headers["content-length"] = int(headers["content-length"]) - len(body)
        body = re.sub(r'"(slots|bins)":\[\d+\]', r'"\1":[n]', body)
    return request.method, request.url, headers, body


def test_two_sets_of_picks_differ_only_in_the_reports_integers(venue, new_phone):
    venue.run(SLIDERS)
    one = sign_up(new_phone(), ["Web basics"], "1")
    other = sign_up(new_phone(), ["Systems security", "Data scaling", "Data testing"], "39")

    assert one == other
    assert sum('"bins":[n]' in body for *_, body in one[1]) == 2
    assert len(venue.run(STORED)) == 4


def test_an_untouched_slider_must_be_answered_or_skipped(venue, phone):
    venue.run(SLIDERS)
    phone.join("Ada")
    phone.pick(["Web basics"])
    phone.tap("Next")
    phone.sees("Set every slider")
    phone.tick("Skip these questions")
    phone.tap("Next")
    phone.send_report()
    assert [report["kind"] for report in venue.run(STORED)] == ["topics"]


def test_the_report_shown_is_the_one_sent_even_after_backing_out(venue, phone):
    phone.join("Ada")
    phone.pick(["Web basics", "Data testing"], pins=["Data testing"])
    phone.page.get_by_role("radio", name="More blur").first.check()
    phone.tap("Show my report")
    first = shown_reports(phone)

    phone.open()
    phone.pick(["Systems scaling"], pins=["Web basics"])
    phone.sees("It stays as it is")
    phone.tap("Show my report")
    assert shown_reports(phone) == first
    assert phone.sent("POST", "/reports") == phone.sent("PATCH", "/me") == []

    phone.tap("Send")
    phone.page.wait_for_url(phone.url)
    assert venue.run(STORED) == first
    assert first[0]["epsilon"] == 2
    pinned = "[event.topics.get(pk=pin).name for pin in event.attendees.get().pins]"
    assert venue.run(pinned) == ["Web basics", "Data testing"]


def test_an_unsent_report_is_resent_unchanged(venue, phone):
    phone.join("Ada")
    phone.pick(["Web basics"])
    phone.page.route("**/reports", lambda route: route.abort(), times=1)
    phone.tap("Show my report")
    phone.tap("Send")
    phone.sees("Not sent yet")

    with phone.page.expect_response("**/reports"):
        phone.page.reload()
    failed, resent = phone.sent("POST", "/reports")
    assert resent.post_data == failed.post_data
    assert resent.headers["idempotency-key"] == failed.headers["idempotency-key"]
    assert venue.run(STORED) == [failed.post_data_json["report"]]


def test_a_second_browser_draws_nothing_until_asked_and_stops_at_the_total(venue, new_phone):
    first, second = new_phone(), new_phone()
    code = first.join("Ada")
    first.pick(["Web basics"])
    first.send_report()
    stored = venue.run(STORED)

    second.sign_in(code)
    second.pick(["Data scaling"])
    second.sees("You have used 4")
    second.tap("Save")
    second.page.wait_for_url(second.url)
    assert second.sent("POST", "/reports") == []
    assert "bins" not in second.page.evaluate("JSON.stringify(localStorage)")
    assert venue.run(STORED) == stored

    second.pick([])
    second.tick("Send another report")
    second.send_report()
    assert venue.run(STORED) == [second.sent("POST", "/reports")[0].post_data_json["report"]]

    first.pick([])
    first.tick("Send another report")
    first.sees("That would be more than 8")
    assert first.page.get_by_role("button", name="Show my report").is_disabled()


def test_a_refused_report_is_not_sent_again_by_itself(venue, phone):
    phone.join("Ada")
    phone.pick(["Web basics"])
    phone.tap("Show my report")
    phone.sees("Ready to send")
    venue.run("Event.objects.filter(pk=event.pk).update(ends_at=ended)", ended="2020-01-01T00:00Z")
    phone.tap("Send")
    phone.sees("This event has ended")

    phone.page.reload()
    phone.sees("What leaves your phone")
    assert len(phone.sent("POST", "/reports")) == 1


def test_search_finds_one_of_2000_topics_and_a_ninth_pick_is_refused(venue, phone):
    tree = [(f"Area {n // 40}", f"Topic {n:04}") for n in range(1999)] + [("Food", "Crème brûlée")]
    venue.run("f.save_tree(event, tree)", tree=tree)
    phone.join("Ada")
    search = phone.open("topics/").page.get_by_role("searchbox")
    search.fill("CREME")
    phone.tick("Crème brûlée")
    search.fill("topic 120")
    for digit in range(8):
        phone.page.locator("#tree").get_by_text(f"Topic 120{digit}").click(force=True)
    phone.sees("That’s all 8")
    assert phone.page.locator("#tree :checked").count() == 8

    phone.tap("Next")
    assert phone.page.locator("#pins input").count() == 8
    assert phone.page.locator("#pins :checked").count() == 0


def test_a_browser_that_cannot_save_says_so_and_can_still_check_in(phone):
    phone.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    phone.join("Ada")
    phone.open("topics/").sees("cannot save anything")
    phone.stops_seeing("What do you love")
    phone.check_in()


def test_a_double_tap_skips_no_step_and_sends_no_unread_report(phone):
    phone.join("Ada")
    phone.open("topics/").tick("Web basics")
    phone.double_tap(phone.page.get_by_role("button", name="Next"))
    assert phone.page.get_by_role("heading", level=1).inner_text() == "Pin one to your card?"
    phone.tap("Next")
    phone.double_tap(phone.page.get_by_role("button", name="Show my report"))
    phone.sees("Ready to send")
    assert phone.sent("POST", "/reports") == []
