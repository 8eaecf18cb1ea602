"""The real member, against a coordinator that follows a script."""

import csv
import io
import signal
from dataclasses import replace
from types import SimpleNamespace
from zipfile import ZipFile

import numpy as np
import pytest

pytest.importorskip("flwr", reason="It needs .[federation].")

from django.core.management import CommandError, call_command

from recsys.click_models import OFFERED
from seren.core.artifacts.versions import load_current
from seren.core.errors import Refusal
from seren.core.formats.safe_csv import write_csv
from seren.federation import click_course, joining, membership, population_course
from seren.federation.click_course import ClickCourse
from seren.federation.letters import Kind, Letter
from seren.federation.models import Sent
from seren.federation.strategies.ledger import Ledger
from seren.federation.strategies.member import Member
from seren.federation.terms import CLICKS, CTGAN, Terms, canonical
from seren.insights.synthesis import federated_noisy
from seren.people.erasure import erase_personal_data
from tests.seren.federation.planting import add_clickers, make_clicking_event
from tests.support.factories import TREE, make_organiser
from tests.support.stack import wait_for

TERMS = Terms(CLICKS, canonical(TREE), rounds=2)
OPENING = click_course.plan(TERMS).opening(click_course.start(TERMS))
BIAS = "direct.bias"
GOODBYE = Letter(Kind.GOODBYE)


def hello(terms=TERMS, **changes):
    return Letter(Kind.HELLO, terms.to_facts() | changes)


def train(number, arrays=OPENING):
    return Letter(Kind.TRAIN, {"round": number}, arrays)


@pytest.fixture
def event(db, client):
    client.force_login(organiser := make_organiser())
    return make_clicking_event(organiser)


@pytest.fixture
def join(hub, event):
    """Has `seren federate` meet these letters. Returns the answers that arrived, and its error."""

    def join(*letters, options=()):
        arrived, gone = [], []

        def script():
            wait_for(lambda: hub.link.online() or gone)
            for letter in (*letters, GOODBYE):
                hub.link.ask("a", letter)
                answer = wait_for(lambda: hub.link.answer("a") or gone)
                if answer is gone:
                    return hub.link.withdraw("a")
                arrived.append(answer)
            return None

        playing, error = hub.start(script), ""
        try:
            call_command("federate", hub.files["a"], "--event", event.slug, *options)
        except CommandError as refusal:
            error = str(refusal)
        finally:
            gone.append(True)
            playing.result()
        return SimpleNamespace(arrived=arrived, error=error)

    return join


def during_training(monkeypatch, action):
    respond = Member.respond
    monkeypatch.setattr(Member, "respond", lambda *given: (respond(*given), action())[0])


def page_of(client, event, rest=""):
    return client.get(f"/admin/core/event/{event.pk}/insights/federation/{rest}")


def test_the_budget_holds_across_runs_whatever_the_coordinator_asks(join, event):
    first = join(hello(), train(1))
    second = join(hello(rounds=1), train(1))
    third = join(hello(budget_share=0.4), train(1), train(2))
    fourth = join(hello(), train(1))
    sent = [[bool(a.arrays) for a in run.arrived[1:]] for run in (first, second, third, fourth)]
    assert sent == [[True], [False], [True, True], [False]]
    assert 3.5 < Ledger(membership.budget_of(event).ledger).epsilon <= 4


def test_updates_have_fresh_noise_and_the_handshake_depends_on_nobody(join, event):
    small = hello(budget_share=0.4)
    first, second = (join(small, train(1)).arrived for _ in range(2))
    for name in OPENING:
        assert (first[1].arrays[name] != second[1].arrays[name]).all()
    event.attendees.all().delete()
    assert join(small).arrived[0].facts == first[0].facts == TERMS.schema()


def test_only_those_who_are_included_at_that_round_shape_an_update(join, event, monkeypatch):
    monkeypatch.setattr(joining, "Ledger", lambda _stored: Ledger(rng=np.random.default_rng(0)))

    def second_update():
        return join(hello(), train(1), train(2)).arrived[2].arrays[BIAS]

    alone = second_update()
    add_clickers(event, 30, seed=1, told_of_federation=False)
    add_clickers(event, 30, seed=2, told_of_federation=True, left_federation=True)
    assert second_update() == alone
    during_training(monkeypatch, lambda: event.attendees.update(left_federation=True))
    assert second_update() != alone


def test_turning_it_off_stops_an_update_that_is_ready(join, event, monkeypatch):
    during_training(monkeypatch, lambda: membership.switch(event, on=False))
    run = join(hello(), train(1))
    assert "Federation is off" in run.error
    assert len(run.arrived) == Sent.objects.count() == 1


def test_the_end_of_retention_stops_a_run_and_keeps_its_budget(join, event, monkeypatch):
    join(hello(), train(1))
    during_training(monkeypatch, lambda: erase_personal_data(event))
    assert "has been erased" in join(hello(budget_share=0.1), train(1)).error
    assert not event.federation_runs.exists()
    assert membership.budget_of(event).ledger["spent"] == pytest.approx(0.515)


def test_of_two_joins_at_once_only_one_spends(join, event, monkeypatch):
    def other_join_sends():
        (ledger := Ledger()).release("weights", 0.9, 0, clip=1)
        membership.record(event.federation_runs.get(), 1, train(1), None, ledger.to_json())

    during_training(monkeypatch, other_join_sends)
    run = join(hello(), train(1))
    assert "Another `seren federate`" in run.error
    assert len(run.arrived) == 1
    assert membership.budget_of(event).ledger["spent"] == pytest.approx(0.9)


def test_a_full_record_stops_the_sending(join, monkeypatch):
    monkeypatch.setattr(membership, "RECORD_BYTES", 1)
    run = join(hello(), train(1))
    assert "record of sent messages is full" in run.error
    assert len(run.arrived) == 1


def test_an_error_is_neither_sent_nor_stored(join, event, hub, monkeypatch):
    def fail():
        raise RuntimeError("Quillon Varga")

    during_training(monkeypatch, fail)
    with pytest.raises(RuntimeError):
        join(hello(), train(1))
    assert hub.link.online() == {}
    assert [sent.kind for sent in Sent.objects.all()] == ["hello"]
    assert "Quillon" not in event.federation_runs.get().problem


def test_ctrl_c_leaves_the_run(join, event, hub, monkeypatch):
    during_training(monkeypatch, lambda: signal.default_int_handler(signal.SIGINT, None))
    with pytest.raises(SystemExit, match="130"):
        join(hello(), train(1))
    assert hub.link.online() == {}
    assert event.federation_runs.get().problem == "The operator stopped it."


def test_bad_letters_end_the_run_unanswered(join):
    other_tree = [*TREE[1:], ("Web", "\x1b[2Jknitting")]
    cases = [
        ([hello(private=False)], "never sent without noise"),
        ([hello(tree=other_tree)], r"Only the federation has 'web › \x1b[2jknitting'"),
        ([hello(model=CTGAN)], "This run is for --model ctgan"),
        ([hello(budget_share=5)], "share of the budget"),
        ([hello(rounds="many")], "rounds"),
        ([hello(run="import os")], "terms are unreadable"),
        ([train(1)], "before the terms"),
        ([hello(), hello(rounds=3)], "changes the terms"),
        ([hello(), train(3)], "out of turn"),
        ([hello(), train(1, OPENING | {BIAS: np.ones(2)})], "shape"),
        ([hello(), train(1, OPENING | {BIAS: np.r_[np.nan]})], "NaN"),
        ([hello(), Letter(Kind.RESULT, arrays=OPENING | {BIAS: np.r_[1e30]})], "a weight beyond"),
    ]
    for letters, cause in cases:
        run = join(*letters)
        assert cause in run.error
        assert len(run.arrived) == len(letters) - 1


def test_trees_agree_in_any_order_or_letter_case(join):
    assert join(hello(tree=[(a.upper(), f" {t}") for a, t in reversed(TREE)])).arrived


def test_figures_are_shown_again_only_when_ten_more_people_are_behind_them(join, event, client):
    for _ in range(2):
        assert join(hello(), Letter(Kind.RESULT, arrays=OPENING)).error == ""
    first, second = event.federation_runs.order_by("pk")
    assert set(first.results["figures"]) == {"local", "fedavg", "apfl", "fedper"}
    assert set(second.results) == {"withheld"}
    assert page_of(client, event).text.count(">Kept<") == 1


def test_an_event_without_clicks_is_offered_the_shared_model(join, event):
    event.attendees.all().delete()
    learned = OPENING | {BIAS: np.float32([-2])}
    assert join(hello(), Letter(Kind.RESULT, arrays=learned)).error == ""
    assert event.artifacts.get().settings["is_noised"]
    assert "at least 10" in event.federation_runs.get().results["withheld"]


def test_the_shared_model_keeps_its_chance_when_the_local_one_wins(join, event, monkeypatch):
    finish = Member.finish
    monkeypatch.setattr(Member, "finish", lambda *given: replace(finish(*given), kept="local"))
    assert join(hello(), Letter(Kind.RESULT, arrays=OPENING | {BIAS: np.float32([-2])})).error == ""
    weights, settings = load_current(event, OFFERED)
    assert (weights[BIAS], settings["is_noised"]) == (-2, True)


def test_changing_the_tree_stops_a_run(event):
    event.topics.filter(position=0).update(name="Something else")
    with pytest.raises(Refusal, match="different topic trees"):
        ClickCourse(event).learner(TERMS)


@pytest.fixture
def population(tmp_path):
    rng = np.random.default_rng(0)
    lists = ["|".join(rng.choice([t for _, t in TREE], 3, replace=False)) for _ in range(150)]
    people = [("person", "topics"), *((f"Quillon {n}", own) for n, own in enumerate(lists))]
    (tmp_path / "people.csv").write_bytes(write_csv(people))
    (tmp_path / "topics.csv").write_bytes(write_csv([("area", "topic"), *TREE]))
    return ("--model", CTGAN, "--population", tmp_path, "--people-were-told")


def test_a_population_leaves_an_audited_table(join, event, client, population, monkeypatch):
    monkeypatch.setattr(federated_noisy, "STEPS", 3)
    terms = replace(TERMS, model=CTGAN)
    opening = population_course.plan(terms).opening(population_course.start(terms))
    update = join(hello(terms), train(1, opening), options=population).arrived[1]
    result = Letter(Kind.RESULT, arrays=update.arrays)
    assert join(hello(terms), result, options=population).error == ""

    page = page_of(client, event).text
    assert "Synthetic, and not differentially private." in page
    assert "The leak audit of this file" in page
    archive = ZipFile(io.BytesIO(page_of(client, event, "people.zip").getvalue()))
    _header, *rows = csv.reader(archive.read("people.csv").decode("utf-8-sig").splitlines())
    assert len(rows) == 1000
    assert all(person.startswith("synthetic-") for person, _topics in rows)
    assert {name for _, own in rows for name in own.split("|")} <= {t for _, t in TREE}
    assert membership.budget_of(event).ledger["spent"] > 0.4


def test_no_noise_needs_both_the_organiser_and_the_operator(join, event, client, population):
    terms = replace(TERMS, model=CTGAN, private=False)
    exact = (*population, "--no-noise")
    assert "organiser has not allowed" in join(hello(terms), options=exact).error
    membership.allow_no_noise(event, allowed=True)
    assert "you must add --no-noise" in join(hello(terms), options=population).error
    assert not Sent.objects.exists()
    assert join(hello(terms), options=exact).arrived
    assert "The privacy budget does not cover this run." in page_of(client, event).text
