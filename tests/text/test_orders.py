"""Whole orders, model-written in the forms of many courts. A bar parts their paragraphs."""

from pathlib import Path

import pytest

from reprolib.readers.decisions import read_decision
from reprolib.text import Document
from reprolib.text.rulings import court_ruling

DECISIONS = Path(__file__).parent / "decisions"
ECHR = "FOR THESE REASONS, THE COURT, UNANIMOUSLY,|"
CJEU = "On those grounds, THE GENERAL COURT hereby:|"
MOTIFS = "PAR CES MOTIFS,|LA COUR,|"
DECIDE = "D E C I D E :|Article 1er : "

ALLOW = [
    f"{ECHR}1. Declares the application admissible;|2. Holds that there has been a violation.",
    f"{CJEU}1. Annuls the decision of 3 May;|2. Orders the Council to pay the costs.",
    f"{CJEU}1. Sets aside the judgment of 3 May;|2. Dismisses the action brought by Quill.",
    f"{MOTIFS}Déclare l'appel recevable et fondé ;|Dit la demande originaire non fondée.",
    f"{MOTIFS}Reçoit l'appel,|Le dit fondé,|Condamne l'intimé aux dépens.",
    f"{MOTIFS}Dit l'appel principal fondé et l'appel incident non fondé.",
    f"{MOTIFS}Met à néant le jugement entrepris.|Rejette la demande au titre de l'article 700.",
    f"{DECIDE}L'arrêt du 3 mai 2030 est annulé.|Article 2 : Le surplus des conclusions est rejeté.",
    f"{DECIDE}Le décret n° 2030-1 du 3 mai 2030 est annulé.",
    f"{DECIDE}L'ordonnance du 3 mai est annulée.|Article 2 : La demande de M. B... est rejetée.",
    f"{DECIDE}L'Etat est condamné à verser à Mme B... la somme de 900 euros.",
    "Par ces motifs, le Tribunal fédéral prononce :|1. Le recours est admis et l'arrêt est annulé.",
    "POUR CES MOTIFS, LE TRIBUNAL :|[9] ACCUEILLE la demande;",
    "Defendant's motion to dismiss the plaintiff's complaint is DENIED.",
    "Plaintiff's motion for summary judgment is GRANTED and Defendant's cross-motion is DENIED.",
    "The Commissioner's decision is REVERSED and the case is REMANDED.",
    "We reverse the judgment of the appellate court and affirm the judgment of the circuit court.",
    "Judgment reversed and cause remanded.",
    "We conditionally grant the petition for writ of mandamus.",
    "In lieu of granting leave to appeal, we VACATE the sentence and REMAND this case.",
    "We reverse the trial court's judgment and render judgment that Ash take nothing.",
    "Reversed and remanded for further proceedings. We do not retain jurisdiction.",
    "We REVERSE the superior court's order granting summary judgment.",
    "The writ petition is allowed. No costs. Connected miscellaneous petitions are dismissed.",
    "Accordingly, W.P. No. 12 of 2030 stands allowed.",
    "The bail application is allowed.",
    "It is late.|Let the applicant be released on bail on his furnishing a bond.",
    "The impugned order is quashed and set aside.",
    "The decision of the first respondent is reviewed and set aside.",
    "The exception is dismissed with costs.",
    "It is due.|The defendant is ordered to pay the plaintiff R90 000.",
    "It is due.|Judgment is granted against the defendant for R90 000.",
    "It is arguable.|Leave to appeal is granted.",
    "It is void.|I would grant an order of certiorari.",
    "The appeal is upheld.|The order is set aside and replaced with:|The application is dismissed.",
    "In the circumstances I would allow the appeal and set aside the order of the High Court.",
]
DISMISS = [
    f"{ECHR}Holds that there has been no violation of Article 6.",
    "For these reasons, the Court, unanimously,|Declares the application inadmissible.",
    f"{CJEU}1. Dismisses the action;|2. Orders Quill to pay the costs.",
    f"{MOTIFS}Dit l'appel recevable mais non fondé ;|Confirme le jugement.",
    f"{MOTIFS}Déclare l'appel recevable,|Le déclare non fondé,|En déboute l'appelant.",
    f"{MOTIFS}Dit que l'appel n'est pas fondé.",
    f"{MOTIFS}Déclare l'appel irrecevable.",
    f"{MOTIFS}reçoit le pourvoi ;|lerejette ;",
    f"{MOTIFS}DÉCLARE le pourvoi NON ADMIS ;",
    f"{DECIDE}Le pourvoi de la société Quill n'est pas admis.",
    f"{DECIDE}La requête de M. A... B... est rejetée.",
    f"{DECIDE}Les requêtes de l'association Orme et autres sont rejetées.",
    f"{DECIDE}L'intervention de la commune est admise.|Article 2 : La requête est rejetée.",
    f"{DECIDE}Il n'y a pas lieu de renvoyer au Conseil constitutionnel la question.",
    "O R D O N N E :|------------|Article 1er : La requête de Mme B est rejetée.",
    "Par ces motifs, le Tribunal fédéral prononce :|Le recours est rejeté dans la mesure où il"
    " est recevable.",
    "Defendant's motion to dismiss Plaintiff's complaint (ECF No. 9) is GRANTED.",
    "Defendant Quill Ltd moves for summary judgment.|The motion is GRANTED.",
    "Ash sued Defendant Quill.|Quill's motion for summary judgment is GRANTED.",
    "The Court grants summary judgment in favor of the defendants.",
    "The motion to proceed in forma pauperis is GRANTED. The complaint is DISMISSED.",
    "This action is DISMISSED without prejudice for failure to prosecute.",
    "IT IS ORDERED that this case is DISMISSED without prejudice.",
    "The petition for a writ of habeas corpus is DENIED. A certificate of appealability is DENIED.",
    "It is RECOMMENDED that the petition be DENIED.",
    "Defendant's motion for compassionate release is DENIED.",
    "The Court DISMISSES this case for lack of jurisdiction.",
    "The application for leave to appeal the May 3, 2030 order of the Court of Appeals is"
    " considered, and it is DENIED, because we are not persuaded.",
    "Having overruled both issues, we affirm the trial court's judgment.",
    "Accordingly, we dismiss this appeal for want of jurisdiction.",
    "We deny relator's petition for writ of mandamus.",
    "Appellant's assignments of error are overruled, and the judgment of the Elm County Court of"
    " Common Pleas is affirmed.",
    "Writ denied.",
    "The superior court's order terminating parental rights is AFFIRMED.",
    "We AFFIRM the superior court's custody award.",
    "The judgment of the trial court is in all things affirmed.",
    "Decision will be entered for respondent.",
    "The writ petition is dismissed. The interim order stands vacated.",
    "The petition is devoid of merit and the same is hereby dismissed.",
    "Accordingly, the prayer for anticipatory bail is rejected.",
    "Hence, this Criminal Original Petition is dismissed for non-prosecution.",
    "There is no merit in the petition. Dismissed.",
    "The application for leave to appeal is dismissed with costs.",
    "The special plea is upheld with costs.",
    "The plaintiff's claim is dismissed with costs.",
    "I make the following order:|1. Condonation is granted.|2. The application is dismissed.",
    "I would dismiss the appeal and affirm the order of the High Court.",
    "I would therefore refuse the relief sought.",
    "Accordingly, the Court will dismiss the appeal.",
    "The Court does not grant leave to appeal.",
]
MIXED = [
    f"{ECHR}Holds that there has been a violation of Article 3;|Holds that there has been no"
    f" violation of Article 5.",
    f"{CJEU}1. Annuls Article 2 of the decision;|2. Dismisses the action as to the remainder.",
    f"{MOTIFS}Dit l'appel recevable et partiellement fondé.",
    f"{MOTIFS}Déclare l'appel fondé dans la mesure ci-après.",
    f"{MOTIFS}Confirme le jugement, sauf en ce qu'il fixe le loyer.",
    f"{MOTIFS}CASSE et ANNULE l'arrêt du 3 mai, mais en ses seules dispositions sur la peine ;",
    f"{DECIDE}L'arrêt est annulé en tant qu'il statue sur les pénalités.|Article 2 : Le surplus"
    f" des conclusions du pourvoi est rejeté.",
    "Par ces motifs, le Tribunal fédéral prononce :|Le recours est partiellement admis.",
    "Defendants' motion to dismiss is GRANTED IN PART and DENIED IN PART.",
    "Defendant's motion for summary judgment is GRANTED as to Count I and DENIED as to Count II.",
    "Judgment affirmed in part, reversed in part, and cause remanded.",
    "The petition is partly allowed. The impugned order is set aside.",
    "We affirm defendant's convictions, but vacate his sentence and remand for resentencing.",
]
NO_WINNER = [
    "No derogation is allowed.",
    f"{DECIDE}Il est donné acte du désistement de la requête.",
    f"{MOTIFS}Ordonne la réouverture des débats.",
    f"Le tribunal a statué ainsi : dit la demande fondée.|{MOTIFS}Désigne un expert.",
    "The petition is disposed of with these directions.",
    "Leave granted.|We have heard counsel.|List the matter next week.",
]
TABLE = {"allow": ALLOW, "dismiss": DISMISS, "mixed": MIXED, "unknown": NO_WINNER}


@pytest.mark.parametrize(
    ("order", "outcome"), [(text, outcome) for outcome, texts in TABLE.items() for text in texts]
)
def test_an_order_is_read(order, outcome):
    assert court_ruling(Document.from_text(order.replace("|", "\n\n"))).outcome == outcome


@pytest.mark.parametrize(
    ("name", "outcome", "evidence"),
    [
        ("01_*", "allow", "The appeal is allowed."),
        ("02_*", "allow", "Holds that there has been a violation"),
        ("03_*", "allow", "The appeal is upheld with costs."),
        ("04_*", "mixed", "accueillie en partie"),
        ("08_*", "unknown", "must be interpreted as not precluding"),
        ("10a_*", "dismiss", "permission to appeal is refused"),
        ("10b_*", "dismiss", "be and is hereby dismissed"),
        ("10d_*", "dismiss", "be dismissed"),
        ("10e_*", "mixed", "For these reasons"),
        ("10g_*", "allow", "est accordée"),
        ("10i_*", "dismiss", "est rejetée"),
        ("10k_*", "allow", "est accueillie"),
        ("14_*", "unknown", "I find Mr. Marsh guilty"),
        ("motion.txt", "dismiss", "is dismissed with prejudice"),
        ("dissent.txt", "allow", "I would allow the appeal"),
    ],
)
def test_a_decision_points_at_the_sentence_that_decides(name, outcome, evidence):
    [path] = DECISIONS.glob(name)
    ruling = court_ruling(read_decision(path))
    assert ruling.outcome == outcome
    assert evidence in ruling.evidence.text
