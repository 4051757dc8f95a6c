import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from reprolib import corpora
from reprolib.cli import app
from reprolib.errors import InputError
from reprolib.readers.decisions import read_decision
from reprolib.roles import ContextModel
from reprolib.summaries import Extractor, summarize
from reprolib.summaries.shipped import remake, training_cases
from reprolib.text import Document, Span
from reprolib.text.citing import paragraph_numbers

ISSUE = (
    "The issue in this appeal is whether a notice to quit that is served two days late is valid."
)
REASON = "In my view a late notice to quit is void, because the Act allows no extension of time."
BODY = f"""1. {ISSUE}

2. The landlord served the notice on 3 March. The judge held that the late notice was valid \
because the tenant had suffered no harm. The Court of Appeal dismissed the appeal.

3. Counsel for the landlord submits that a late notice is valid because nobody was misled, and \
that the appeal should be dismissed.

4. {REASON}

5. I would allow the appeal.
"""
DISSENT = """LORD ASH: (dissenting)

6. The question is whether the tenant waived the delay in serving the notice to quit. In my \
view the late notice is therefore valid, because the tenant plainly waived the delay. I would \
dismiss the appeal.
"""
FRENCH = """Faits et procédure

1. Selon l'arrêt attaqué, M. X a été licencié le 3 mars 2020 par la société Y.

Examen du moyen

2. Le salarié fait grief à l'arrêt de rejeter sa demande d'indemnité de préavis.

Réponse de la Cour

3. Il résulte de l'article L. 1234-5 du code du travail que l'indemnité de préavis est due au \
salarié dispensé de l'exécuter.

PAR CES MOTIFS, la Cour :

CASSE ET ANNULE, en toutes ses dispositions, l'arrêt rendu le 5 janvier 2023 ;

MOYEN ANNEXE au présent arrêt

Il résulte de ces constatations que la demande du salarié devait dès lors être accueillie.
"""


def triple(text, **options):
    summary = summarize(Document.from_text(text), **options)
    return {sentence.section: (sentence.text, sentence.paragraph) for sentence in summary.sentences}


def run(*arguments):
    return CliRunner().invoke(app, ["summarize", *map(str, arguments)])


@pytest.fixture
def decision(tmp_path):
    path = tmp_path / "smith.txt"
    path.write_text(f"{BODY}\n{DISSENT}", encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        f"{BODY}\n{DISSENT}",
        f"{DISSENT}\nLADY ELM:\n\n{BODY}",
        # A dissent that does not call itself one is outvoted all the same.
        DISSENT.replace(" (dissenting)", "")
        + f"\nLADY ELM:\n\n{BODY}\nLORD OAK:\n\nI agree with Lady Elm.",
    ],
)
def test_the_triple_is_the_courts(text):
    assert triple(text) == {
        "issue": (ISSUE, "1"),
        "reason": (REASON, "4"),
        "conclusion": ("I would allow the appeal.", "5"),
    }
    assert "waived" not in str(summarize(Document.from_text(text), style="sections"))


def test_french():
    found = triple(FRENCH)
    assert [paragraph for _, paragraph in found.values()] == ["2", "3", None]
    assert found["conclusion"][0].startswith("CASSE ET ANNULE")
    assert "constatations" not in str(summarize(Document.from_text(FRENCH), style="sections"))


@pytest.mark.parametrize(
    ("text", "absent"),
    [
        (BODY.replace("5. I would allow the appeal.", ""), ["conclusion"]),
        ("The appeal is dismissed.", ["issue", "reason"]),
        (
            "Peel the apples and slice them thinly. Bake for an hour in a hot oven.",
            ["issue", "reason", "conclusion"],
        ),
    ],
)
def test_an_absent_role_is_said_to_be_absent(text, absent):
    summary = summarize(Document.from_text(text))
    assert summary.absent == absent
    assert str(summary).count("none found") == len(absent)


@pytest.mark.parametrize("style", ["triple", "sections"])
@pytest.mark.parametrize("words", [1, 5, 30, 60])
def test_the_budget_is_never_passed_and_the_ruling_comes_first(style, words):
    summary = summarize(Document.from_text(BODY), style=style, words=words)
    assert summary.words <= words
    assert ("conclusion" in summary.absent) == (words < 5)


PIECES = st.sampled_from(
    [*f"{BODY}\n{DISSENT}\n{FRENCH}".split("\n\n"), "?", "1.", "“", "上诉", "- -"]
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(PIECES | st.text(max_size=20), max_size=6), st.sampled_from(["triple", "sections"]))
def test_any_text_gives_its_own_sentences_or_a_clear_error(pieces, style):
    document = Document.from_text("\n\n".join(pieces))
    if not document.sentences:
        with pytest.raises(InputError, match="no sentence"):
            summarize(document, style=style)
        return
    sentences = summarize(document, style=style).sentences
    assert all(document.text[s.start : s.end] == s.text for s in sentences)
    assert len({s.start for s in sentences}) == len(sentences)


def test_json_gives_offsets_into_the_file(decision):
    result = json.loads(run(decision, "--json").stdout)
    assert [s["section"] for s in result["sentences"]] == ["issue", "reason", "conclusion"]
    assert all(
        decision.read_text()[s["start"] : s["end"]] == s["text"] for s in result["sentences"]
    )
    assert json.loads(run(decision, "--json", "--words", 60).stdout)["style"] == "sections"


def test_the_report_keeps_text_as_text(decision, tmp_path):
    markup = "<script>alert(1)</script> & <b>{{ 7 * 7 }}</b>"
    decision.write_text(BODY.replace("is void,", f"is void {markup},"))
    assert run(decision, "--report", tmp_path / "page.html").exit_code == 0
    page = BeautifulSoup((tmp_path / "page.html").read_text(), "lxml")
    assert not page.select("script, b, link, img")
    assert markup in page.aside.text
    assert "The landlord served the notice on 3 March." in page.main.text
    marks = ["#" + mark["id"] for mark in page.main.select("mark")]
    assert marks == [link["href"] for link in page.select("a")]
    assert len(marks) == 3


def test_the_report_never_replaces_the_decision(decision):
    before = decision.read_bytes()
    assert "is an input" in str(run(decision, "--report", decision).exception)
    assert "one file" in str(run(decision.parent, "--report", decision.parent / "x.html").exception)
    assert decision.read_bytes() == before


def test_a_folder_gives_one_table_and_a_bad_file_stops_nothing(decision):
    (decision.parent / "empty.txt").write_text("")
    (decision.parent / "short.txt").write_text("The appeal is dismissed.")
    result = run(decision.parent)
    rows = list(csv.DictReader(io.StringIO(result.stdout.lstrip("\ufeff"))))
    assert result.exit_code == 1
    assert "empty.txt" in result.stderr
    assert [row["text"] for row in rows[:3]] == ["", "", "The appeal is dismissed."]
    assert [row["paragraph"] for row in rows[3:]] == ["1", "4", "5"]


def test_a_model_with_other_labels_gives_its_own_sections(decision, tmp_path):
    texts = Document.from_text(BODY).texts
    labels = ["", "Facts", "Facts", "Facts", "Plea", "", "Order"]
    cases = [Document.from_sentences(texts, labels=labels) for _ in range(8)]
    ContextModel(networks=1).fit(cases).save(tmp_path / "own.model")
    decision.write_text("\n".join(texts))
    options = [decision, "--lines", "--json", "--model", tmp_path / "own.model"]
    best = json.loads(run(*options).stdout)["sentences"]
    assert [s["section"] for s in best] == ["Facts", "Order", "Plea"]
    assert best[2]["text"].startswith("Counsel")
    every = json.loads(run(*options, "--style", "sections").stdout)["sentences"]
    assert [s["section"] for s in every] == ["Facts"] * 3 + ["Order", "Plea"]


@pytest.mark.parametrize("style", ["triple", "sections"])
@pytest.mark.parametrize("no_role", ["N/A", "O", "no role", "None"])
def test_a_label_that_means_no_role_gets_no_section(no_role, style):
    texts = Document.from_text(BODY).texts
    labels = [no_role, "Facts", "Facts", "Facts", no_role, no_role, "Order"]
    case = Document.from_sentences(texts, labels=labels)
    summary = summarize(case, style=style, model=ContextModel(networks=1).fit([case] * 8))
    assert summary.sections == ("Facts", "Order")
    assert {sentence.section for sentence in summary.sentences} == {"Facts", "Order"}


def test_the_shipped_extractor_is_made_without_the_test_cases(tmp_path):
    trained = {case.id for case in training_cases(sample=True) if case.meta["corpus"] == "uk-abs"}
    assert trained
    assert not trained & {case.id for case in corpora.uk_abs(sample=True, split="test")}
    remake(tmp_path / "model.npz", sample=True)
    case = replace(corpora.bva(sample=True)[0], annotations=())
    assert np.ptp(Extractor.load(tmp_path / "model.npz").scores(case)) > 0.1


@pytest.mark.parametrize(
    ("name", "formats"), [("uksc-2013-32", ("xml", "docx")), ("uksc-2025-13", ("xml", "pdf"))]
)
def test_a_real_judgment_has_one_conclusion_in_every_format(name, formats, shared):
    summaries = [
        summarize(read_decision(shared / "formats" / f"{name}.{kind}")) for kind in formats
    ]
    first, second = (summary.sentences[-1] for summary in summaries)
    assert not summaries[0].absent
    assert (first.text.split(), first.paragraph) == (second.text.split(), second.paragraph)


@pytest.mark.parametrize(
    ("blocks", "expected", "reason"),
    [
        (["1. It is so.", "2. It is not."], ["1", "2"], "a running sequence"),
        (["1. He said:", "40. It is void.", "2. I agree."], ["1", "1", "2"], "a quoted number"),
        (["1. It is so.", "2. I order:", "(a) Pay.", "Signed."], ["1", "2", "2", None], "the end"),
        (["3.1. It is so.", "3.2. It is not.", "4.1. Pay."], ["3.1", "3.2", "4.1"], "two levels"),
        (["It is so."] * 9 + ["755. It was cited.", "Pay."], [None] * 11, "a stray page number"),
    ],
)
def test_only_the_courts_own_numbers_are_cited(blocks, expected, reason):
    assert paragraph_numbers(Document.from_text("\n\n".join(blocks))) == expected, reason


@pytest.mark.parametrize("indented", [False, True])
def test_a_quoted_holding_is_not_the_reason(indented):
    quotation = "“In my view a late notice to quit is therefore valid, because nobody is misled.”"
    text = BODY.replace("4. ", f"That judgment runs:\n\n{quotation}\n\n4. ").replace(
        "In my view a late notice to quit is void", "It is void"
    )
    document = Document.from_text(text, emphasis=(Span(0, len(text), "indent"),) * indented)
    assert summarize(document).sentences[1].text.startswith("It is void")


@pytest.mark.parametrize(
    "order",
    [
        "PAR CES MOTIFS, la Cour :\n\nDIT N'Y AVOIR LIEU A STATUER",
        "Pour ces motifs, je propose de surseoir à statuer sur la demande.",
    ],
)
def test_a_french_order_that_neither_allows_nor_dismisses(order):
    text = FRENCH[: FRENCH.index("PAR CES")] + order + "\n\nAinsi fait et jugé."
    assert triple(text)["conclusion"][0] == order.splitlines()[-1]


def test_the_report_takes_no_other_files_place(decision):
    other = decision.with_name("other.txt")
    other.write_text(BODY)
    for name in (other, decision.parent):
        assert "name of a page" in str(run("--report", name, decision).exception)
    assert other.read_text() == BODY


def test_an_item_of_the_order_is_not_cited_as_a_paragraph():
    reasons = f"[1] {ISSUE}\n\n[2] It was served on 3 March.\n\n[3] {REASON}\n\n"
    order = "THIS COURT ORDERS that:\n\n1. The appeal is allowed.\n\n2. There are no costs."
    found = triple(reasons + order)
    assert (found["reason"][1], found["conclusion"]) == ("3", ("The appeal is allowed.", None))


def test_the_french_court_belows_reasons_are_the_issue_and_not_the_reason():
    below = (
        "Attendu que pour rejeter la demande, l'arrêt, après avoir rappelé qu'il résulte de "
        "l'article 5 que le préavis est dû, en déduit dès lors que le salarié y a renoncé ;"
    )
    own = "Qu'en statuant ainsi, la cour d'appel a violé le texte susvisé ;"
    found = triple(f"{below}\n\n{own}\n\nPAR CES MOTIFS :\n\nCASSE ET ANNULE l'arrêt ;")
    assert (found["issue"][0], found["reason"][0]) == (below, own)


def test_what_is_not_in_issue_is_not_the_issue():
    opening = "This appeal concerns a notice to quit that the landlord served two days late."
    aside = "We do not comment on the rent, as it is not relevant to the issue in this appeal."
    assert triple(f"{opening}\n\n{aside}\n\n{REASON}")["issue"][0] == opening
