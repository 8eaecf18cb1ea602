import pytest

from privacy.sliders import current_sliders


def rows(*questions, stored=0):
    data = {"form-TOTAL_FORMS": max(8, len(questions)), "form-INITIAL_FORMS": stored}
    for index, question in enumerate(questions):
        names = (f"form-{index}-{name}" for name in ("label", "low", "high"))
        data |= dict(zip(names, question, strict=True))
    return data


def test_questions_are_added_and_removed(visit, event):
    assert "Withheld until" in visit("questions/", rows(("Years", 0, 40), ("Hours", 0.5, 8)))
    visit("questions/", rows(("", 0, 40), ("Hours", 0.5, 8), stored=2))
    assert current_sliders(event).questions == [{"label": "Hours", "low": 0.5, "high": 8}]


@pytest.mark.parametrize(
    ("questions", "message"),
    [
        ([("Years", 5, 5)], "below its highest"),
        ([("Years", "", 5)], "Give the lowest"),
        ([("Years", "nan", 5)], "Enter a number"),
        ([("Years", 0, 5)] * 9, "at most 8"),
    ],
)
def test_bad_questions_are_refused(visit, event, questions, message):
    assert message in visit("questions/", rows(*questions))
    assert current_sliders(event) is None
