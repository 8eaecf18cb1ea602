import re
from pathlib import Path

from privacy.exports import Figure, aggregate_download, screened

ROOT = Path(__file__).resolve().parents[2]
MAKES_A_SPREADSHEET = re.compile(
    r"text/csv|tab-separated|spreadsheetml|csv\.\w*[wW]riter|write_csv|csv_download"
)


def test_figures_about_a_few_people_are_withheld_alone_or_by_subtraction():
    nested = [Figure((), people, people, nest="stages") for people in (100, 95, 90, 90, 81, 9)]
    assert [figure.value for figure in screened(nested)] == [100, None, 90, 90, None, None]
    means = [Figure((), 4.5, 30, remainders=[rest]) for rest in (9, 10)]
    assert [figure.value for figure in screened(means)] == [None, 4.5]


def test_a_download_is_screened_and_holds_no_head_count():
    response = aggregate_download("a.csv", [Figure(("a",), 4.5, 37), Figure(("b",), 2.5, 3)])
    assert response.content.decode("utf-8-sig").splitlines() == [
        '"a",4.5,"",""',
        '"b","","","Withheld until it covers at least 10 people."',
    ]


def test_no_module_makes_a_spreadsheet_behind_the_gates():
    makers = {
        file.relative_to(ROOT).as_posix()
        for package in ("seren", "recsys", "matching", "privacy")
        for file in (ROOT / package).rglob("*.py")
        if MAKES_A_SPREADSHEET.search(file.read_text("utf-8"))
    }
    assert makers == {
        "privacy/exports.py",
        "seren/insights/audits/exports.py",
        "seren/insights/synthetic/populations.py",  # The topic tree, beside an audited table.
        "seren/core/formats/safe_csv.py",
        "seren/core/import_command.py",  # Prints the operator's own file back.
        "seren/rehearsal/management/commands/rehearse.py",  # Simulated people.
    }
