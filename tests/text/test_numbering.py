"""One text has the same paragraph numbers, whether it comes as a string or as a file."""

import pytest

from reprolib.readers.decisions import read_decision
from reprolib.text import Document
from reprolib.text.citing import paragraph_numbers


def numbered(marks):
    return "\n\n".join(f"{mark} It is so." for mark in marks.split())


@pytest.mark.parametrize(
    ("text", "numbers", "reason"),
    [
        (numbered("1. 17. 2. 3."), ["1", None, "2", "3"], "a quoted paragraph"),
        (numbered("1 2 3"), ["1", "2", "3"], "bare numbers"),
        (numbered("1. 2. 1. 2. 3."), ["1", "2", "1", "2", "3"], "a second opinion"),
        (numbered("1. 2. 3. 1. 2. 4."), ["1", "2", "3", None, None, "4"], "a list"),
        (
            numbered("1. 1. 2. 3. 2."),
            ["1", None, None, None, "2"],
            "a list that overtakes",
        ),
        (numbered("[1] [2] [3] 1. 2."), ["1", "2", "3", None, None], "the items of an order"),
        ("1. It is so. 2. It is not. 3. Pay.", ["1", "2", "3"], "no line breaks"),
        ("2.5 million people voted.", [None], "a quantity"),
    ],
)
def test_a_string_and_a_file_have_the_same_numbers(tmp_path, text, numbers, reason):
    path = tmp_path / "decision.txt"
    path.write_text(text, encoding="utf-8")
    from_text, from_file = Document.from_text(text), read_decision(path)
    assert [paragraph.number for paragraph in from_text.paragraphs] == numbers, reason
    assert from_file.paragraphs == from_text.paragraphs


def test_a_quoted_paragraph_is_cited_by_the_number_before_it():
    assert paragraph_numbers(Document.from_text(numbered("1. 17. 2. 3."))) == ["1", "1", "2", "3"]
