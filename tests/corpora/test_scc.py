"""The Canadian reports, on a fictional page in the court's layout."""

import pytest

from reprolib.corpora.judgments.scc import outcome_held, read_report

FILLER = "The officer had no ground to open the boot of the car. " * 50
PAGE = f"""<html><body><div class="metadata"><table>
<tr><td>Date</td><td>1981-01-27</td></tr><tr><td>Report</td><td>[1981] 9 SCR 1</td></tr>
</table></div><div id="document-content">
<p>Her Majesty The Queen <i>Appellant</i></p><p>Present: Ash and Birch JJ.</p>
<p>Criminal law — Search — Whether search lawful.</p>
<p>The accused was stopped at night.</p>
<p><i>Held</i> (Birch J. dissenting): The appeal should be dismissed.</p>
<p><i>Per</i> Ash J.: The search was unlawful, since the officer who stopped the car had</p>
<p>[Page 2]</p><p>no ground for it.</p>
<p><i>Per</i> Birch J., dissenting: The search was lawful.</p>
<p>Cases Cited</p><p>APPEAL from a judgment of the Court of Appeal. Appeal dismissed.</p>
<p>C. Cedar, for the appellant.</p><p>The judgment of Ash J. was delivered by</p>
<p>ASH J.—{FILLER}The search was <u>unlawful</u>.</p>
<p>BIRCH J. (dissenting)—I would allow the appeal.</p>
<p>Appeal dismissed, BIRCH J. dissenting.</p><p>Solicitor for the appellant: C. Cedar.</p>
</div></body></html>"""


def test_the_text_is_the_reasons_alone_and_the_headnote_is_in_parts(tmp_path):
    (tmp_path / "item-1.html").write_text(PAGE, encoding="utf-8")
    case = read_report(tmp_path / "item-1.html")
    assert case.text.startswith("The judgment of Ash J.")
    assert case.text.endswith("I would allow the appeal.")
    assert [case.text[s.start : s.end] for s in case.emphasis] == ["unlawful"]
    assert [opinion.dissenting for opinion in case.opinions] == [False, True]
    assert case.meta["headnote"] == (
        ("The accused was stopped at night.", "facts"),
        ("The appeal should be dismissed.", "held"),
        (
            "The search was unlawful, since the officer who stopped the car had no ground for it.",
            "majority",
        ),
        ("The search was lawful.", "dissent"),
    )
    facts = [case.meta[key] for key in ("outcome", "appellant", "dissent", "year")]
    assert facts == ["dismiss", "crown", True, 1981]


def test_a_report_under_a_ban_is_left_out(tmp_path):
    page = PAGE.replace("<body>", "<body><p>Publication Ban in place</p>")
    (tmp_path / "item-1.html").write_text(page, encoding="utf-8")
    assert read_report(tmp_path / "item-1.html") is None


@pytest.mark.parametrize(
    ("holding", "outcome"),
    [
        ("The appeal and cross-appeal should be dismissed.", "dismiss"),
        ("The appeal should be allowed and the conviction quashed.", "allow"),
        ("The motion to quash the appeal is dismissed. The appeal is allowed.", "allow"),
        ("The appeal should be allowed in part.", "mixed"),
        ("E's appeal should be dismissed. M's appeal should be allowed.", "mixed"),
        ("The question should be answered in the negative.", None),
    ],
)
def test_the_holding_gives_the_outcome(holding, outcome):
    assert outcome_held(holding) == outcome


@pytest.mark.parametrize(
    ("cover", "appellant"),
    [
        ("Her Majesty The Queen</p><p>Appellant", "crown"),
        ("Her Majesty The QueenAppellant", "crown"),
        ("D. Dogwood</p><p>Appellant</p><p>v.</p><p>Her Majesty The Queen", "accused"),
        ("D. Dogwood Appellant v. Her Majesty The Queen Respondent", "accused"),
    ],
)
def test_the_appellant_is_found_in_each_layout(cover, appellant, tmp_path):
    page = PAGE.replace("Her Majesty The Queen <i>Appellant</i>", cover)
    (tmp_path / "item-1.html").write_text(page, encoding="utf-8")
    assert read_report(tmp_path / "item-1.html").meta["appellant"] == appellant
