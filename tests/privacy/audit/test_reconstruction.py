from pathlib import Path

import pytest

from privacy.audit import audit, audit_file
from privacy.audit.findings import Kind

ECHOCARDIOGRAM = Path(__file__).resolve().parents[4] / "shared/data/tables/echocardiogram.csv"


@pytest.mark.skipif(not ECHOCARDIOGRAM.exists(), reason="../shared/data/tables is absent.")
def test_the_papers_figures():
    columns = audit_file(ECHOCARDIOGRAM.read_bytes()).to_json()["columns"]
    for name, published in {"attr1": 44, "attr3": 44, "attr11": 33}.items():
        assert columns[name]["expected_matches"] == published
        for knowledge in ("domains", "functional"):
            simulated = columns[name]["reconstructed"][knowledge]["simulated"]
            assert simulated == pytest.approx(published, abs=2)


def test_the_simulated_party_does_as_well_as_each_formula_says():
    header = ["age", "decade", "half", "born", "noisy", "curve"]
    ages = [*range(60), *range(30)] * 2
    table = [
        (age, age // 10, age // 30, 2000 - age // 10, age // 20 + (at == 0), age**2 // 500)
        for at, age in enumerate(ages)
    ]
    columns = audit(header, [[*map(str, row)] for row in table]).to_json()["columns"]
    ways = [way for column in columns.values() for way in column["reconstructed"].items()]
    assert {name for name, _way in ways} == {"names", "domains", *Kind}
    estimates = [way for _name, way in ways]
    estimates += [way["knowing_left"] for way in estimates if "left" in way]
    for estimate in estimates + [column["near_matches"] for column in columns.values()]:
        assert estimate["simulated"] == pytest.approx(estimate["formula"], rel=0.1, abs=2)

    born = columns["born"]["reconstructed"]
    assert born["names"]["formula"] == 0
    assert born["ordered_functional"]["formula"] == born["domains"]["formula"] == 30
    assert born["ordered_functional"]["knowing_left"] == {"formula": 180, "simulated": 180}
