"""One sentence at a time. The sentences are model-written, in the courts' usual forms."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reprolib.text import Document
from reprolib.text.rulings import announced_ruling, court_ruling

ALLOW = [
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
    "We vacate the judgment and remand for further proceedings.",
    "The judgment of the Court of Appeals is reversed, and the case is remanded.",
    "REVERSED AND REMANDED.",
    "Defendant's motion to dismiss is GRANTED.",
    "The Court GRANTS the motion for summary judgment.",
    "Service connection for tinnitus is granted.",
    "CASSE ET ANNULE, en toutes ses dispositions, l'arrêt rendu le 5 janvier 2023 ;",
    "Je suis d’avis d’accueillir le pourvoi.",
    "Infirme le jugement en toutes ses dispositions ;",
]
DISMISS = [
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
    "Finding no error, we AFFIRM the district court's judgment.",
    "The judgment of the district court is AFFIRMED.",
    "AFFIRMED.",
    "The petition for review is DENIED.",
    "IT IS HEREBY ORDERED that Plaintiff's motion for reconsideration (Dkt. 37) is DENIED.",
    "Plaintiff’s Motion for Summary Judgment (Doc. No. 68) is DENIED.",
    "We dismissed the appeal with costs, except that we varied the interest.",
    "The application for judicial review is dismissed.",
    "Entitlement to service connection for PTSD is denied.",
    "REJETTE le pourvoi ;",
    "Le pourvoi est rejeté.",
    "Confirme le jugement entrepris ;",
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
]
TABLE = {"allow": ALLOW, "dismiss": DISMISS, "mixed": MIXED, "unknown": NO_RULING}


@pytest.mark.parametrize(
    ("sentence", "outcome"), [(text, outcome) for outcome, texts in TABLE.items() for text in texts]
)
def test_a_sentence_is_read(sentence, outcome):
    ruling = court_ruling(Document.from_sentences([sentence]))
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
            assert document.text[ruling.evidence.start : ruling.evidence.end] == ruling.evidence.text
