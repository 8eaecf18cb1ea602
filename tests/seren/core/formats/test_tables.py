import csv
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seren.core.formats import workbooks
from seren.core.formats.files import MAX_BYTES, MAX_ROWS, FormatError
from seren.core.formats.safe_csv import write_csv
from seren.core.formats.tables import Row, read_table

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(cells):
    """The least that makes an XLSX file, from {"A1": value}."""
    rows = "".join(
        f'<row><c r="{place}" t="inlineStr"><is><t>{value}</t></is></c></row>'
        if isinstance(value, str)
        else f'<row><c r="{place}"><v>{value}</v></c></row>'
        for place, value in cells.items()
    )
    link = '<Relationships><Relationship Id="r" Type="%s/%s" Target="%s"/></Relationships>'
    parts = {
        "_rels/.rels": link % (RELATIONS, "officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>'
        '<sheet name="S" sheetId="1" r:id="r"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": link % (RELATIONS, "worksheet", "worksheets/s.xml"),
        "xl/worksheets/s.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize("headings", [(), ("name", "email")])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_any_separator_and_encoding_under_a_title(separator, encoding, headings):
    lines = ["Guests||", "", " NAME |E-mail|Note", 'Zoë Léger|z@x.org|"a, b;\r\nc"', "||", "Al||"]
    table = read_table("\r\n".join(lines).replace("|", separator).encode(encoding), headings)
    assert table.header == Row(3, ["NAME", "E-mail", "Note"])
    assert table.rows == [Row(4, ["Zoë Léger", "z@x.org", "a, b;\nc"]), Row(7, ["Al", "", ""])]
    assert (table.column("address", "email"), table.column("phone")) == (1, None)


@pytest.mark.parametrize("title", [b"", b"Survey\n\n"])
def test_decimal_commas_are_not_taken_for_the_separator(title):
    table = read_table(title + b"height;weight\n" + b"1,8;70,5\n" * 60)
    assert (table.header.cells, table.rows[0].cells) == (["height", "weight"], ["1,8", "70,5"])


def test_a_workbook():
    table = read_table(workbook({"A2": "Guests", "A4": "Name", "B4": "No", "A5": "李伟", "B5": 7}))
    assert (table.header, table.rows) == (Row(4, ["Name", "No"]), [Row(5, ["李伟", "7"])])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"\n \n", "empty"),
        (lambda: b"x" * (MAX_BYTES + 1), "20 MB"),
        (lambda: b"name\n" + b"x\n" * (MAX_ROWS + 1), "100,000 rows"),
        (lambda: b'name,note\nAl,"oops\nBo,fine\n', "Line 2 opens a quotation"),
        (lambda: bytes(range(256)), "not text"),
        (lambda: workbook({"A1": "x"})[:-30], "damaged"),
        (lambda: workbook({"A1": "x", "XFD1048576": "y"}), "spans more than"),
    ],
)
def test_refusals_name_the_cause(make, message):
    with pytest.raises(FormatError, match=message):
        read_table(make(), ["name"])


def test_a_workbook_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(FormatError, match="too large once unpacked"):
        read_table(workbook({"A1": "x" * 20_000}))


def test_formulas_stay_text_and_numbers_stay_numbers():
    written = write_csv([["=1+1", " @SUM(A1)", "\t+1", "a;=1", -3, "Zoë"]]).decode("utf-8-sig")
    assert written == '"\'=1+1","\' @SUM(A1)","\'\t+1","a;=1",-3,"Zoë"\r\n'


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.text('ab ,;\t"\né李', max_size=6), min_size=2, max_size=2), max_size=5),
    st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_saves_is_read_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["name", "note"], *rows])
    stripped = [[cell.strip() for cell in row] for row in rows]
    table = read_table(text.getvalue().encode(), ["name", "note"])
    assert [row.cells for row in table.rows] == [row for row in stripped if any(row)]
