import csv
import os
import subprocess
import sys
from collections import Counter
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest
import time_machine
from django.utils import timezone

from matching.models import Rating
from matching.presence import ready_ids
from seren.core.formats.files import FormatError
from seren.rehearsal.demo import let_simulated_attendees_act, open_demo
from seren.rehearsal.population import read_population
from seren.rehearsal.rehearsal import Rehearsal, Script
from tests.support.factories import TREE, make_attendee, make_organiser, run_round

MANAGE = Path(__file__).parents[3] / "manage.py"


@pytest.fixture
def folder(tmp_path):
    rng, names = Random(0), [name for _area, name in TREE]
    people = [(f"p{n}", "|".join(rng.sample(names[n % 3 * 4 :][:4], 2))) for n in range(60)]
    for name, header, rows in (
        ("topics.csv", ("area", "topic"), TREE),
        ("people.csv", ("person", "topics"), people),
    ):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
    return tmp_path


def play(folder, **script):
    rehearsal = Rehearsal(read_population(folder), Script(**script))
    rehearsal.sign_everyone_up()
    return rehearsal, list(rehearsal.play())


def rehearse(folder, *arguments):
    real = {"SEREN_DATA_DIR": str(folder / "real"), "DATABASE_URL": f"sqlite:///{folder}/real.db"}
    command = [MANAGE, "rehearse", "--population", folder, "--out", folder / "groups.csv"]
    return subprocess.run(
        [sys.executable, *command, *arguments],
        env=os.environ | real,
        capture_output=True,
        text=True,
    )


def test_the_command_seats_everyone_each_round_and_touches_no_real_data(folder):
    result = rehearse(folder, "--rounds", "2", "--group-size", "3", "--epsilon", "12")
    assert result.returncode == 0, result.stderr
    assert "Round 2: 20 tables" in result.stdout
    rows = list(csv.DictReader((folder / "groups.csv").read_text().splitlines()))
    assert set(Counter((row["round"], row["table"]) for row in rows).values()) == {3}
    assert Counter(row["person"] for row in rows) == {f"p{n}": 2 for n in range(60)}
    assert {path.name for path in folder.iterdir()} == {"topics.csv", "people.csv", "groups.csv"}


def test_the_command_names_a_bad_option(folder):
    result = rehearse(folder, "--group-size", "11")
    assert result.returncode == 1
    assert "--group-size must be from 2 to 10" in result.stderr


def test_the_command_does_not_write_over_its_population(folder):
    people = (folder / "people.csv").read_bytes()
    assert "would overwrite" in rehearse(folder, "--out", folder / "people.csv").stderr
    assert (folder / "people.csv").read_bytes() == people


@pytest.mark.django_db
def test_reports_carry_interest_only_as_far_as_epsilon_lets_them(folder):
    rehearsal, [informed] = play(folder, rounds=1, epsilon=8)
    _, [blind] = play(folder, rounds=1, epsilon=0.1)
    chance = rehearsal.chance_affinity()
    assert informed.affinity > chance + 0.3
    assert blind.affinity < chance + 0.12


@pytest.mark.django_db
def test_the_posters_method_sends_poster_reports(folder):
    rehearsal, [outcome] = play(folder, rounds=1, method="paper")
    assert set(rehearsal.event.attendees.values_list("reports__kind", flat=True)) == {"poster"}
    assert len(outcome.tables) == 15


def test_an_unknown_topic_is_reported_with_its_line(folder):
    (folder / "people.csv").write_text("person,topics\na,Web basics\nb,Knitting\n")
    with pytest.raises(FormatError, match=r"Knitting.*line 3"):
        read_population(folder)


@pytest.mark.django_db
def test_the_demo_crowd_is_labelled_rates_once_and_comes_back_tomorrow():
    organiser = make_organiser()
    event = open_demo(organiser)
    assert open_demo(organiser).attendees.filter(is_simulated=True).count() == 200
    visitor = make_attendee(event)
    run_round(event)
    with time_machine.travel(timezone.now() + timedelta(seconds=10)):
        let_simulated_attendees_act()
        ratings = list(Rating.objects.values_list("seat__attendee", "updated_at"))
        let_simulated_attendees_act()
    assert 140 <= len(ratings) <= 180
    assert visitor.pk not in dict(ratings)
    assert list(Rating.objects.values_list("seat__attendee", "updated_at")) == ratings
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        let_simulated_attendees_act()
        assert len(ready_ids(event)) == 200
