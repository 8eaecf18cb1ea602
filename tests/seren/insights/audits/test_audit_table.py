import json
import subprocess

import pytest
from django.core.management import CommandError, call_command

from tests.support.stack import SEREN, environment


@pytest.fixture
def table(tmp_path):
    file = tmp_path / "table.csv"
    file.write_text("name\x1b[2J,came\nAda,yes\nBen,no\nCy,?\nDee,\nEd,yes\nFlo,yes\n")
    return file


def test_json_needs_no_data_folder(table, tmp_path):
    command = [*SEREN, "audit_table", str(table), "--json"]
    printed = subprocess.check_output(command, env=environment(tmp_path / "absent"))
    assert json.loads(printed)["columns"]["came"]["expected_matches"] == 2
    assert not (tmp_path / "absent").exists()


def test_the_summary_is_plain_text(table, capsys):
    call_command("audit_table", table)
    assert "“name [2J” decides “came”." in capsys.readouterr().out


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"nothing\.csv"):
        call_command("audit_table", tmp_path / "nothing.csv")
