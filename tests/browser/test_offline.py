import json
import re

from tests.support.phone import Phone, Venue
from tests.support.stack import Stack

STORED = """
    from matching.models import Rating
    from seren.chat.models import Message
    [
        [message.text for message in Message.objects.filter(round__event=event).order_by("pk")],
        [rating.value for rating in Rating.objects.filter(seat__round__event=event)],
    ]
"""
# Stands in for the browser's push service. No round is run, so nothing is sent to the endpoint.
SUBSCRIBE_LOCALLY = """
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => ({
        toJSON: () => ({
            endpoint: "https://fcm.googleapis.com/unused",
            keys: { p256dh: applicationServerKey, auth: "A".repeat(22) },
        }),
    })
"""
# Chromium forgets a notification if the list is read while it is still being put on the screen.
NOTE_WHEN_SHOWN = """() => {
    const show = registration.showNotification.bind(registration);
    self.isShown = false;
    registration.showNotification = (...given) => show(...given).then(() => (self.isShown = true));
}"""
LIST_NOTIFICATIONS = """async () =>
    (await registration.getNotifications()).map(({ title, body, tag }) => [title, body, tag])"""
# Only a real tap may open a window or extend an event, so the test stands in for both.
CLICK_NOTIFICATION = """async () => {
    const [notification] = await registration.getNotifications();
    const click = new NotificationEvent("notificationclick", { notification });
    click.waitUntil = () => {};
    return new Promise((opened) => {
        clients.openWindow = opened;
        dispatchEvent(click);
    });
}"""


def write_and_rate_offline(phone):
    phone.sees("You’re offline")
    phone.say("One")
    phone.say("Two")
    phone.sees("Waiting to send")
    phone.tap("Rate this meeting")
    phone.page.get_by_role("radio", name="4").check()
    phone.tap("Save")
    phone.sees("Your rating is waiting")


def see_all_sent_once(venue, phone):
    phone.stops_seeing("Your rating is waiting")
    phone.stops_seeing("Waiting to send")
    assert phone.chat() == ["One", "Two"]
    assert venue.run(STORED) == [["One", "Two"], [4]]


def test_the_table_and_the_outbox_outlast_a_reload_offline(venue, seated):
    seated.until(seated.kept_pages)
    seated.go_offline()
    seated.open("meetings/")
    assert (seated.table_number(), seated.mates()) == (1, ["Ben"])
    write_and_rate_offline(seated)
    seated.page.reload()
    seated.sees("Waiting to send")

    seated.go_online()
    see_all_sent_once(venue, seated)
    seated.stops_seeing("You’re offline")


def test_plain_http_needs_no_worker_and_a_lost_answer_doubles_nothing(
    tmp_path, launch_browser, browser_type_launch_args
):
    mapping = ["--host-resolver-rules=MAP hall.test 127.0.0.1", "--no-proxy-server"]
    with (
        Stack(tmp_path, SEREN_EXTRA_HOSTS="hall.test") as stack,
        launch_browser(args=[*browser_type_launch_args["args"], *mapping]) as browser,
    ):
        venue = Venue(stack)
        phone = Phone(browser.new_context(), re.sub(r"//[^:]+", "//hall.test", venue.url))
        venue.run("f.make_attendee(event).pk")
        phone.join("Ada")
        phone.pick(["Web basics"])
        phone.send_report()
        assert not phone.page.evaluate("isSecureContext")
        phone.check_in()
        venue.seat_everyone()
        phone.table_number()
        phone.stops_seeing("Tell me when")

        phone.context.set_offline(True)
        write_and_rate_offline(phone)
        phone.page.evaluate(
            """() => {
                const real = fetch;
                window.fetch = async (...request) => {
                    const answer = await real(...request);
                    if (!answer.url.endsWith("/messages")) return answer;
                    window.fetch = real;
                    await answer.text(); // Left unread, its request could be marked as failed.
                    throw new TypeError("The answer was lost.");
                };
            }"""
        )
        phone.context.set_offline(False)
        see_all_sent_once(venue, phone)
        answered = [r for r in phone.sent("POST", "/messages") if not r.failure]
        assert [r.post_data_json["text"] for r in answered] == ["One", "One", "Two"]
        assert phone.errors == []


def test_a_refused_message_is_shown_and_not_sent_again(venue, seated):
    venue.run("Event.objects.filter(pk=event.pk).update(ends_at='2020-01-01T00:00Z')")
    seated.say("Too late")
    seated.sees("Not sent:")
    seated.page.reload()
    seated.sees("Too late")
    seated.tap("Dismiss")
    seated.stops_seeing("Too late")
    assert len(seated.sent("POST", "/messages")) == 1


def test_signing_out_keeps_only_the_ledger_and_its_unsent_report(seated):
    seated.until(seated.kept_pages)
    seated.pick(["Web basics"])
    seated.page.route("**/reports", lambda route: route.abort())
    seated.tap("Show my report")
    seated.tap("Send")
    seated.sees("Not sent yet")
    before = seated.stored()
    ledger = min(before, key=len)
    assert {f"{ledger}:picks", f"{ledger}:home"} <= before.keys()
    assert json.loads(before[ledger])["spent"] == 400

    seated.open("me/devices/").tap("Sign out")
    seated.sees("You are signed out")
    seated.until(lambda: not seated.kept_pages())
    assert seated.stored() == {key: before[key] for key in (ledger, f"{ledger}:approved")}


def test_a_new_worker_drops_the_files_of_older_releases(phone):
    phone.join("Ada")
    phone.page.evaluate("caches.open('seren-files-old').then(() => {})")
    phone.open().until(phone.kept_pages)
    assert "seren-files-old" not in phone.page.evaluate("caches.keys()")


def test_opting_in_to_push_and_being_shown_a_table(venue, phone):
    phone.context.grant_permissions(["notifications"])
    phone.page.add_init_script(SUBSCRIBE_LOCALLY)
    phone.join("Ada")
    phone.check_in()
    phone.tap("Tell me when my table is ready")
    phone.sees("Notifications are on")
    subscribed = "from matching import push; push.subscriptions(event.pk).count()"
    assert venue.run(subscribed) == 1
    phone.tap("Notifications are on. Turn them off")
    phone.sees("Tell me when")
    assert venue.run(subscribed) == 0

    phone.until(phone.kept_pages)  # A push is dropped unless the worker is active.
    worker = phone.context.service_workers[0]
    worker.evaluate(NOTE_WHEN_SHOWN)
    devtools, found = phone.context.new_cdp_session(phone.page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda e: found.extend(e["registrations"])
    )
    devtools.send("ServiceWorker.enable")
    phone.until(lambda: found)
    payload = {"title": "Your table is ready", "body": "Table 7", "url": venue.url}
    address = {"origin": venue.stack.url, "registrationId": found[0]["registrationId"]}
    devtools.send("ServiceWorker.deliverPushMessage", {**address, "data": json.dumps(payload)})
    phone.until(lambda: worker.evaluate("isShown"))
    notifications = worker.evaluate(LIST_NOTIFICATIONS)
    assert notifications == [["Your table is ready", "Table 7", f"/e/{venue.slug}/"]]

    phone.open("meetings/")
    assert worker.evaluate(CLICK_NOTIFICATION) == f"/e/{venue.slug}/"
