"""Closing passages, model-written in the words of many courts. A bar parts their paragraphs."""

import pytest

from reprolib.text import Document
from reprolib.text.rulings import court_ruling

DECIDE = "D E C I D E :|Article 1er : "
MOTIFS = "PAR CES MOTIFS,|"

CLOSINGS = {
    "allow": [
        "We conditionally grant the petition for writ of mandamus.",
        "We reverse the trial court's judgment and render judgment for Quill.",
        "Judgment reversed and cause remanded.",
        "The conviction is quashed and a retrial is ordered.",
        "I would grant an order of certiorari quashing the decision.",
        "The application for judicial review is granted.",
        "The writ petition stands allowed.",
        "Let the applicant be released on bail.",
        "The appeal is upheld with costs.",
        "The decision under review is set aside.",
        f"{DECIDE}Il est sursis à l'exécution du jugement du 3 mai.",
        f"{MOTIFS}Dit l'appel recevable et fondé.",
        f"{MOTIFS}Fait droit à l'appel.",
    ],
    "dismiss": [
        "We dismiss the appeal for want of prosecution.",
        "The appeal is dismissed for want of jurisdiction.",
        "The petition for writ of habeas corpus is DENIED.",
        "It is RECOMMENDED that this action be DISMISSED without prejudice.",
        "Writ denied.",
        "The judgment of the superior court is AFFIRMED.",
        "The petition is dismissed as withdrawn.",
        "The bail application is rejected.",
        "In that view, the petition being without substance stands rejected.",
        "I refuse the reliefs sought.",
        "The Tribunal affirms the decision under review.",
        "The application is struck from the roll.",
        f"{DECIDE}Le pourvoi de M. B... n'est pas admis.",
        f"{DECIDE}Les conclusions de M. B... sont rejetées.",
        f"{MOTIFS}Déboute l'appelant de son appel.",
        f"{MOTIFS}Le recours est irrecevable.",
    ],
    "mixed": [
        "Affirmed in part, reversed in part, and remanded.",
        "We affirm the conviction but vacate the sentence.",
        "The appeal is partly allowed.",
        "The appeal succeeds in part.",
        f"{MOTIFS}Dit l'appel partiellement fondé.",
    ],
    "unknown": [
        "The appeal is abated and the case is remanded to the trial court for findings.",
        "We abate the appeal and remand the cause for a hearing.",
        "The motion for extension of time is granted.",
        "The motion to proceed in forma pauperis is GRANTED.",
        "The application for an adjournment is refused.",
        f"{MOTIFS}Ordonne la réouverture des débats.",
    ],
}


@pytest.mark.parametrize(
    ("closing", "outcome"),
    [(closing, outcome) for outcome, closings in CLOSINGS.items() for closing in closings],
)
def test_a_closing_passage_gives_its_outcome(closing, outcome):
    text = f"The parties were heard.|{closing}".replace("|", "\n\n")
    assert court_ruling(Document.from_text(text)).outcome == outcome
