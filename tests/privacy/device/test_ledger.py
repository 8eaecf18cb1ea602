"""One set of ledger rules, run against the Python ledger and the browser's."""

import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import Error as BrowserError

from privacy.device.errors import BudgetError, ReportError, StorageError
from privacy.device.ledger import Ledger, ServerRecord
from privacy.device.reports import Report, validate
from privacy.device.stores import FileStore, MemoryStore
from privacy.device.topic_line import TopicLine

LINE = {"version": 1, "topics": list(range(100, 298))}
ERRORS = {error.__name__: error for error in (BudgetError, ReportError, StorageError)}


class PythonDevice:
    """Opens the ledger afresh for every call, as a restarted program would."""

    def __init__(self, path, monkeypatch=None):
        self.path, self.monkeypatch = path, monkeypatch

    @property
    def ledger(self):
        return Ledger(FileStore(self.path))

    def keep(self, picks, answers):
        self.ledger.keep_picks(picks)
        self.ledger.keep_answers(answers)

    def kept(self):
        return [self.ledger.picks, self.ledger.answers]

    def prepare(self, kind, epsilon, spent=0, kinds=(), another=False):
        rest = epsilon, ServerRecord(spent, kinds)
        if kind == "topics":
            entry = self.ledger.prepare_topics([], TopicLine(**LINE), *rest, another=another)
        else:
            entry = self.ledger.prepare_sliders(1, *rest, another=another)
        return entry and vars(entry) | {"report": entry.report.to_json()}

    def acknowledge(self, entry):
        self.ledger.acknowledge(entry["id"])

    def spent(self, by_server=0):
        return self.ledger.spent(ServerRecord(by_server))

    def fill_storage(self):
        def refuse(*_):
            raise OSError("No space left on phone")

        self.monkeypatch.setattr(Path, "replace", refuse)

    def damage(self):
        self.path.write_text("{")


class BrowserDevice:
    def __init__(self, page):
        self.page = page

    def call(self, method, *arguments):
        script = "([method, args]) => new device.Ledger('event')[method](...args)"
        try:
            return self.page.evaluate(script, [method, list(arguments)])
        except BrowserError as error:
            _, name, message = error.message.split(": ", 2)
            raise ERRORS[name](message) from error

    def keep(self, picks, answers):
        self.call("keepPicks", picks)
        self.call("keepAnswers", answers)

    def kept(self):
        return self.page.evaluate("['picks', 'answers'].map((x) => new device.Ledger('event')[x])")

    def prepare(self, kind, epsilon, spent=0, kinds=(), another=False):
        rest = epsilon, {"spent": spent, "kinds": list(kinds)}, {"another": another}
        if kind == "topics":
            return self.call("prepareTopics", [], LINE, *rest)
        return self.call("prepareSliders", 1, *rest)

    def acknowledge(self, entry):
        self.call("acknowledge", entry["id"])

    def spent(self, by_server=0):
        return self.call("spent", {"spent": by_server})

    def fill_storage(self):
        self.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error(); }; }")

    def damage(self):
        self.page.evaluate("localStorage.setItem('seren:event', '{')")


@pytest.fixture(params=["python", "javascript"])
def phone(request, tmp_path, monkeypatch, open_tab):
    if request.param == "python":
        phone = PythonDevice(tmp_path / "ledger.json", monkeypatch)
    else:
        phone = BrowserDevice(open_tab())
    phone.keep([101, 150], [0.5, -1])
    return phone


def test_a_retry_resends_the_stored_report_whatever_has_changed(phone):
    first = phone.prepare("topics", 4)
    validate(Report.from_json(first["report"]), 198)
    phone.keep([297], [0])
    assert phone.prepare("topics", 2) == first
    assert phone.prepare("topics", 4, spent=4, kinds=["topics"], another=True) == first
    assert phone.spent() == 4
    assert phone.kept() == [[297], [0]]


def test_once_acknowledged_only_an_explicit_request_draws_again(phone):
    first = phone.prepare("topics", 4)
    phone.acknowledge(first)
    assert phone.prepare("topics", 4, spent=4, kinds=["topics"]) is None
    assert phone.prepare("topics", 4, spent=0, kinds=[]) == first | {"acknowledged": True}
    second = phone.prepare("topics", 3, spent=4, kinds=["topics"], another=True)
    assert second["id"] != first["id"]
    phone.acknowledge(first)
    assert phone.prepare("topics", 3, kinds=["topics"]) == second
    assert phone.spent() == 7


def test_a_second_device_draws_nothing_and_remembers_the_servers_count(phone):
    assert phone.spent(by_server=6) == 6
    assert phone.prepare("topics", 4, spent=6, kinds=["topics"]) is None
    with pytest.raises(BudgetError, match="from 6 to above the limit of 8"):
        phone.prepare("topics", 4, spent=0, another=True)


def test_both_kinds_share_a_total_of_exactly_eight_whatever_the_server_says(phone):
    with pytest.raises(BudgetError):
        phone.prepare("topics", 8.01)
    for kind, epsilon in [("topics", 0.1), ("sliders", 0.2), ("topics", 7.4), ("sliders", 0.3)]:
        phone.acknowledge(phone.prepare(kind, epsilon, another=True))
    with pytest.raises(BudgetError):
        phone.prepare("topics", 0.1, another=True)
    assert phone.spent() == 8


@pytest.mark.parametrize(
    ("answers", "request_", "message"),
    [
        ([2], ("sliders", 2), "from -1 to 1"),
        ([0], ("topics", 0.05), "from 0.1"),
        ([0], ("topics", 1.234), "multiple of 0.01"),
        ([0], ("topics", 4, float("nan")), "server's count"),
    ],
)
def test_bad_input_is_refused_and_costs_nothing(phone, answers, request_, message):
    phone.keep([], answers)
    with pytest.raises(ReportError, match=message):
        phone.prepare(*request_)
    assert phone.spent() == 0


def test_a_ninth_pick_is_refused_and_the_earlier_picks_stay(phone):
    with pytest.raises(ReportError, match="at most 8"):
        phone.keep(LINE["topics"][:9], [0])
    assert phone.kept() == [[101, 150], [0.5, -1]]


def test_a_pick_that_left_the_line_does_not_show_as_a_missing_report(phone):
    phone.keep([7], [0])
    validate(Report.from_json(phone.prepare("topics", 4)["report"]), 198)


@pytest.mark.parametrize("fault", ["fill_storage", "damage"])
def test_no_report_is_given_out_when_storage_fails(phone, fault):
    getattr(phone, fault)()
    with pytest.raises(StorageError):
        phone.prepare("topics", 4)


def test_racing_programs_draw_once_into_a_private_file(tmp_path):
    phone = PythonDevice(tmp_path / "new" / "ledger.json")
    with ThreadPoolExecutor(8) as pool:
        ids = set(pool.map(lambda _: phone.prepare("topics", 1)["id"], range(8)))
    assert (len(ids), phone.spent()) == (1, 1)
    assert stat.S_IMODE(phone.path.stat().st_mode) == 0o600


def test_racing_tabs_draw_once(open_tab):
    tabs = [open_tab() for _ in range(3)]
    for tab in tabs:
        tab.evaluate(
            """line => {
              const prepare = async (_, event) => {
                const ledger = new device.Ledger(event);
                return (await ledger.prepareTopics([], line, 4, {spent: 0, kinds: []})).id;
              };
              window.start = new BroadcastChannel("start");
              window.ids = new Promise((resolve) => (start.onmessage = resolve))
                .then(() => Promise.all(Array.from({length: 20}, prepare)));
            }""",
            LINE,
        )
    tabs[0].evaluate("new BroadcastChannel('start').postMessage('')")
    first, second, third = (tab.evaluate("ids") for tab in tabs)
    assert len(set(first)) == 20
    assert first == second == third


def test_a_browser_whose_storage_was_emptied_follows_the_server(open_tab):
    phone = BrowserDevice(open_tab())
    phone.prepare("topics", 4)
    phone.page.evaluate("localStorage.clear()")
    assert phone.prepare("topics", 4, spent=4, kinds=["topics"]) is None
    assert phone.spent() == 4


def test_a_rehearsal_may_raise_the_cap():
    ledger = Ledger(MemoryStore(), cap=20)
    entry = ledger.prepare_poster(TopicLine(**LINE), 20, ServerRecord())
    assert (entry.report.k, ledger.latest("poster")) == (8, entry)
