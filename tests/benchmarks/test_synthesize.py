import shutil
from random import Random

import pytest

from benchmarks.synthesize import main
from seren.insights.synthesis import drawing, federated_noisy
from seren.rehearsal.population import read_population

TOPICS = [f"Topic {number}" for number in range(30)]


@pytest.fixture
def folder(tmp_path):
    """Six topics are popular. Some people hold only a rare one."""
    rng = Random(0)
    people = [rng.sample(TOPICS[:6], 2) for _ in range(130)] + [[topic] for topic in TOPICS[6:]]
    tree = "".join(f"Area {number % 3},{topic}\n" for number, topic in enumerate(TOPICS))
    lines = "".join(f"{number},{'|'.join(own)}\n" for number, own in enumerate(people))
    (tmp_path / "topics.csv").write_text("area,topic\n" + tree)
    (tmp_path / "people.csv").write_text("person,topics\n" + lines)
    return tmp_path


@pytest.mark.parametrize("method", ["reports", "copula", "ctgan --owners 2 --noise"])
def test_the_output_is_a_population_of_the_same_size(folder, method, monkeypatch):
    monkeypatch.setattr(federated_noisy, "STEPS", 10)
    monkeypatch.setattr(drawing, "TRIAL_ROWS", 1000)
    main([str(folder), "--method", *method.split(), "--out", str(folder / "new" / "people.csv")])
    shutil.copy(folder / "topics.csv", folder / "new")
    people = read_population(folder / "new").people
    assert len(people) == 154
    assert all(people.values())


@pytest.mark.parametrize(
    ("out", "options", "cause"),
    [
        ("people.csv", [], "would overwrite"),
        ("new.csv", ["--epsilon", "0"], "psilon must"),
        ("new.csv", ["--owners", "0"], "at least 1"),
        ("new.csv", ["--owners", "2"], "need --method ctgan"),
        ("new.csv", ["--method", "ctgan", "--owners", "155"], "too few for 155"),
        ("new.csv", ["--method", "ctgan", "--noise", "--epsilon", "8"], "is for reports"),
    ],
)
def test_bad_options_lose_nothing(folder, capsys, out, options, cause):
    real = (folder / "people.csv").read_text()
    with pytest.raises(SystemExit):
        main([str(folder), "--method", "reports", "--out", str(folder / out), *options])
    assert cause in capsys.readouterr().err
    assert (folder / "people.csv").read_text() == real
