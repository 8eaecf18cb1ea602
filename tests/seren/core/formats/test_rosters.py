import csv
import io
import zipfile
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seren.core.formats.files import FormatError
from seren.core.formats.roster_columns import Columns, guess_columns
from seren.core.formats.rosters import read_roster, read_roster_table

ANA = ("Ana Ruiz", "ana@x.org", "Acme")


def read(data):
    table = read_roster_table(data.encode() if isinstance(data, str) else data)
    return read_roster(table, guess_columns(table))


def people(data):
    return [(each.name, each.email, each.organisation) for each in read(data).people]


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows):
    cell = '<c t="inlineStr"><is><t>{}</t></is></c>'
    body = "".join(f"<row>{''.join(cell.format(escape(c)) for c in row)}</row>" for row in rows)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as book:
        book.writestr(
            "xl/workbook.xml",
            '<workbook xmlns:r="r"><sheets><sheet name="A" r:id="a"/></sheets></workbook>',
        )
        book.writestr(
            "_rels/.rels",
            '<Relationships><Relationship Id="w" Target="xl/workbook.xml" Type="http://schemas.'
            'openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        )
        book.writestr(
            "xl/_rels/workbook.xml.rels",
            '<Relationships><Relationship Id="a" Target="worksheets/a.xml" Type="http://schemas.'
            'openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>',
        )
        book.writestr(
            "xl/worksheets/a.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>"
        )
    return data.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "Vorname;Name;E-Mail-Adresse;Firma\nAna;Ruiz;ana@x.org;Acme",
        "Nom;Prénom;Courriel;Société\nRuiz;Ana;ana@x.org;Acme",
        "Nombre,Apellidos,Correo electronico,Empresa\nAna,Ruiz,ana@x.org,Acme",
        "Company,Invoice address name,Company,Attendee email,Attendee name\n"
        "Bank,Bo,Acme,ana@x.org,Ana Ruiz",
        "Name,First name,Email,Affiliation\nAna Ruiz,Ana,Ana Ruiz <ANA@x.org>,Acme",
        "Name,Email,Guest name,Guest email,Company\nAna Ruiz,ana@x.org,Bo,bo@x.org,Acme",
        "Guest name,Guest email,Company\nAna\u00a0 Ruiz\u200b,mailto:ana@x.org,Acme\nTotal,1,",
        "name,email,ticket_name,Company size,What company do you work for?\n"
        "Ana Ruiz,ana@x.org,Standard,50,Acme",
        "Buyer first name,Buyer last name,Buyer email,Attendee first name,Attendee last name,"
        "Attendee email,Company\nBo,Li,bo@x.org,Ana,Ruiz,ana@x.org,Acme",
        "Registration Name,Registration Email,Order Company Name,Ticket Full Name,Ticket Email,"
        "Ticket Company Name,Void Status\nBo,bo@x.org,Bank,Ana Ruiz,ana@x.org,Acme,false",
        "Order code,Email,Attendee name: Given name,Attendee name: Family name,Attendee email,"
        "Company,Company\nA,bo@x.org,Ana,Ruiz,ana@x.org,Acme,Bank",
    ],
)
def test_layouts(text):
    assert people(text) == [ANA]


def test_a_workbook_with_a_title():
    assert people(as_xlsx([["Guests"], ["Name", "Email", "Company"], ANA])) == [ANA]


def test_statuses():
    gone = ["Cancelled", "expired", "Not Attending", "pending_approval", "Waitlist", "Annulée"]
    gone += ["Refunded (full)", "storniert", "No"]
    coming = ["paid", "pending", "Checked In", "Partially refunded", "Speaker", "not cancelled", ""]
    roster = read(as_csv([["Name", "Status"], *([f"P {s}!", s] for s in gone + coming)]))
    assert [each.name for each in roster.people] == [f"P {s}!" for s in coming]
    assert all(s in remark.reason for s, remark in zip(gone, roster.skipped, strict=True))


def test_a_buyers_address_stands_in_only_for_one_ticket_and_yields_to_its_owner():
    text = (
        "Order code,Email,Attendee name,Attendee email\n"
        "A,a@x.org,Al,\nB,b@x.org,Bo,\nB,b@x.org,Cy,\nC,d@x.org,Ed,\nD,d@x.org,Di,d@x.org\n"
        "D,d@x.org,Di,"
    )
    assert [row[:2] for row in people(text)] == [
        ("Al", "a@x.org"),
        ("Bo", ""),
        ("Cy", ""),
        ("Ed", ""),
        ("Di", "d@x.org"),
    ]


@pytest.mark.parametrize("address", ["ana", "ana@x", "a b@x.org", "a@x.org; b@x.org", "a..b@x.org"])
def test_a_bad_address_is_dropped_and_reported(address):
    roster = read(as_csv([["Name", "Email"], ["Ana", address]]))
    assert [(each.name, each.email) for each in roster.people] == [("Ana", "")]
    assert address in roster.altered[0].reason


def test_namesakes_are_told_apart_by_member_id():
    assert len(people("Name,User ID\nAl,user 1\nAl,user 2\nAl,user 1")) == 2


def test_a_shifted_row_is_skipped_rather_than_misread():
    roster = read("Name,Company,Email\nAna,Acme, Inc.,ana@x.org\nBo,,bo@x.org")
    assert [remark.line for remark in roster.skipped] == [2]


def test_a_list_without_headings_loses_no_row_and_asks_for_the_names():
    assert len(read_roster_table(b"Ana,ana@x.org\nBo,bo@x.org").rows) == 2
    with pytest.raises(FormatError, match="hold names"):
        read("Ana,ana@x.org\nBo,bo@x.org")


def test_a_first_line_that_may_be_a_person_is_listed_as_skipped():
    roster = read_roster(read_roster_table(b"Ana Ruiz\nBo Li"), Columns(name=0))
    assert [person.name for person in roster.people] == ["Bo Li"]
    assert [(remark.line, remark.name) for remark in roster.skipped] == [(1, "Ana Ruiz")]


@pytest.mark.parametrize("question", ["What is your full name?", "What’s your name?"])
def test_a_form_may_ask_for_the_name(question):
    assert people(f"Time,Email,{question},Company\n9:00,ana@x.org,Ana Ruiz,Acme") == [ANA]


TEXT = st.text("abéß李=<\"',; \t\n\u200b", max_size=8)
ROWS = st.lists(st.tuples(TEXT, st.sampled_from(["", "x", "a@x.org", "A@x.org", "b@x.org"]), TEXT))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(ROWS, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_every_row_is_accounted_for_however_it_is_saved(rows, separator, encoding):
    rows = [("Name", "Email", "Company"), *rows]
    data = as_csv(rows, separator, encoding)
    roster = read(data)
    assert people(data) == people(as_csv(rows))
    assert len(roster.people) + len(roster.skipped) == sum(
        bool("".join(r).strip()) for r in rows[1:]
    )
    addresses = [each.email for each in roster.people if each.email]
    assert len(addresses) == len(set(addresses))
