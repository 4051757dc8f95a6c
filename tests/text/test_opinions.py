"""Whole decisions: who wrote what, and how the votes add up. The texts are model-written."""

from pathlib import Path

import pytest

from reprolib.readers.decisions import read_decision
from reprolib.text import Document
from reprolib.text.opinions import judges_behind, with_opinions
from reprolib.text.rulings import court_ruling, opinion_rulings
from reprolib.text.rulings.majority import find_majority

DECISIONS = Path(__file__).parent / "decisions"

ALLOW, DISMISS = "I would allow the appeal.", "I would dismiss the appeal."


def decision(*paragraphs):
    return with_opinions(Document.from_text("\n\n".join(paragraphs)))


@pytest.mark.parametrize(
    ("heading", "judge", "dissenting"),
    [
        ("LORD ASH", "Lord Ash", False),
        ("LORD ASH OF ELMWOOD", "Lord Ash of Elmwood", False),
        ("LADY ELM: (dissenting)", "Lady Elm", True),
        ("LORD ASH, dissenting", "Lord Ash", True),
        (
            "LORD LLOYD-JONES AND LADY ELM: (with whom Lord Oak agrees)",
            "Lord Lloyd-Jones and Lady Elm",
            False,
        ),
        ("Lady Elm (with whom Lord Ash and Lord Oak agree):", "Lady Elm", False),
        ("Lord Justice Ash:", "Lord Justice Ash", False),
        ("Lord Justice Ash :", "Lord Justice Ash", False),
        ("Sir Giles Oak MR:", "Sir Giles Oak MR", False),
        ("MRS JUSTICE ELM DBE:", "Mrs Justice Elm DBE", False),
        ("Sir Giles Oak, Master of the Rolls:", "Sir Giles Oak, Master of the Rolls", False),
        ("Lord Ash\n\n1. The notice was late.", "Lord Ash", False),
        ("ASH J.A.\n\n[1] The notice was late.", "Ash J.A.", False),
        ("37 Larose J. --", "Larose J.", False),
        ("[12] Côté J. (dissenting) —", "Côté J.", True),
        ("The Chief Justice --", "The Chief Justice", False),
        ("Tan Wei Ming JA (delivering the judgment of the court):", "Tan Wei Ming JA", False),
        ("Lim Kok J (delivering the dissenting judgment):", "Lim Kok J", True),
        ("R. Mehta, J.", "R. Mehta, J.", False),
        ("JUSTICE ELM delivered the opinion of the Court.", "Justice Elm", False),
        ("JUSTICE ASH, with whom JUSTICE OAK joins, dissenting.", "Justice Ash", True),
        ("ASH, Circuit Judge.", "Ash", False),
        ("Ash, Chief Judge, concurring in part and dissenting in part:", "Ash", True),
        ("PER CURIAM:", "Per Curiam", False),
        ("JO ASH, Jr., Senior Circuit Judge, dissenting:", "Jo Ash, Jr.", True),
        ("JO ASH, United States District Judge:", "Jo Ash", False),
        ("Ash, J., dissenting. The notice was late.", "Ash, J.", True),
        ("5 ASH CJ, ELM AND OAK JJ. The notice was late.", "Ash CJ, Elm and Oak JJ.", False),
        ("**Sir Giles Oak**:", "Sir Giles Oak", False),
    ],
)
def test_a_heading_opens_an_opinion(heading, judge, dissenting):
    opinions = decision("Alder v Birch", heading, ALLOW).opinions
    assert [(opinion.judge, opinion.dissenting) for opinion in opinions] == [(judge, dissenting)]


@pytest.mark.parametrize(
    "line",
    [
        "Lord Ash said:",
        "Lord Ash held as follows at para 63:",
        "Lord Ash (at para 12) took another view.",
        "LORD ASH said that the notice was void.",
        "Per Ash C.J. and Elm J.: The search was lawful.",
        "Ash J. found for the claimant.",
        "Schedule P:",
        "Appendix J",
        "Justice requires no less.",
        "The dissent",
        "Dissent by Judge Ash",
    ],
)
def test_a_mention_opens_none(line):
    assert [o.judge for o in decision("I begin with the facts.", line, ALLOW).opinions] == [None]


def test_the_list_of_the_bench_is_not_a_row_of_opinions():
    document = decision(
        *["Before:", "LORD JUSTICE ASH", "LORD JUSTICE OAK", "LADY JUSTICE ELM"],
        "This judgment was handed down remotely.",
        *[
            "Lord Justice Oak:",
            DISMISS,
            "Lady Justice Elm:",
            "I agree.",
            "Lord Justice Ash:",
            "I also agree.",
        ],
    )
    assert [(r.opinion.judge, r.outcome) for r in opinion_rulings(document)] == [
        ("Lord Justice Oak", "dismiss"),
        ("Lady Justice Elm", "dismiss"),
        ("Lord Justice Ash", "dismiss"),
    ]


def test_a_heading_run_on_from_the_line_before():
    document = with_opinions(Document.from_lines(f"{ALLOW[:-1]} LORD ASH: (dissenting)\n{DISMISS}"))
    assert [r.outcome for r in opinion_rulings(document)] == ["allow", "dismiss"]


@pytest.mark.parametrize(
    ("paragraphs", "votes", "outcome"),
    [
        # The dissent comes last, or first.
        (["LORD ASH:", ALLOW, "LADY ELM: (dissenting)", DISMISS], "allow dismiss", "allow"),
        (["LADY ELM: (dissenting)", DISMISS, "LORD ASH:", ALLOW], "dismiss allow", "allow"),
        # An unmarked dissent is outvoted, by other opinions or by those who join a heading.
        (
            ["LORD ASH:", ALLOW, "LADY ELM:", DISMISS, "LORD OAK:", "I agree with Lady Elm."],
            "allow dismiss dismiss",
            "dismiss",
        ),
        (
            [
                "LORD ASH: (with whom Lord Oak and Lord Yew agree)",
                ALLOW,
                "LADY ELM:",
                DISMISS,
                "LORD FIR:",
                DISMISS,
            ],
            "allow dismiss dismiss",
            "allow",
        ),
        (["LORD ASH:", ALLOW, "LADY ELM:", DISMISS], "allow dismiss", "unknown"),
        # Agreement reaches forwards, and back to the sentence before.
        (
            [
                "LORD OAK:",
                "I have read the speech of Lady Elm. I agree with it.",
                "LADY ELM:",
                DISMISS,
            ],
            "dismiss dismiss",
            "dismiss",
        ),
        # Agreement with a reservation, or with both sides, is no vote.
        (
            [
                "LORD ASH:",
                ALLOW,
                "LORD OAK:",
                "I agree with Lord Ash on the law, but not on the facts.",
            ],
            "allow unknown",
            "allow",
        ),
        (
            ["LORD ASH:", ALLOW, "LADY ELM:", DISMISS, "LORD OAK:", "I agree."],
            "allow dismiss unknown",
            "unknown",
        ),
        # A dissent alone does not say what the court did.
        (
            ["LORD ASH:", "I turn to the facts.", "LADY ELM: (dissenting)", DISMISS],
            "unknown dismiss",
            "unknown",
        ),
        (
            [
                "LORD ASH:",
                "I turn to the facts.",
                "LADY ELM:",
                "I would have dismissed the appeal.",
            ],
            "unknown dismiss",
            "unknown",
        ),
        (
            [
                "LORD ASH:",
                ALLOW,
                "LADY ELM:",
                f"{DISMISS} As the majority think otherwise, the appeal is allowed.",
                "I respectfully dissent.",
            ],
            "allow dismiss",
            "allow",
        ),
        # A law report names the judges above a heading, and gives the order after the last opinion.
        (
            [
                "The judgment of Ash, Oak and Yew JJ. was delivered by",
                "1 Ash J. --",
                DISMISS,
                "9 Elm J. --",
                ALLOW,
                "Appeal dismissed, Elm J. dissenting.",
            ],
            "dismiss allow",
            "dismiss",
        ),
        (
            ["Ash J. --", "I answer no.", "Elm J. (dissenting) --", ALLOW, "Appeal dismissed."],
            "unknown allow",
            "dismiss",
        ),
        # A dissent under no name, and a text that has lost its line breaks.
        (["The order is reversed.", "I would affirm. I respectfully dissent."], "allow", "allow"),
        (["We reverse.", "DISSENT", "I would affirm."], "allow dismiss", "allow"),
        (
            [f"So. Lord Ash: {DISMISS} Lady Elm: {ALLOW} Lord Oak: I agree with Lady Elm."],
            "dismiss allow allow",
            "allow",
        ),
        # A quoted ruling is somebody else's, however many sentences it has.
        (["We reverse.", "She said: “It is late. The appeal fails. So be it.”"], "allow", "allow"),
        (["The judge concluded:", "It is late. The appeal is dismissed."], "unknown", "unknown"),
        (["I have concluded as follows:", "The appeal is dismissed."], "dismiss", "dismiss"),
        (
            ['Le site " Orme ", lui, se tait ;', "REJETTE le pourvoi ;", 'Soit " a ".'],
            "dismiss",
            "dismiss",
        ),
        (["In the Crown's submission, the appeal should be dismissed."], "unknown", "unknown"),
        (["The appeal should be allowed, counsel submits, as it is late."], "unknown", "unknown"),
        # Formal orders, and a trial's judgment.
        (
            ["THIS COURT ORDERS AND ADJUDGES that the application be dismissed."],
            "dismiss",
            "dismiss",
        ),
        (["LA COUR STATUE que la demande de contrôle est accueillie."], "allow", "allow"),
        (["There will be judgment for the plaintiff."], "allow", "allow"),
        (["Accordingly, I give judgment for the defendant."], "dismiss", "dismiss"),
        (["The judge gave judgment for the plaintiff."], "unknown", "unknown"),
        # Several appeals, and a lost heading.
        (
            [
                "I would allow Mr Fir's appeal.",
                "The facts differ. " * 9,
                "I would dismiss Mr Yew's appeal.",
            ],
            "mixed",
            "mixed",
        ),
        ([ALLOW, "The facts differ. " * 9, DISMISS], "unknown", "unknown"),
        # The headnote decides only when no opinion does.
        (
            ["Held: The appeal should be dismissed.", "Ash J. --", "I answer the question no."],
            "unknown",
            "dismiss",
        ),
    ],
)
def test_votes_add_up(paragraphs, votes, outcome):
    document = decision(*paragraphs)
    assert [ruling.outcome for ruling in opinion_rulings(document)] == votes.split()
    assert court_ruling(document).outcome == outcome


def test_the_courts_evidence_states_the_order_rather_than_agreement():
    document = decision("LORD OAK:", "I agree with Lady Elm.", "LADY ELM:", DISMISS)
    assert court_ruling(document).evidence.text == DISMISS


def test_an_empty_text_has_no_opinion():
    assert decision("").opinions == ()
    assert court_ruling(decision("")).outcome == "unknown"


def test_the_evidence_is_the_ruling_and_not_the_last_of_its_orders():
    ruling = "I allow the appeal and make the following orders:"
    document = decision(ruling, "(a) The sum is to be repaid.", "(b) Costs are reserved.")
    assert court_ruling(document).evidence.text == ruling


@pytest.mark.parametrize(
    "heading",
    [
        "¶ 32 JUSTICE ELM, dissenting:",
        "JUSTICE ELM, specially concurring:",
        "Justice ELM concurring.",
        "ELM, J. , concurring in result:",
        "ELM, J., with whom OAK and YEW, JJ., joined, concurring:",
        "ELM, Justice (concurring).",
        "PARTLY DISSENTING OPINION OF JUDGE ELM",
        "OPINION DISSIDENTE DE M. LE JUGE ELM",
        "Oak and Yew, JJ., concur.",
        "I regret that I must dissent.",
        "APPENDIX",
    ],
)
def test_what_follows_the_courts_opinion_is_not_its_voice(heading):
    own = ["The notice was late.", "It is void.", "No rent is due.", "We reverse."]
    document = decision(*own, heading, "The notice was good.")
    found = find_majority(document)
    assert [document.texts[index] for part in found.opinions for index in part] == own
    assert found.ruling.outcome == "allow"


def test_judges_who_share_a_heading_outvote_fewer():
    document = with_opinions(read_decision(DECISIONS / "01_joint_heading_dissent_wins.txt"))
    assert [judges_behind(document, opinion) for opinion in document.opinions] == [3, 2]
    assert court_ruling(document).outcome == "allow"


def test_a_table_of_reasons_names_no_judge():
    rulings = opinion_rulings(read_decision(DECISIONS / "11_phantom_judge.html"))
    found = [(r.opinion.judge, r.opinion.dissenting, r.outcome) for r in rulings]
    assert found == [("Lavoie J.", False, "dismiss"), ("Brandt J.", True, "allow")]


def test_the_prosecutors_opinion_after_the_order_is_an_annex():
    own = ["Le moyen est fondé.", "PAR CES MOTIFS, la Cour casse et annule l’arrêt."]
    document = decision(*own, "Conclusions du Parquet général", "Le pourvoi doit être rejeté.")
    assert find_majority(document).lead == range(2)
