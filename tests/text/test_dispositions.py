"""A sentence or two at a time. They are model-written, in the courts' usual forms."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reprolib.text import Document
from reprolib.text.rulings import announced_ruling, court_ruling, forms

ALLOW = [
    "We REVERSE the grant of summary judgment and REMAND.",
    "Article 1er : L'arrêt de la cour administrative d'appel de Lyon est annulé.",
    "I would allow the appeal.",
    "For these reasons I would, with some reluctance, allow this appeal.",
    "I, too, would allow Mrs. Birch's appeal.",
    "I would set aside the order and allow the appeal.",
    "I would allow the appeal and dismiss the claim.",
    "I would allow the appeal and dismiss the cross-appeal.",
    "I would allow the appeal and restore the order dismissing the claim.",
    "The appeal must accordingly be allowed.",
    "The appeal against the order dismissing the claim is allowed.",
    "It follows that the appeal succeeds.",
    "I agree with Lord Ash that the appeal should be allowed.",
    "Although the Court of Appeal dismissed the appeal, I would allow it.",
    "Even if that were wrong, I would allow the appeal.",
    "If my Lords agree, I would allow the appeal.",
    "I have no hesitation in allowing the appeal.",
    "My conclusion is that the appeal should be allowed.",
    "In my opinion the appeal ought to be allowed.",
    "Appeal allowed with costs.",
    "APPEAL ALLOWED",
    "the appeal will accordingly be allowed.",
    "The appeals deserve to be allowed.",
    "We accordingly set aside the judgment of the High Court.",
    "In the result, we allowed the appeal with costs.",
    "The Supreme Court, by a majority of 3 to 2, allows the appeal.",
    "The Supreme Court grants leave to appeal and then goes on to allow the appeal.",
    "We reverse.",
    "The court should therefore allow this appeal.",
    "At the hearing we ordered that the appeal be allowed.",
    "The motion is GRANTED. The other motions are DENIED as moot.",
    "I would:\n(a) allow the appeal; and\n(b) dismiss the claim.",
    "It therefore allows the appeal.",
    "We vacate the judgment and remand for further proceedings.",
    "The judgment of the Court of Appeals is reversed, and the case is remanded.",
    "REVERSED AND REMANDED.",
    "The Court GRANTS the motion for summary judgment.",
    "Service connection for tinnitus is granted.",
    "CASSE ET ANNULE, en toutes ses dispositions, l'arrêt rendu le 5 janvier 2023 ;",
    "Je suis d’avis d’accueillir le pourvoi.",
    "Infirme le jugement en toutes ses dispositions ;",
    "In the result, the appeal succeeds and is hereby allowed.",
    "The Board will humbly advise His Majesty that the appeal should be allowed.",
    "It is ordered that the appeal be allowed.",
    "The decision of the Upper Tribunal is to allow the appeal.",
    "The judgment of the Supreme Court of Ohio is reversed.",
    "We therefore reverse the district court's grant of summary judgment and remand.",
    "We hold that it does, and reverse.",
    "The Court of Appeal dismissed the appeal. I would allow it.",
    "The judge would have dismissed the appeal, but I would allow it.",
    "I would accordingly allow the appeal by the Secretary of State for the Home Department.",
    "We allow the appeal and quash the conviction.",
    "The appeal is upheld with costs.",
    "Pour ces motifs, j'accueillerais l'appel.",
]
DISMISS = [
    "Defendant's motion to dismiss is GRANTED.",
    "PETITION FOR REVIEW DENIED.",
    "We affirm the trial court.",
    "The grievance is denied.",
    "It is for these reasons that the appeal was dismissed.",
    "Par conséquent, l'appel devrait être rejeté.",
    "Pour ces motifs, la demande de contrôle judiciaire sera rejetée.",
    "I would dismiss the appeal.",
    "I would therefore dismiss both appeals with costs.",
    "I would not allow the appeal.",
    "The appeal should not be allowed.",
    "The appeal cannot succeed.",
    "The appeal fails and is dismissed.",
    "The appeal is without merit and is accordingly dismissed.",
    "The appeal stands dismissed.",
    "I would refuse the appeal.",
    "I would grant permission to appeal but would dismiss the appeal.",
    "I would dismiss the appeal, but for different reasons.",
    "I would dismiss the appeal and allow the cross-appeal.",
    "The appeal and the cross-appeal are dismissed.",
    "I would dismiss the appeal against the order allowing the claim.",
    "Counsel invited us to allow the appeal, but I would dismiss it.",
    "The judge allowed the claim, and I would dismiss the appeal.",
    "The appeal was accordingly dismissed.",
    "Held: The appeal should be dismissed.",
    "the appeal dismissed with costs.",
    "The Supreme Court unanimously rejects the appeal.",
    "We affirm.",
    "La demande de contrôle judiciaire est rejetée.",
    "Je propose de rejeter l’appel.",
    "The motion is DENIED. The motion to strike is GRANTED.",
    "Finding no error, we AFFIRM the district court's judgment.",
    "The judgment of the district court is AFFIRMED.",
    "AFFIRMED.",
    "The petition for review is DENIED.",
    "IT IS HEREBY ORDERED that Plaintiff's motion for reconsideration (ECF No. 37) is DENIED.",
    "Plaintiff’s Motion for Summary Judgment (Doc. No. 68) is DENIED.",
    "We dismissed the appeal with costs, except that we varied the interest.",
    "The application for judicial review is dismissed.",
    "Entitlement to service connection for PTSD is denied.",
    "REJETTE le pourvoi ;",
    "Le pourvoi est rejeté.",
    "Confirme le jugement entrepris ;",
    "For these reasons, the appeal is dismissed with costs to the respondent fixed at $5,000.",
    "I would dismiss.",
    "I see no reason to allow this appeal.",
    "I am unable to allow the appeal.",
    "We decline to allow the appeal.",
    "This appeal cannot be allowed.",
    "There is no merit in the appeal, which is dismissed.",
    "We find no merit in these appeals and they are accordingly dismissed.",
    "We find no merit in this appeal. It is accordingly dismissed.",
    "The appeal is, therefore, liable to be dismissed.",
    "The appeal, being devoid of merit, is dismissed.",
    "Their Lordships will humbly advise Her Majesty that the appeal should be dismissed.",
    "I move that the appeal be dismissed.",
    "THIS COURT ORDERS that the appeal is dismissed.",
    "THIS COURT'S JUDGMENT is that the application for judicial review is dismissed.",
    "The Tribunal dismisses the appeal.",
    "We affirm the district court's dismissal of the complaint.",
    "Accordingly, we affirm the denial of the motion to suppress.",
    "The district court granted summary judgment, and we affirm.",
    "Judgment affirmed.",
    "ORDERED that the order is affirmed, with costs.",
    "We deny the petition for review.",
    "The appeal is dismissed for lack of jurisdiction.",
    "Mr Ash submitted that I should allow the appeal. I disagree. The appeal is dismissed.",
    "Had I thought otherwise I would have allowed the appeal. As it is, I would dismiss it.",
    "I would dismiss this appeal if only because the notice was late.",
    "I would dismiss the appeal where it concerns costs. I would dismiss the appeal.",
    "In my judgment this appeal fails.",
    "In our judgment the appeal against conviction must be dismissed.",
    "The appeal should therefore, in my opinion, be dismissed.",
    "I would accordingly, though with regret, dismiss the appeal.",
    "I would for these reasons dismiss the appeal.",
    "I would for the reasons given by Lord Ash dismiss the appeal.",
    "I would dismiss it.",
    "Appeal dismissed with costs; cross-appeal allowed.",
    "I would uphold the decision of the Court of Appeal.",
    "Pourvoi rejeté avec dépens.",
    "POUR CES MOTIFS, LA COUR : REJETTE l'appel, avec les frais de justice.",
    "La requête de M. B est rejetée.",
]
MIXED = [
    "I would allow the appeal in part.",
    "The appeal is partly allowed.",
    "The appeal is allowed to that limited extent.",
    "To that extent, I would allow this appeal.",
    "I would allow the appeal, but only to the extent of varying the costs order.",
    "I would allow the first appeal and dismiss the second appeal.",
    "I would allow the first appeal but dismiss the second.",
    "I would dismiss the appeal against conviction but allow the appeal against sentence.",
    "The appeal is allowed on ground 1 and dismissed on ground 2.",
    "The appeal fails on the first issue and succeeds on the second.",
    "I would dismiss the appeal on issues 1 and 2 but allow it on issue 3.",
    "We affirm in part, reverse in part, and remand.",
    "We affirm the conviction but vacate the sentence.",
    "AFFIRMED IN PART, REVERSED IN PART, AND REMANDED.",
    "The motion is GRANTED in part and DENIED in part.",
    "CASSE ET ANNULE, mais seulement en ce qu'il condamne la société, l'arrêt rendu le 2 mai ;",
    "The appeal is allowed in part and the cross-appeal is dismissed.",
    "The appeal succeeds in part.",
    "Appeal allowed in part.",
    "I would allow Mr Alder's appeal. I would dismiss Mr Birch's appeal.",
    "I would allow the first appeal. I would dismiss the second appeal.",
    "The first appeal is allowed. The second appeal is dismissed.",
    "The appeal against conviction is dismissed. The appeal against sentence is allowed.",
]
NO_RULING = [
    "The Court of Appeal allowed the appeal.",
    "The Court of Appeal dismissed her appeal and she now appeals to this court.",
    "The appeal was dismissed by the Upper Tribunal.",
    "His appeal was dismissed.",
    "The tribunal held that the appeal should be allowed.",
    "The Court of Appeal decided unanimously that the appeal should be dismissed.",
    "Counsel submits that the appeal should be allowed.",
    "Counsel submits that we should allow the appeal.",
    "The respondent asks this court to dismiss the appeal.",
    "We are invited to dismiss the appeal.",
    "According to the respondent, the appeal must be dismissed.",
    "Lord Ash would allow the appeal.",
    "Lord Ash, dissenting, would have dismissed the appeal.",
    "In Alder v Birch this court dismissed the appeal.",
    "If that were right, I would allow the appeal.",
    "Had the point been taken, I would have allowed the appeal.",
    "I would allow the appeal if the notice had been served.",
    "The question is whether the appeal should be allowed.",
    "I do not agree that the appeal should be allowed.",
    "I would not dismiss the appeal on that ground.",
    "An appeal must be allowed where the decision is wrong.",
    "The court may allow an appeal on a point of law.",
    "The court must allow the appeal.",
    "The first ground of appeal fails.",
    "Permission to appeal is granted.",
    "The application for permission to appeal is granted.",
    "I would allow the appellant 14 days to appeal.",
    "I would dismiss the cross-appeal.",
    "Lord Ash said: “I would allow the appeal.”",
    "The appeal fails to engage with the judge's reasons.",
    "The district court granted the motion.",
    "We review de novo an order granting a motion to dismiss.",
    "We will reverse the judgment only if the error was plain.",
    "La cour d'appel a rejeté la demande.",
    "Il fait grief à l'arrêt qui confirme le jugement.",
    "Mr Ash submitted that I should allow the appeal.",
    "The appellant's case is that the appeal should be allowed.",
    "The appellant seeks an order that the appeal be allowed.",
    "The appellant says the appeal should be allowed.",
    "The respondent argues the judgment should be affirmed.",
    "The Court of Appeal (Ash LJ) said that it would dismiss the appeal.",
    "On 3 May 2019 the appeal was dismissed.",
    "The appeal was dismissed on 3 May 2019.",
    "I would refer the questions to the Court of Justice.",
    "Should the appeal be allowed?",
    "Should the appeal succeed, the costs will follow.",
    "Whether the appeal is allowed or dismissed, costs follow.",
    "I would neither allow nor dismiss the appeal.",
    "I reject that submission. I would allow the amendment.",
    "I reject the claim that the notice was late.",
    "We must affirm the decision unless it is clearly wrong.",
    "The Supreme Court allowed the appeal in Alder v Birch [2019] UKSC 1.",
    "I would uphold the decision of the trial judge on the first issue.",
]
TABLE = {"allow": ALLOW, "dismiss": DISMISS, "mixed": MIXED, "unknown": NO_RULING}


@pytest.mark.parametrize(
    ("sentence", "outcome"), [(text, outcome) for outcome, texts in TABLE.items() for text in texts]
)
def test_a_sentence_is_read(sentence, outcome):
    ruling = court_ruling(Document.from_text(sentence))
    assert ruling.outcome == outcome
    assert (ruling.evidence is None) == (outcome == "unknown")


@pytest.mark.parametrize("space", ["\n", "\r\n", "\xa0", "  "])
def test_line_breaks_and_odd_spaces_change_nothing(space):
    sentence = space.join(["The", "appeal", "must", "be", "allowed", "in", "part."])
    assert court_ruling(Document.from_sentences([sentence])).outcome == "mixed"


def test_a_press_summary_is_read_from_its_first_ruling():
    summary = Document.from_sentences(
        [
            "The Court of Appeal allowed the council's appeal.",
            "The Supreme Court unanimously dismisses Ms Elm's appeal.",
            "Lord Ash would have allowed the appeal.",
        ]
    )
    assert announced_ruling(summary)[:2] == ("dismiss", summary.sentences[1])


WORDS = sorted({word for texts in TABLE.values() for text in texts for word in text.split()})


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*WORDS, "\n\nLORD ASH:\n\n", "(", "“"]), max_size=40))
def test_any_outcome_comes_with_its_place_in_the_text(words):
    document = Document.from_text(" ".join(words))
    for ruling in (court_ruling(document), announced_ruling(document)):
        assert (ruling.outcome == "unknown") == (ruling.evidence is None)
        if ruling.evidence:
            assert (
                document.text[ruling.evidence.start : ruling.evidence.end] == ruling.evidence.text
            )


def needs_a_group(parsed):
    """Whether every way through a parsed pattern passes a capturing group."""
    return any(
        (op.name == "SUBPATTERN" and (value[0] or needs_a_group(value[3])))
        or (op.name == "BRANCH" and all(map(needs_a_group, value[1])))
        for op, value in parsed
    )


@pytest.mark.parametrize("pattern", [pattern for *_, pattern in forms._ANYWHERE])
def test_a_form_cannot_match_without_one_of_its_clues(pattern):
    assert needs_a_group(re._parser.parse(pattern))
    assert re.compile(pattern).groups == len(forms._CLUE.findall(pattern))


def test_a_branch_without_a_clue_is_noticed():
    assert not needs_a_group(re._parser.parse("we (affirm)|(?:it is )?(upheld)?"))
