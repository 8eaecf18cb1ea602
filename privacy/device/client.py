"""An attendee's side of the API. Picks and answers stay in the ledger; only reports go up."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from .errors import ReportError
from .ledger import Entry, Ledger, ServerRecord
from .ranking import DEFAULT_LIMIT
from .stores import FileStore, Store
from .suggesting import Suggester
from .topic_line import TopicLine
from .transport import ApiError, Transport, Unreachable, Update

__all__ = ["ApiError", "Client", "FileStore", "Unreachable", "Update"]

Json = dict[str, Any]


class Client:
    """One attendee at one event, with a `store` that is theirs alone and is kept between runs.

    A request waits `timeout` seconds for the server, and is tried again for `patience` seconds.
    Methods raise ApiError when the server refuses, and Unreachable when it does not answer.
    """

    def __init__(
        self,
        server: str,
        event: str,
        store: Store,
        token: str | None = None,
        *,
        timeout: float = 10,
        patience: float = 60,
    ) -> None:
        self.ledger = Ledger(store)
        self._http = Transport(server, token, timeout, patience)
        self._event = f"events/{quote(event, safe='')}"

    @property
    def token(self) -> str | None:
        """Keep it, and pass it to the next Client, to stay signed in."""
        return self._http.token

    def join(self, name: str, *, key: str | None = None, **profile: Any) -> Json:
        """Returns `me` and, once only, the `personal_code` for other devices.

        Save a random `key` first, and the same call is safe to repeat even after a crash.
        """
        joined = self._call("POST", "join", {"name": name, **profile}, key)
        self._http.token = joined.pop("token")
        return joined

    def sign_in(self, code: str, *, key: str | None = None, **fields: Any) -> str | None:
        """Returns the personal code, if this made a new account. `fields` takes `shown_notice`."""
        signed_in = self._http.call("POST", "sign-in", {"code": code, **fields}, key)
        self._http.token = signed_in["token"]
        return signed_in["personal_code"]

    def request_code(self, email: str) -> None:
        self._call("POST", "mailed-code", {"email": email})

    def sign_out(self) -> None:
        try:
            self._http.call("POST", "sign-out")
        except ApiError as error:
            if error.status != 401:  # What a retry gets, once the first try has worked.
                raise
        self._http.token = None

    def event(self) -> Json:
        return self._http.call("GET", self._event)

    def topics(self) -> list[Json]:
        """Each topic's `id`, `name` and `area`, in tree order."""
        areas = self._call("GET", "topics")["areas"]
        return [{**topic, "area": area["name"]} for area in areas for topic in area["topics"]]

    def me(self) -> Json:
        return self._call("GET", "me")

    def update_me(self, **changes: Any) -> Json:
        return self._call("PATCH", "me", changes)

    def pin(self, topics: Iterable[int]) -> None:
        """Show exactly these topics on the card, for all to see."""
        self.update_me(pins=list(topics))

    def pick(self, topics: Iterable[int]) -> None:
        """Keep these ids as the private picks. No seating changes until `send_topics`."""
        picks = list(topics)
        self._line().positions(picks)
        self.ledger.keep_picks(picks)

    def privacy(self) -> Json:
        """The event's ε and sliders, and the running total that is `spent`."""
        terms = self._call("GET", "privacy")
        return {**terms, "spent": self.ledger.spent(ServerRecord(terms["spent"]))}

    def send_topics(self, epsilon: float | None = None, *, another: bool = False) -> Json | None:
        """Noise the picks and send the report, which is returned; None if the server has one.

        Safe to repeat. Pass `another` only when the attendee, shown their total, asks for it.
        """
        terms, pins, line = self._call("GET", "privacy"), self.me()["pins"], self._line()
        entry = self.ledger.prepare_topics(
            [pin for pin in pins if pin in line.topics],
            line,
            _within(epsilon, terms["topic_epsilon"]),
            ServerRecord(terms["spent"], terms["kinds"]),
            another=another,
        )
        return self._send(entry, another)

    def send_sliders(
        self, answers: Sequence[float], epsilon: float | None = None, *, another: bool = False
    ) -> Json | None:
        """Like `send_topics`, for an answer to each question in `privacy()`, in its own units."""
        terms = self._call("GET", "privacy")
        if terms["sliders"] is None:
            raise ReportError("This event has no sliders.")
        self.ledger.keep_answers(_scaled(answers, terms["sliders"]["questions"]))
        entry = self.ledger.prepare_sliders(
            terms["sliders"]["version"],
            _within(epsilon, terms["slider_epsilon"]),
            ServerRecord(terms["spent"], terms["kinds"]),
            another=another,
        )
        return self._send(entry, another)

    def set_presence(self, state: str) -> Json:
        """One of here, skipping, paused and away."""
        return self._call("PUT", "presence", {"state": state})

    def check_in(self) -> Json:
        return self.set_presence("here")

    def state(self) -> Json:
        return self._call("GET", "state")

    def updates(self, cursor: int | None = None) -> Iterator[Update]:
        """Live updates, until signed out. One of kind `state` replaces all that came before.

        It comes first unless a `cursor` is given, and again after too long an absence.
        """
        while True:
            if cursor is None:
                state = self.state()
                cursor = state["cursor"]
                yield Update("state", state, cursor)
            for update in self._http.listen(f"{self._event}/stream", cursor):
                if update.kind == "reset":
                    break
                yield update
                if update.kind == "signed_out":
                    return
            cursor = None

    def meetings(self) -> list[Json]:
        """All of them, newest first."""
        return self._all("meetings")

    def rate(
        self,
        meeting: str,
        value: int | None,
        keep_in_touch: Iterable[int] = (),
        absent: Iterable[int] = (),
    ) -> Json:
        answers = {"value": value, "keep_in_touch": list(keep_in_touch), "absent": list(absent)}
        return self._call("PUT", _at(meeting, "rating"), answers)

    def nobody_came(self, meeting: str) -> None:
        self._call("POST", _at(meeting, "nobody-came"))

    def messages(self, meeting: str) -> list[Json]:
        """The table's chat, newest first."""
        return self._all(_at(meeting, "messages"))

    def say(self, meeting: str, text: str) -> Json:
        return self._call("POST", _at(meeting, "messages"), {"text": text})

    def announcements(self) -> list[Json]:
        return self._all("announcements")

    def complain(self, text: str = "", **about: int) -> None:
        """Alert the organisers to a `person` or a `message`, given by id."""
        self._call("POST", "complaints", {"text": text, **about})

    def blocks(self) -> list[Json]:
        return self._all("blocks")

    def block(self, person: int) -> str | None:
        """Returns the meeting that you are both in now, if there is one to `move` from."""
        return self._call("PUT", f"blocks/{person:d}")["meeting"]

    def unblock(self, person: int) -> None:
        self._call("DELETE", f"blocks/{person:d}")

    def move(self, meeting: str) -> None:
        self._call("POST", _at(meeting, "move"))

    def connections(self) -> list[Json]:
        return self._all("connections")

    def export(self) -> Json:
        return self._call("GET", "my-data")

    def erase(self) -> None:
        """Erase all that the server holds of you at this event. The store is yours to delete.

        If the first answer is lost, the retry raises 401 or 404, since you are already gone.
        """
        self._call("DELETE", "my-data")

    def bundle(self) -> Json:
        """The topics, talks, campaigns and directory, as everyone gets them."""
        return self._http.download(f"{self._event}/bundle")

    def discoveries(self) -> Json:
        """The ids in your `taps`, `shared` contacts and `wishes`, and whom to `leave_out`."""
        return self._call("GET", "discoveries")

    def suggest(self, kind: str, limit: int = DEFAULT_LIMIT) -> list[Json]:
        """The best of "people", "talk" or "campaign", each with its `card` and `why`.

        They are ranked here, from the picks, pins and taps. The requests are always the same three.
        """
        me, bundle, discoveries = self.me(), self.bundle(), self.discoveries()
        topics, now = [*self.ledger.picks, *me["pins"]], datetime.now(UTC)
        return Suggester(bundle).suggest(kind, me["id"], topics, discoveries, now, limit)

    def interested(self, item: int, wanted: bool = True) -> None:
        """Tap a talk or campaign. The server sees it, and it nearly always gives one pick away."""
        self._call("PUT" if wanted else "DELETE", f"taps/{item:d}")

    def share_contact(self, campaign: int, email: str) -> None:
        """Give the sponsor your name, organisation and this address, after `interested`."""
        self._call("PUT", f"taps/{campaign:d}/contact", {"email": email})

    def withdraw_contact(self, campaign: int) -> None:
        self._call("DELETE", f"taps/{campaign:d}/contact")

    def wish(self, person: int, wanted: bool = True) -> None:
        """Ask to meet someone in the directory. They are never told."""
        self._call("PUT" if wanted else "DELETE", f"wishes/{person:d}")

    def attend(self, talk: int, wanted: bool = True) -> None:
        """Put a talk on the agenda, which stays in the store. Nothing is sent."""
        self.ledger.keep_in_agenda(talk, wanted)

    def agenda(self) -> list[Json]:
        """Its talks as they now stand, earliest first and the unscheduled last."""
        chosen = set(self.ledger.agenda)
        talks = [item for item in self.bundle()["items"] if item["id"] in chosen]
        return sorted(talks, key=lambda talk: (talk["starts_at"] is None, talk["starts_at"]))

    def _all(self, path: str) -> list[Json]:
        rows: list[Json] = []
        while True:
            page = self._call("GET", f"{path}?limit=100&offset={len(rows)}")
            rows += page["results"]
            if page["next"] is None:
                return rows

    def _call(self, method: str, path: str, body: object = None, key: str | None = None) -> Any:
        return self._http.call(method, f"{self._event}/{path}", body, key)

    def _line(self) -> TopicLine:
        return TopicLine.from_json(self._call("GET", "topics")["line"])

    def _send(self, entry: Entry | None, replace: bool) -> Json | None:
        if entry is None:
            return None
        report = entry.report.to_json()
        try:
            self._call("POST", "reports", {"report": report, "replace": replace}, entry.id)
        except ApiError as error:
            if error.code == "report_exists":
                return None  # It is paid for, so it waits here in case another is asked for.
            if error.code in ("invalid_report", "over_budget", "event_ended"):
                self.ledger.acknowledge(entry.id)
            raise
        self.ledger.acknowledge(entry.id)
        return report


def _at(meeting: str, part: str) -> str:
    return f"meetings/{quote(meeting, safe='')}/{part}"


def _within(epsilon: float | None, most: float) -> float:
    """Checked before drawing, since a report that the server refuses still costs its ε."""
    if epsilon is not None and epsilon > most:
        raise ReportError(f"At this event, this report's epsilon may be at most {most:g}.")
    return most if epsilon is None else epsilon


def _scaled(answers: Sequence[float], questions: Sequence[Json]) -> list[float]:
    if len(answers) != len(questions):
        raise ReportError(f"Give one answer to each of the {len(questions)} questions.")
    scaled = []
    for answer, question in zip(answers, questions, strict=True):
        low, high = question["low"], question["high"]
        if not low <= answer <= high:
            raise ReportError(f"Answer “{question['label']}” from {low:g} to {high:g}.")
        scaled.append(2 * (answer - low) / (high - low) - 1)
    return scaled
