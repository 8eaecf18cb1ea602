"""The client against a real server and its workers."""

import subprocess
import sys
import uuid
import venv
from pathlib import Path
from shutil import copytree, ignore_patterns

import pytest

from privacy.device import client as client_module
from privacy.device.client import ApiError, Client, FileStore, Unreachable
from privacy.device.errors import BudgetError, ReportError
from privacy.device.stores import MemoryStore
from privacy.device.transport import Transport
from tests.support.stack import wait_for


@pytest.fixture
def slug(stack):
    slug = f"client-{uuid.uuid4().hex}"
    stack.run("from tests.support.factories import *; event = make_event(slug=slug)", slug=slug)
    return slug


@pytest.fixture
def device(stack, slug):
    return lambda store=None, token=None: Client(stack.url, slug, store or MemoryStore(), token)


@pytest.fixture
def ada(device):
    ada = device()
    ada.code = ada.join("Ada")["personal_code"]
    return ada


def test_one_round(stack, device, ada):
    bo = device()
    bo_id = bo.join("Bo", role="Chef")["me"]["id"]
    first, second, *_ = (topic["id"] for topic in ada.topics())
    ada.pick([first, second])
    ada.pin([first])
    assert ada.send_topics()["epsilon"] == 4
    updates = ada.updates()
    assert next(updates).data["seat"] is None
    ada.check_in()
    bo.check_in()

    stack.run("round_ = rounds.start_round(event)")
    wait_for(lambda: stack.run("event.rounds.get().state") == "draft")
    stack.run("rounds.publish(event.rounds.get()); None")
    seat = next(update for update in updates if update.kind == "seat")
    table = seat.data["table"]
    assert [(card["name"], len(card["pins"])) for card in table["people"]] == [
        ("Ada", 1),
        ("Bo", 0),
    ]
    assert table == ada.state()["seat"]["table"]
    assert next(update for update in ada.updates(cursor=0) if update.kind == "seat") == seat

    ada.rate(table["meeting"], 5, keep_in_touch=[bo_id])
    assert ada.meetings()[0]["rating"] == {"value": 5, "keep_in_touch": [bo_id], "absent": []}


def test_a_stream_that_is_too_far_behind_starts_again_from_the_state(stack, ada):
    ada.check_in()
    stack.run("from seren.core.live import feed; feed.forget(event.pk)")
    update = next(ada.updates(cursor=0))
    assert (update.kind, update.data["presence"]["state"]) == ("state", "here")


def test_noise_is_drawn_once_across_devices_and_within_the_budget(device, ada):
    assert ada.send_topics()
    laptop = device()
    laptop.sign_in(ada.code)
    assert (ada.send_topics(), laptop.send_topics()) == (None, None)
    assert laptop.send_topics(another=True)
    with pytest.raises(BudgetError):
        ada.send_topics(0.1, another=True)
    assert ada.privacy()["spent"] == 8


def test_a_report_whose_answer_was_lost_is_resent_after_a_restart(
    device, ada, tmp_path, monkeypatch
):
    call, sent = Transport.call, []

    def lose_first_answer(self, method, path, body=None, key=None):
        answer = call(self, method, path, body, key)
        if method == "POST":
            sent.append((body, key))
            if len(sent) == 1:
                raise Unreachable
        return answer

    monkeypatch.setattr(Transport, "call", lose_first_answer)
    with pytest.raises(Unreachable):
        device(FileStore(tmp_path / "ledger"), ada.token).send_topics()
    device(FileStore(tmp_path / "ledger"), ada.token).send_topics()
    assert sent[0] == sent[1]
    assert ada.privacy()["spent"] == 4


def test_different_picks_make_the_same_requests(device, monkeypatch):
    call, requests = Transport.call, []

    def record(self, method, path, body=None, key=None):
        shown = body
        if path.endswith("reports"):
            shown = body | {"report": body["report"] | {"slots": None, "bins": None}}
        requests[-1].append((method, path, shown))
        return call(self, method, path, body, key)

    ids = [topic["id"] for topic in device().topics()]
    monkeypatch.setattr(Transport, "call", record)
    for picks in ([], ids[:1], ids[4:]):
        requests.append([])
        phone = device()
        phone.join("Ada")
        phone.pick(picks)
        phone.send_topics()
    assert requests[0] == requests[1] == requests[2]


def test_sliders_and_mistakes_that_cost_nothing(stack, ada):
    questions = [{"label": "Years", "low": 0, "high": 40}]
    stack.run("from privacy.sliders import save_sliders; save_sliders(event, q)", q=questions)
    for mistake, message in [
        (lambda: ada.send_sliders([41]), "from 0 to 40"),
        (lambda: ada.send_sliders([1, 2]), "one answer"),
        (lambda: ada.send_topics(5), "at most 4"),
        (lambda: ada.pick([-1]), "not on this event"),
    ]:
        with pytest.raises(ReportError, match=message):
            mistake()
    assert ada.send_sliders([10])["kind"] == "sliders"
    assert (ada.ledger.answers, ada.privacy()["spent"]) == ([-0.5], 2)


def test_refusals_say_why(device, ada):
    with pytest.raises(ApiError, match=r"name: .* blank\. \(400 blank\)"):
        ada.update_me(name="")
    stale = device(token=ada.token)
    ada.sign_out()
    with pytest.raises(ApiError, match="401 not_authenticated"):
        next(stale.updates(cursor=0))


def test_it_installs_and_runs_with_nothing_else(stack, slug, tmp_path):
    source = Path(client_module.__file__).parent
    copytree(source, tmp_path / "source", ignore=ignore_patterns("__pycache__"))
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    for arguments in [
        ["wheel", "--no-build-isolation", "./source"],
        ["--python", python, "install", "--find-links=.", "seren_client"],
    ]:
        pip = [sys.executable, "-m", "pip", *arguments, "--no-index"]
        subprocess.run(pip, cwd=tmp_path, check=True)
    script = (
        "import importlib.util, sys; from seren_client.client import Client, FileStore;"
        "me = Client(*sys.argv[1:], FileStore('ledger')); me.join('Ada');"
        "print(me.send_topics()['kind'], importlib.util.find_spec('django'))"
    )
    run = [python, "-I", "-c", script, stack.url, slug]
    assert subprocess.check_output(run, cwd=tmp_path, text=True) == "topics None\n"
