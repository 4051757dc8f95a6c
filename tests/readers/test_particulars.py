"""A case's particulars are the source's own, or are left out."""

import pytest

from reprolib.readers.decisions import parse_decision
from reprolib.readers.particulars import find_particulars, from_fields
from reprolib.readers.records import Source

BODY = "\n\n1. The notice was late, and so it is void.\n\n2. I would allow the appeal.\n"


def particulars(text):
    return find_particulars(parse_decision(text), text)


def test_a_cover_gives_its_own_and_not_the_court_below():
    cover = """Neutral Citation Number: [2020] EWCA Civ 5
IN THE COURT OF APPEAL
ON APPEAL FROM THE HIGH COURT OF JUSTICE
Elm v Fir
[2019] EWHC 9 (Ch)
Hearing date: 2 May 2020
Date: 3 June 2020
Before:
LORD JUSTICE ASH
and
LADY JUSTICE OAK"""
    assert particulars(cover + BODY) == {
        "citation": "[2020] EWCA Civ 5",
        "court": "COURT OF APPEAL",
        "date": "2020-06-03",
        "judges": "LORD JUSTICE ASH; LADY JUSTICE OAK",
    }


@pytest.mark.parametrize(
    "opening",
    [
        "On appeal from: [2019] CSIH 9",
        "On appeal from:\nElm v Fir\n[2019] EWCA Civ 9",
        "Cases cited:\nElm v Fir [2019] UKSC 9",
        "The rule was settled long ago in\nElm v Fir\n[2019] UKSC 9\nand binds us.",
        "In Elm v Fir [2019] UKSC 9 it was so held.",
        "1. Elm v Fir [2019] UKSC 9 governs.",
        "Elm v Fir [2019] UKSC 9 governs.",
        "ERE PUBLIC RETIREMENT\nSYSTEM v. OAK SECURITIES, INC.",
        "Heard on 3 June 2020",
        "<html><title>Judgments - Home</title><p>Reasons.</p>",
    ],
)
def test_nothing_is_guessed_or_taken_from_another_case(opening):
    assert particulars(opening + BODY) == {}


def test_the_fields_of_the_usual_sources():
    cap = {
        "name": "ASH, Appellant, v. OAK",
        "name_abbreviation": "Ash v. Oak",
        "decision_date": "1901-03",
        "court.name": "Supreme Court of Erewhon",
        "citations": [{"type": "official", "cite": "1 Ere. 2"}],
        "cites_to": [{"cite": "9 Ere. 9"}],
        "casebody": {"judges": ["Elm", "Fir"]},
    }
    assert from_fields(cap, "casebody") == {
        "name": "Ash v. Oak",
        "court": "Supreme Court of Erewhon",
        "date": "1901-03",
        "citation": "1 Ere. 2",
        "judges": "Elm; Fir",
    }
    other = {"jurisdiction": "US", "citations": ["9 Ere. 9"], "court": "https://example.org/1"}
    assert from_fields(other, "text") == {}


@pytest.mark.parametrize(
    ("file", "name", "citation", "date", "judges"),
    [
        ("uksc-2025-13.pdf", "Glasgow City Council", "[2025] UKSC 13", "2025-04-09", 5),
        ("uksc-2013-32.docx", "Public Prosecution", "[2013] UKSC 32", "2013-05-22", 5),
        ("ewca-civ-2023-657.xml", "NHS ENGLAND", "[2023] EWCA Civ 657", "2023-06-09", 3),
        ("bailii-ukhl-1991-5.html", "Chief Constable", "[1991] UKHL 5", "1991-11-28", 5),
        ("canlii-scc-1998-838.html", "R. v. ", "1998 CanLII 838 (SCC)", "1998-01-22", 2),
    ],
)
def test_real_decisions(shared, file, name, citation, date, judges):
    found = Source(shared / "formats" / file).read(particulars=True).meta
    assert name in found["name"] and found["court"]
    assert (found["citation"], found["date"]) == (citation, date)
    assert len(found["judges"].split(";")) == judges


def test_a_dissenter_does_not_pass_for_the_court():
    text = f"PER CURIAM:{BODY}\nLORD ASH: (dissenting)\n\n3. I would dismiss the appeal."
    assert particulars(text) == {"judges": "Lord Ash (dissenting)"}
