"""Sentences come out whole and clean from printed pages, and keep their places."""

import random
from pathlib import Path

import pytest

from reprolib.text import Document
from reprolib.text.citing import paragraph_numbers

DECISIONS = Path(__file__).parent / "decisions"
PAGE = "".join(
    f"the tenant paid the rent for month {n} late, and the landlord wrote\n" for n in range(9)
)


def flat(text):
    return " ".join(text.split())


def body(text):
    document = Document.from_text(text)
    return [flat(s.text) for s in document.sentences if not document.paragraphs[s.paragraph].note]


@pytest.mark.parametrize(
    "turn",
    [
        "{n}\n\n",
        "- {n} -\n",
        "\nPage {n} of 9\n",
        "{n}\n\nASH v. ELM\nOpinion of the Court\n",
        "\nCite as: 900 U. S. 1 (2031) {n}\n",
        "Case 1:31-cv-7 Document 4 Filed 01/02/31 Page {n} of 9 PageID 77\n",
        "[*{n}] ",
    ],
)
def test_a_sentence_runs_over_the_turn_of_a_page(turn):
    text = "Then " + "".join(PAGE + turn.format(n=n) for n in (2, 3, 4)) + "again."
    assert body(text) == [flat(f"Then {PAGE * 3} again.")]


def test_a_law_reports_head_and_a_broken_word():
    text = (DECISIONS / "13_running_header_in_text.txt").read_text("utf-8")
    assert body(text)[-2].endswith(
        "respondent’s complaint, because the delay of three days had not yet been excused."
    )


def test_a_footnote_leaves_the_sentence_and_is_kept():
    text = f"It was late.1 Then {PAGE}1 See the lease, which\nsays so.\n\nagain."
    document = Document.from_text(text)
    assert body(text) == ["It was late.", flat(f"Then {PAGE} again.")]
    assert flat(document.sentences[-1].text) == "1 See the lease, which says so."
    assert paragraph_numbers(document) == [None, None]


def test_numbered_lines():
    lines = f"Then {PAGE}again.".splitlines()
    text = "\n".join(f"{n}  {line}" for n, line in enumerate(lines, 1))
    assert body(text) == [flat(" ".join(lines))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He acted in self-\ndefence.", "He acted in self-defence."),
        ("A time-bar is a time-\nbar.", "A time-bar is a time-bar."),
        ("It is due within\n30\ndays.", "30 days."),
    ],
)
def test_what_belongs_to_the_sentence_stays(text, expected):
    assert " ".join(body(text)).endswith(expected)


def test_bare_paragraph_numbers_are_no_footnotes():
    document = Document.from_text("1 See s.2 of the Act.\n\n2 It applies.\n\n3 So it fails.")
    assert paragraph_numbers(document) == ["1", "2", "3"]


def test_a_heading_on_the_line_of_a_number():
    text = (DECISIONS / "05_heading_and_number_on_one_line.txt").read_text("utf-8")
    document = Document.from_text(text)
    last = document.sentences[-1]
    assert last.text == "The appeal is allowed in part."
    assert paragraph_numbers(document)[last.paragraph] == "7"


def test_every_sentence_is_made_of_its_pieces():
    parts = [
        PAGE,
        "- 2 -\n",
        "ex-\n",
        "\n",
        "late.1 ",
        "1 See it.\n",
        "ASH v. ELM\n",
        "[2] So ",
        "3\n",
    ]
    chance = random.Random(0)
    for _ in range(300):
        document = Document.from_text("".join(chance.choices(parts, k=14)))
        reached = 0
        pieces = [document.pieces(sentence) for sentence in document.sentences]
        for sentence, own in zip(document.sentences, pieces, strict=True):
            assert "".join(document.text[p.start : p.end] for p in own) == sentence.text
        for piece in sorted(piece for own in pieces for piece in own):
            assert piece.start >= reached
            reached = piece.end


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The coat was size S. Nobody wore it.", 2),
        ("Le bail est résilié.Le locataire doit partir.", 2),
        ("Il l’a nié (arrêt du 3 mars consid. 1.2, publié in RXY p. 7).", 1),
        ("The notice was late.12 The claim fails.", 2),
    ],
)
def test_stops(text, count):
    assert len(body(text)) == count
