import pytest

from privacy.audit import audit, audit_file, auditing
from privacy.audit.columns import encode
from seren.core.formats.files import MAX_ROWS, FormatError


@pytest.mark.parametrize(
    ("cells", "ranks"),
    [
        (["10", "9", "9.0", "?", "", " N/A"], [2, 1, 1, 0, 0, 0]),
        (["1,200.5", "$999", "-3"], [2, 1, 0]),
        (["1.200,5", "999 €", "0,26"], [2, 1, 0]),
        (["12345678901234567891", "12345678901234567890"], [1, 0]),
        (["02.01.2030", "13.12.2029", "1.2.2030"], [1, 0, 2]),
        (["1/2/2030", "12/13/2029", "2/1/2030"], [1, 0, 2]),
        (["b", "C", "a", "inf", "1"], [2, 3, 1, 4, 0]),
        (["2 Feb 2030", "13 March 2030", "5-Jan-2030"], [1, 2, 0]),
        (["Feb 2, 2030", "April 1, 2030"], [0, 1]),
        (["Zoë", "ZOE\u0308", "Ada"], [1, 1, 0]),
        (["", "?"], [0, 0]),
    ],
)
def test_values_are_ranked_as_people_mean_them(cells, ranks):
    assert encode(cells).codes.tolist() == ranks


def test_an_untidy_file_gives_the_audit_of_a_clean_one():
    clean = b"town,size,note\nOslo,1.5,x\nOslo,10,\nRome,2,y\n"
    untidy = "Survey\r\n\r\n;town;size;note;\r\n;Oslo;1,5;x;\r\n;;\r\n; Oslo ;10\r\n"
    untidy += ";town;size;note;\r\n;Rome;2,0;y;"
    assert audit_file(untidy.encode("utf-16")) == audit_file(clean)


def test_a_file_may_be_longer_than_an_upload_of_people():
    found = audit_file(b"n,odd\n" + b"".join(b"%d,%d\n" % (n, n % 2) for n in range(MAX_ROWS + 1)))
    assert [column["domain_size"] for column in found.columns] == [MAX_ROWS + 1, 2]


def test_no_column_is_lost_to_a_repeated_or_missing_heading():
    assert audit(["a", "a", ""], [["1", "2", "3"]]).names == ["a", "a (column 2)", "Column 3"]


def test_a_wide_table_says_that_it_was_searched_less_deeply():
    report = audit([f"c{at}" for at in range(25)], [["x"] * 25] * 2).to_json()
    assert report["limits"]["left_hand_side"] == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n", "no rows"),
        (b"a,b\n1,2\n1,2,3\n", "Line 3 has more cells"),
        (b"Ada,ada@example.org\nBen,ben@example.org\n", "Line 1 is a person"),
        (b"a," * 301 + b"\n" + b"1," * 301, "301 columns"),
        (b"price\n1,5\n2,5\n", "Line 2 is the first full row, but holds only numbers"),
        (b"a," * 300 + b"\n" + b"1\n" * 200, "more than 30,000 cells"),
    ],
    ids=["empty", "ragged", "headless", "wide", "numbers", "short rows"],
)
def test_a_refusal_names_its_cause(content, cause, monkeypatch):
    monkeypatch.setattr(auditing, "LIMITS", auditing.LIMITS._replace(cells=30_000))
    with pytest.raises(FormatError, match=cause):
        audit_file(content)
