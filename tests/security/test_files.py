"""No file exhausts an importer's memory, or makes it fail without saying why."""

import json
import subprocess
import sys
from contextlib import suppress
from datetime import UTC

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seren.core.formats.files import FormatError
from seren.core.formats.programmes import read_programme
from seren.core.formats.roster_columns import guess_columns
from seren.core.formats.rosters import read_roster, read_roster_table
from seren.core.formats.topic_trees import parse_tree, write_outline
from tests.security.bombs import BOMBS, workbook
from tests.support.stack import ROOT

seeded = settings(max_examples=20, derandomize=True, deadline=None, database=None)
CELL = b'<c r="%s" t="inlineStr"><is><t>%s</t></is></c>'
ROWS = b"<row>%s</row><row>%s</row>" % (
    CELL % (b"A1", b"Name") + CELL % (b"B1", b"Area") + CELL % (b"C1", b"Title"),
    CELL % (b"A2", b"Ada") + CELL % (b"B2", b"Web") + CELL % (b"C2", b"Hello"),
)
CSV = b'Name,Area,Title,Email\nAda,Web,"Hello, all",ada@example.org\n'
NOISE = st.binary(max_size=4) | st.text("<>&\"'/=,;\n\r\t\0 9Z", max_size=4).map(str.encode)
NAMES = st.from_regex(r"[a-zé李][a-z李,;.'\"/-]{0,6}[xyz]", fullmatch=True)


def roster_in(data):
    table = read_roster_table(data)
    return read_roster(table, guess_columns(table))


def programme_in(data):
    return read_programme(data, UTC)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory.")
def test_bombs_are_refused_under_a_cap_on_memory():
    command = [sys.executable, "-m", "tests.security.bombs"]
    printed = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    assert json.loads(printed) == dict.fromkeys(BOMBS, "refused") | {"ordinary": "read"}


@seeded
@given(st.floats(0, 1), NOISE)
def test_a_damaged_table_is_read_or_refused(where, noise):
    def damaged(data):
        at = int(where * len(data))
        return data[:at] + noise + data[at + len(noise) :]

    readings = [(read, damaged(CSV)) for read in (roster_in, parse_tree, programme_in)]
    readings += [(roster_in, damaged(workbook(ROWS))), (roster_in, workbook(damaged(ROWS)))]
    for read, data in readings:
        with suppress(FormatError):
            assert "\\x00" not in repr(read(data))


@seeded
@given(st.dictionaries(NAMES, st.lists(NAMES, min_size=1, max_size=3, unique=True), min_size=1))
def test_any_tree_survives_its_outline(tree):
    leaves = [(area, topic) for area, topics in tree.items() for topic in topics]
    assert parse_tree(write_outline(leaves).encode()) == leaves
