"""An attendee's phone in a real browser, and the events on a `stack` that it visits."""

import uuid

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.stack import PATIENCE_MS, wait_for

_KEPT_PAGES = """async () => {
    const opened = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    const kept = await Promise.all(opened.map((cache) => cache.keys()));
    return kept.flat().map(({ url }) => url).filter((url) => !url.includes("/static/"));
}"""


class Venue:
    """A new event on a running stack. Inside `run`, it is `event`, and the factories are `f`."""

    def __init__(self, stack, **fields):
        self.stack, self.slug = stack, f"e-{uuid.uuid4().hex[:8]}"
        self.url = f"{stack.url}/e/{self.slug}/"
        stack.run(
            """
            from seren.core.models import Event, User
            from tests.support import factories as f
            f.make_event(User.objects.get(username=organiser), slug=slug, **fields).pk
            """,
            organiser=stack.username,
            slug=self.slug,
            fields=fields,
        )

    def run(self, code, **values):
        self.stack.run("event = Event.objects.get(slug=slug)", slug=self.slug)
        return self.stack.run(code, **values)

    def seat_everyone(self, **settings):
        """Publish a round that the stack's worker has seated."""
        self.run(
            """
            from matching import rounds
            from tests.support.stack import wait_for
            round_ = rounds.start_round(event, **settings)
            wait_for(lambda: event.rounds.filter(state="draft").exists())
            rounds.publish(round_)
            """,
            settings=settings,
        )


class Phone:
    """Keeps every request in `requests`, and every script error or CSP violation in `errors`."""

    def __init__(self, context, url):
        self.context, self.url = context, url
        self.requests, self.errors = [], []
        context.set_default_timeout(PATIENCE_MS)
        self.page = context.new_page()
        self.page.on("request", lambda request: self.requests.append(request))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note_violation)
        self.page.on("dialog", lambda dialog: dialog.accept())

    def open(self, path=""):
        self.page.goto(self.url + path)
        return self

    def tap(self, name):
        named = {"name": name, "exact": True}
        self.page.get_by_role("button", **named).or_(self.page.get_by_role("link", **named)).click()

    def double_tap(self, target):
        """The second tap lands on whatever the first has put under the finger."""
        target.hover()
        for count in (1, 2):
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)
            self.page.wait_for_timeout(150)

    def tick(self, name):
        self.page.get_by_role("checkbox", name=name).check()

    def sees(self, text):
        expect(self._showing(text).first).to_be_visible()

    def stops_seeing(self, text):
        expect(self._showing(text)).to_have_count(0)

    def join(self, name, **card):
        """Fill in the form, and return the personal code. `card` is keyed by field name."""
        self.open()
        for field, value in {"name": name, **card}.items():
            self.page.locator(f"input[name={field}]").fill(value)
        self.tap("Join")
        return self.page.locator("#personal-code").inner_text()

    def sign_in(self, code):
        self.open(f"sign-in/#{code}").tap("Sign in")
        self.page.wait_for_url(lambda url: "sign-in" not in url)

    def pick(self, topics, pins=()):
        """Go as far as the step after the pins."""
        self.open("topics/")
        for topic in topics:
            self.tick(topic)
        self.tap("Next")
        for topic in pins:
            self.tick(topic)
        self.tap("Next")

    def send_report(self):
        self.tap("Show my report")
        self.tap("Send")
        self.page.wait_for_url(self.url)

    def check_in(self):
        self.open().tap("I’m here")
        self.stops_seeing("I’m here")

    def table_number(self):
        self.sees("· Your table")
        return int(self.page.locator(".table-number").inner_text())

    def mates(self):
        return self.page.locator("#mates h3").all_inner_texts()

    def rate(self, value, keep_in_touch=()):
        """On the rating form."""
        self.page.get_by_role("radio", name=str(value)).check()
        for name in keep_in_touch:
            self.page.get_by_role("group", name=name).get_by_label("Keep in touch").check()
        self.tap("Save")
        self.sees("Your answers are saved")

    def say(self, text):
        self.page.get_by_label("Message to your table").fill(text)
        self.tap("Send")

    def chat(self):
        return self.page.locator("#chat-log p").all_inner_texts()

    def until(self, condition):
        """Like `wait_for`, but the browser's events keep arriving."""
        return wait_for(lambda: self.page.wait_for_timeout(1) or condition())

    def stored(self):
        return self.page.evaluate("({ ...localStorage })")

    def kept_pages(self):
        return self.page.evaluate(_KEPT_PAGES)

    def go_offline(self):
        """Playwright's offline mode does not reach a service worker's own requests."""
        self.context.route("**/*", lambda route: route.abort())
        self.context.set_offline(True)

    def go_online(self):
        self.context.unroute("**/*")
        self.context.set_offline(False)

    def sent(self, method, ending):
        return [r for r in self.requests if r.method == method and r.url.endswith(ending)]

    def accessibility_violations(self):
        """All that axe finds on the page as it stands, in light and in dark."""
        self.page.wait_for_load_state()  # Its text can be found before its styles have come.
        found = []
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme)
            for violation in Axe().run(self.page).response["violations"]:
                found += [(scheme, violation["id"], node["html"]) for node in violation["nodes"]]
        return found

    def _showing(self, text):
        return self.page.get_by_text(text).filter(visible=True)

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)
