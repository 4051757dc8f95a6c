import json

import pandas as pd
import pytest

from reprolib.study import places
from reprolib.study.exercises import WrongAnswerError, check
from reprolib.study.verify import compare_notebook, compare_tables


@pytest.mark.parametrize(
    ("old", "new", "tolerance", "same"),
    [
        ("0.3702", "0.3703", 0, False),
        ("47243", "47244", 0, False),
        ("0.70", "0.71", 0.02, True),
        ("0.70", "0.73", 0.02, False),
        ("1000", "1010", 0.02, True),
        ("holds", "inconclusive", 0.02, False),
        ("0.70", "", 0.02, False),
        ("inf", "3", 0.02, False),
        ("", "", 0, True),
    ],
)
def test_cells(old, new, tolerance, same):
    tables = [pd.DataFrame({"value": [cell]}) for cell in (old, new)]
    assert (not list(compare_tables(*tables, tolerance))) is same


def test_no_published_table_may_move_by_more_than_a_twentieth():
    records = list(places.published().glob("figures/*/run.json"))
    assert len(records) == 10
    for record in records:
        assert max(json.loads(record.read_bytes())["tolerances"].values()) <= 0.05, record


def test_a_verdict_has_no_tolerance():
    old = pd.DataFrame({"gain": ["0.01"], "verdict": ["holds"], "inconclusive": ["20"]})
    new = pd.DataFrame({"gain": ["0.02"], "verdict": ["inconclusive"], "inconclusive": ["21"]})
    assert len(list(compare_tables(old, new, 0.1))) == 2


def test_missing_extra_and_reshaped_tables_are_named(tmp_path):
    files = {"old/gone": "a\n1", "new/added": "a\n1", "old/grown": "a\n1", "new/grown": "a\n1\n2"}
    for name, text in files.items():
        path = tmp_path / f"{name.replace('/', '/01/')}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert list(compare_notebook("01", tmp_path / "old", tmp_path / "new")) == [
        "01/added.csv: is not published",
        "01/gone.csv: was not made again",
        "01/grown.csv: 1 rows became 2",
    ]


@pytest.mark.parametrize(
    ("answer", "message"),
    [(..., "Not answered"), (0.5, "Not yet. That is the raw share. Subtract"), ("x", "Not yet")],
)
def test_a_check_explains_a_wrong_answer(answer, message):
    with pytest.raises(WrongAnswerError, match=message):
        check(answer, 0.25, hint="Subtract chance.", mistakes={0.5: "That is the raw share."})
