"""``reprolib outcome``, as a user runs it."""

import csv
import json

import pytest
from typer.testing import CliRunner

from reprolib.cli.outcome import commands

DECISION = """LORD ASH: (with whom Lord Oak agrees)

1. The Court of Appeal dismissed the appeal. I would allow
the appeal.

LADY ELM: (dissenting)

2. I would dismiss the appeal.
"""


def outcome(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)))


def test_json_has_the_court_and_each_judge(tmp_path):
    (tmp_path / "a.txt").write_text(DECISION)
    result = json.loads(outcome(tmp_path / "a.txt", "--json").stdout)
    assert result["outcome"] == "allow"
    assert [(o["judge"], o["outcome"], o["evidence"].split()[2]) for o in result["opinions"]] == [
        ("Lord Ash", "allow", "allow"),
        ("Lady Elm", "dismiss", "dismiss"),
    ]


def test_a_folder_gives_a_row_a_file(tmp_path):
    (tmp_path / "a.txt").write_text(DECISION)
    (tmp_path / "b.txt").write_text("The hearing is adjourned until the spring.")
    rows = list(csv.DictReader(outcome(tmp_path).stdout.splitlines()))
    assert [(row["outcome"], row["opinions"]) for row in rows] == [
        ("allow", "Lord Ash: allow; Lady Elm (dissenting): dismiss"),
        ("unknown", "Unnamed judge: unknown"),
    ]


def test_the_help_says_that_it_is_no_forecast():
    assert "does not forecast" in " ".join(outcome("--help").stdout.split())


@pytest.mark.parametrize(
    ("name", "judges"),
    [
        ("bailii-ukhl-1983-5.html", 5),
        ("canlii-scc-1998-838.html", 2),
        ("ewca-civ-2023-657.docx", 3),
        ("uksc-2021-12.xml", 1),
        ("uksc-2025-13.pdf", 1),
    ],
)
def test_real_decisions(shared, name, judges):
    result = json.loads(outcome(shared / "formats" / name, "--json").stdout)
    assert result["outcome"] == "dismiss"
    assert [opinion["outcome"] for opinion in result["opinions"]] == ["dismiss"] * judges
    assert all(opinion["judge"] for opinion in result["opinions"])
