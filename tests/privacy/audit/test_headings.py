import pytest

from privacy.audit import audit_file
from seren.core.formats.files import FormatError
from tests.support.stack import ROOT

TABLES = ROOT.parent / "shared/data/tables"


def table(rows):
    return rows.replace(" / ", "\n").encode()


@pytest.mark.parametrize(
    ("rows", "column"),
    [
        ("Ada,Oslo / Ben,Rome / Cy,OSLO", 2),
        ("Ada,99 / Ben,41 / Cy,?", 2),
        ("Ada;1.200,50 € / Ben;7 € / Cy;12,5 €", 2),
        ("Ada,1985 / Ben,1990 / Cy,2001", 2),
        ("Ada,3 May 1985 / Ben,12 June 1990 / Cy,1 Jan 2001", 2),
        ("Ada,1985-05-03 / Ben,1990-06-12 / Cy,2001-01-01", 2),
        ("T-1,Ada / T-2,Ben / T-3,Cy", 1),
        ("Ada,unknown,f,3 / Ben,41,m,4 / Cy,29,f,5", 3),
        ("Survey / Ada,3,3,3 / Ben,1,2,5", 2),
    ],
)
def test_a_first_person_is_not_taken_for_the_header(rows, column):
    with pytest.raises(FormatError, match=f"seems to be a person.* column {column} ") as refusal:
        audit_file(table(rows))
    assert "Ada" not in str(refusal.value)


@pytest.mark.parametrize(
    "rows",
    [
        "town,2023,2024 / Oslo,1500,2024 / Rome,12,3100 / Bern,2500,7",
        "2023,2024 / 15,20 / 12,31",
        "name,1,2,3 / Ada,1,2,3 / Ben,2,5,3",
        "A,B,C / a,b,c / b,a,c / c,b,a",
        "name,Q1,Q2,Q3 / Ada,Q2,Q1,Q4 / Ben,Q3,Q3,Q1",
        "name,01.03.2030,02.03.2030 / Ada,1,0 / Ben,0.5,1",
        "name,Vegan,Halal / Ada,Vegan, / Ben,,Halal / Cy,Vegan,",
        "company,age / Acme,30 / company,41",
        "company,diet / company,none" + " / Acme,vegan / Initech,none" * 10,
    ],
)
def test_an_ordinary_header_is_kept(rows):
    assert audit_file(table(rows)).names == rows.partition(" / ")[0].split(",")


@pytest.mark.skipif(not TABLES.is_dir(), reason="The sample tables are absent.")
@pytest.mark.parametrize("name", ["boston", "criteo", "echocardiogram"])
def test_a_real_table_is_refused_only_without_its_header(name):
    lines = (TABLES / f"{name}.csv").read_bytes().splitlines()[:30]
    assert audit_file(b"\n".join(lines)).rows == 29
    with pytest.raises(FormatError, match="seems to be a person"):
        audit_file(b"\n".join(lines[1:]))
