import pytest

from seren.core.formats.topic_trees import parse_tree, write_outline

TREE = [("Data", "SQL, mostly"), ("Data", "Search"), ("Web", "CSS")]


@pytest.mark.parametrize(
    "text",
    [
        "Data\n  SQL, mostly\n  Search\nWeb\n  CSS",
        "Data:\r\n\tSQL, mostly\r\n\r\n\tSearch\r\nWeb:\r\n    CSS\r\n",
        "Data\n- SQL, mostly\n* Search\nWeb\n•\tCSS",
        "- Data\n  - SQL, mostly\n  - Search\n- Web\n  - CSS",
        "# Data\nSQL, mostly\nSearch\n# Web\n- CSS",
        "1. Data\n1.1 SQL, mostly\n1.2 Search\n2. Web\n2.1 CSS",
        'area,topic\nData,"SQL, mostly"\nWeb,CSS\ndata,Search\nWeb,css',
        "Our topics\n\nTopic;AREA\nSQL, mostly;Data\nSearch;\nCSS;Web",
        "Category;Subcategory\nData;\n;SQL, mostly\n;Search\nWeb;\n;CSS",
        write_outline(TREE),
    ],
)
def test_one_tree_however_it_is_written(text):
    assert parse_tree(text.encode()) == TREE


def test_deeper_levels_join_into_the_area():
    text = b"Data\n  Stores\n    SQL\n  Search\nCareers"
    assert parse_tree(text) == [("Data › Stores", "SQL"), ("Data", "Search"), ("Careers",) * 2]


def test_a_flat_list_is_one_area():
    assert parse_tree(b"SQL\nCSS, HTML") == [("Topics", "SQL"), ("Topics", "CSS, HTML")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("area,topic\n", "no topics"),
        ("Data,SQL\nWeb,CSS", "Line 1 should be a header"),
        ("Data,\n,SQL\nWeb,\n,CSS", "Line 1 should be a header"),
        ("area\nData\nWeb", "Line 1 should be a header"),
        ("area,topic\nData,SQL, mostly", "Line 2 has more columns"),
        ("Data\n  " + "long " * 50, "Line 2 is too long"),
        ("\n".join(" " * depth + "x" for depth in range(12)), "Line 11 is more than 10 levels"),
    ],
)
def test_refusals_name_the_line(text, message):
    with pytest.raises(ValueError, match=message):
        parse_tree(text.encode())


def test_a_quotation_mark_in_an_outline_is_only_text():
    assert parse_tree(b'Music\n  "Heavy metal\n  Jazz')[0] == ("Music", '"Heavy metal')
