"""A small event on a real stack, whose phones remember all that the server has acknowledged."""

import itertools
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

from privacy.device.client import Client
from privacy.device.stores import MemoryStore
from tests.support.phone import Venue
from tests.support.stack import PATIENCE, is_alive, wait_for

PEOPLE = 8


class Guest:
    """Joins and checks in, and listens to its stream on a thread that nobody ever nudges."""

    def __init__(self, venue, name):
        self.client = Client(
            venue.stack.url, venue.slug, MemoryStore(), timeout=PATIENCE, patience=PATIENCE
        )
        self.id = self.client.join(name)["me"]["id"]
        self.client.check_in()
        self.report, self.ratings, self.said = None, {}, []
        self.heard = []
        self._numbers = itertools.count()
        cursor = self.client.state()["cursor"]
        self.listener = threading.Thread(target=self._listen, args=[cursor], daemon=True)
        self.listener.start()

    def _listen(self, cursor):
        for update in self.client.updates(cursor):
            self.heard.append(update)

    def news(self, kind):
        return [update.data for update in self.heard if update.kind == kind]

    @property
    def meetings(self):
        return [seat["table"]["meeting"] for seat in self.news("seat")]

    def write(self):
        """A rating and a message, and the first time a report too."""
        number, meeting = next(self._numbers), self.meetings[-1]
        if self.report is None:
            self.client.pick([self.client.topics()[0]["id"]])
            self.report = self.client.send_topics()
        self.client.rate(meeting, 1 + (self.id + number) % 5)
        self.ratings[meeting] = 1 + (self.id + number) % 5
        self.said.append(self.client.say(meeting, f"{self.id}: {number}"))


class Hall(Venue):
    def __init__(self, stack):
        super().__init__(stack)
        self.guests = [Guest(self, f"Guest {number}") for number in range(PEOPLE)]
        self.admin = f"{stack.url}/admin/core/event/{self.run('event.pk')}"
        self.organiser = self.sign_in()

    def sign_in(self):
        browser = httpx.Client(timeout=PATIENCE)
        login = f"{self.stack.url}/admin/login/"
        browser.get(login)
        _submit(browser, login, username=self.stack.username, password=self.stack.password)
        return browser

    def console(self):
        return self.organiser.get(f"{self.admin}/console/").raise_for_status().text

    def start(self, organiser=None):
        settings = {"table_size": 4, "minutes": 15, "walking_minutes": 0}
        address = f"{self.admin}/rounds/start/"
        _submit(organiser or self.organiser, address, format="similar", method="seren", **settings)

    def publish_button(self):
        """Its address, once there is a draft."""
        draft = wait_for(lambda: self.run("list(event.rounds.filter(state='draft').values('pk'))"))
        return f"{self.admin}/rounds/{draft[0]['pk']}/publish/"

    def publish(self, organiser=None, button=None):
        _submit(organiser or self.organiser, button or self.publish_button())

    def jobs(self, task, *fields):
        jobs = "event.jobs.filter(task=task).order_by('pk')"
        return self.run(f"list({jobs}.values_list(*fields))", task=task, fields=fields)

    def wait_for_job(self, task, **wanted):
        wait_for(lambda: list(wanted.values()) in self.jobs(task, *wanted))

    def kill_workers(self):
        killed = self.stack.signal("rounds", signal.SIGKILL)
        wait_for(lambda: not any(map(is_alive, killed)))
        self.skip_the_lease()

    def skip_the_lease(self):
        """Instead of waiting for it to lapse. A short one would lapse on a busy machine too."""
        self.run(
            """
            from datetime import timedelta
            from django.conf import settings
            from django.db.models import F
            lease = timedelta(seconds=settings.JOB_LEASE_SECONDS)
            orphans = event.jobs.filter(state="running", attempts=1)
            orphans.update(lease_until=F("lease_until") - lease)
            """
        )

    @contextmanager
    def pausing(self, task):
        (self.stack.data_dir / task).touch()
        try:
            yield
        finally:
            (self.stack.data_dir / task).unlink()

    def wait_for_tables(self, rounds):
        wait_for(lambda: all(len(guest.meetings) >= rounds for guest in self.guests))

    def play_round(self):
        played = len(self.guests[0].meetings)
        self.start()
        self.publish()
        self.wait_for_tables(played + 1)

    @contextmanager
    def writing(self, times=1):
        """Everyone writes at once, starting now. Ends when all of it has been acknowledged."""
        with ThreadPoolExecutor(PEOPLE) as threads:
            done = threads.map(lambda guest: [guest.write() for _ in range(times)], self.guests)
            yield
            list(done)

    def write(self):
        with self.writing():
            pass

    def check(self, rounds):
        """What was acknowledged is stored once, and each phone has heard its own news once."""
        self.wait_for_tables(rounds)
        stored = self.run(STORED)
        guests = self.guests
        assert stored["rounds"] == rounds
        assert stored["reports"] == [[g.id, g.report] for g in guests if g.report]
        assert stored["spent"] == [[g.id, 400] for g in guests if g.report]
        assert stored["ratings"] == [[g.id, value] for g in guests for value in g.ratings.values()]
        assert stored["seats"] == [[g.id, meeting] for g in guests for meeting in g.meetings]
        said = sorted((each for g in guests for each in g.said), key=lambda each: each["id"])
        assert stored["messages"] == [[each["id"], each["text"]] for each in said]
        for guest in guests:
            due = [each["id"] for each in said if each["meeting"] in guest.meetings]
            wait_for(lambda guest=guest, due=due: len(guest.news("message")) >= len(due))
            assert sorted(each["id"] for each in guest.news("message")) == due

    def go_home(self):
        self.run(
            """
            from seren.core.live.feed import SIGNED_OUT, News, broadcast
            broadcast(event.pk, [News(SIGNED_OUT, {}, None)])
            """
        )
        self.organiser.close()
        for guest in self.guests:
            guest.listener.join(PATIENCE)


STORED = """
seats = Seat.objects.filter(round__event=event).order_by("attendee", "round__number")
reports = StoredReport.objects.filter(attendee__event=event).order_by("attendee")
budgets = Budget.objects.filter(attendee__event=event).order_by("attendee")
{
    "rounds": event.rounds.count(),
    "seats": [(seat.attendee_id, f"{seat.round.number}-{seat.table}") for seat in seats],
    "ratings": list(seats.exclude(rating=None).values_list("attendee", "rating__value")),
    "reports": [(stored.attendee_id, stored.report.to_json()) for stored in reports],
    "spent": list(budgets.values_list("attendee", "hundredths")),
    "messages": list(
        Message.objects.filter(round__event=event).order_by("pk").values_list("pk", "text")
    ),
}
"""


def _submit(browser, address, **form):
    answer = browser.post(
        address, data={**form, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    )
    assert answer.status_code == 302, answer.text
