"""Classes of stock phrases, each in English and French, so that one language teaches the other.

The classes only say which phrases are akin. What they signal is learnt, so a change here calls for
a new shipped ranker.
"""

import numpy as np

from reprolib.arrays import Array
from reprolib.summaries.memo import sentence_words
from reprolib.summaries.phrases import Phrases
from reprolib.text import Document
from reprolib.text.memo import once_per_document

CUES = {
    "issue": "issue, issues, question, questions, dispute, litige, contestation, débat",
    "whether": "whether, savoir si, déterminer si, examiner si, rechercher si, décider si",
    "asks": """question is, question for, question before, question presented, questions presented,
        question raised, questions raised, question here, issue is, issue before, issue raised,
        issue here, issue presented, issues presented, issues are, issues raised, at issue, issue
        in this, issue on appeal, question in this, is whether, are whether, question de savoir,
        question est, en litige, question soulevée, il s'agit de, demande en substance""",
    "must decide": """must decide, must determine, to decide, to determine, are asked, is asked,
        called upon, asks us, requires us, we consider whether, we address, we decide, for
        determination, for consideration, for decision, granted certiorari, granted review, granted
        leave, doit déterminer, doit décider, appelée à, trancher""",
    "concerns": """concerns, turns on, turn on, raises, raise, presents, involves, is about, arises,
        centers on, centres on, porte sur, soulève, concerne, a pour objet, tend à, tendant à""",
    "this case": """this appeal, these appeals, this case, present case, instant case, present
        appeal, this application, this matter, before us, before me, here, en l'espèce, présent
        pourvoi, présent appel, présente affaire, présent litige""",
    "on appeal": "on appeal, in this court, before this court, en appel, en cassation",
    "main": """principal, main, central, sole, only, primary, narrow, key, real, single, crux,
        dispositive, decisive, essential*, principal*, unique, seul, seule""",
    "first": "first, firstly, premier, première",
    "secondary": """second, secondly, third, fourth, fifth, next, another, remaining, finally, also,
        further, furthermore, moreover, additionally, in addition, alternative*, deuxième,
        troisième, quatrième, subsidiaire*, en outre, par ailleurs, enfin, également""",
    "ground": """ground of appeal, grounds of appeal, assignment of error, assignments of error,
        assigns, point of error, on the ground, on the grounds, moyen, moyens, grief, griefs""",
    "complains": """complain*, challeng*, fait grief, font grief, grief à, grief au, reproche*,
        conteste*, critique*, se plaint, se plaignent""",
    "argues": """contend*, submit, submits, submitted, argue*, arguing, urge*, assert*, alleges,
        alleging, maintains, claims that, claiming, says, insists, according to, soutien*,
        soutenir, fait valoir, font valoir, prétend*, allègue*, invoque*, selon le moyen""",
    "argument": "argument*, contention*, submission*, thèse",
    "seeks": """seek*, sought, moves, moved, applies for, requests, asks, prays, sollicite*,
        demande à, demandent, demande au, conclut à""",
    "appeals": """appeals from, appeal from, appeals against, appeal against, appealed, appeals the,
        judicial review, special leave, formé, se pourvoit, interjeté, relevé appel,
        relève appel""",
    "counsel": "counsel, attorney, advocate, qc, kc, sc, avocat*, maître",
    "claimant": """appellant*, petitioner*, plaintiff*, claimant*, applicant*, appelant*,
        demandeur*, demanderesse*, requérant*""",
    "opponent": """respondent*, appellee*, defendant*, accused, crown, the state, government,
        intimé*, défendeur*, défenderesse*""",
    "court below": """high court, court of appeal, court of appeals, court below, courts below,
        district court, circuit court, trial court, trial judge, the judge, primary judge, single
        judge, magistrate, tribunal, the board, cour d'appel, l'arrêt, le jugement, premier juge,
        premiers juges, juges du fond, juges d'appel, cour administrative""",
    "reported": """held, found, observed, concluded, said, stated, considered, ruled, noted,
        reasoned, explained, determined, wrote, retient, relève, énonce, a jugé, a conclu""",
    "writer": "i, we, my, our, us, je, j, nous",
    "the court": "the court, this court, la cour, le tribunal, le conseil",
    "holds": """we hold, i hold, we conclude, i conclude, would hold, we find, i find, court holds,
        court concludes, court finds, therefore hold, therefore conclude, therefore find, we
        determine, have concluded, my conclusion, our conclusion, je conclus, nous concluons, la
        cour estime, la cour considère, la cour constate, le tribunal estime, force est""",
    "view": """my view, our view, my opinion, our opinion, my judgment, our judgment, of the
        opinion, of the view, satisfied, persuaded, convinced, i consider, i think, we think, we
        believe, seems to me, à mon avis, suis d'avis, j'estime""",
    "agrees": "we agree, i agree, i accept, we accept, concur*",
    "rejects": """we disagree, i disagree, not agree, cannot agree, not accept, cannot accept, we
        reject, i reject, unable to, without merit, no merit, lacks merit, unpersuasive,
        unavailing, misconceived, must fail, pas fondé*, non fondé*, mal fondé*, ne saurait, être
        accueilli, être écarté*, inopérant*""",
    "error": """erred, error, errors, erroneous*, wrong, wrongly, abused, improperly, misdirect*, a
        violé, ont violé, méconnu, erreur, à tort, base légale, dénaturé, entaché*""",
    "no error": """not err, no error, not abuse, no reversible, correctly, properly, rightly, was
        correct, was right, was entitled, open to, à bon droit, exactement, légalement justifié, a
        pu, juste titre, souverain*""",
    "in so ruling": "en statuant ainsi, en se déterminant ainsi, en statuant comme, in so, by so",
    "failed": """failed to, fails to, has not shown, no evidence, insufficient, sufficient, nothing
        in, no basis, not establish*, not demonstrate*, n'établit, ne démontre, ne justifie,
        aucun, aucune""",
    "therefore": """therefore, thus, hence, accordingly, it follows, consequently, as a result, as
        such, dès lors, donc, par conséquent, il s'ensuit, en conséquence, partant, par suite,
        ainsi, il en résulte, il s'en déduit""",
    "in sum": """in short, in sum, in summary, in conclusion, these circumstances, the
        circumstances, in light of, in view of, ce qui précède, ces conditions, eu égard""",
    "for these reasons": """these reasons, foregoing, those reasons, reasons stated, reasons given,
        reasons set, above reasons, in the result, ces motifs""",
    "reasons follow": "reasons that follow, following reasons, below, reasons which follow",
    "because": "because, since, given that, parce que, puisque, car, alors qu*, dès lors qu*",
    "but": "but, however, although, nevertheless, yet, mais, toutefois, cependant, or il",
    "not": "not, no, cannot, nor, neither, never, ne, n",
    "if": "if, unless, where, when, si, lorsqu*",
    "aside": """unnecessary, not necessary, need not, no need, even if, assuming, in any event,
        for completeness, would add, in passing, without reference, leave open, leave for,
        express no, do not reach, do not address, sans qu'il, surabondant*, en tout état,
        laissé ouvert*, laisser ouvert*, rester indécis*""",
    "standard": """de novo, standard of review, we review, light most favorable, burden of, well
        settled, well established, generally""",
    "matter": """appeal, appeals, petition, application, motion, claim, action, writ, complaint,
        pourvoi, pourvois, requête, recours, appel, demande""",
    "decision": """judgment, order, orders, decree, decision, conviction*, sentence, arrêt,
        jugement, ordonnance, décision""",
    "for": """allow, allowed, grant, granted, grants, reverse, reversed, vacate, vacated, quash*,
        set aside, succeed*, casse, annule, annulé*, infirme, réforme, accueill*, fait droit""",
    "against": """dismiss, dismissed, dismisses, deny, denied, denies, affirm, affirmed, refuse,
        refused, fails, inadmissible, rejette, rejeté*, confirme, déboute, irrecevable*""",
    "sends back": "remand*, remit*, new trial, renvoie, renvoyé*",
    "in part": "in part, partly, partially, en partie, partiel*, mais seulement, sauf en",
    "orders": """hereby, ordered, adjudged, it is so, orders that, declares, holds that, rules, dit
        pour droit, décide, déclare, dit, condamne, ordonne, uph*, disposed, y avoir lieu""",
    "operative": """hereby rules, court orders, it is ordered, therefore ordered, hereby ordered,
        following order, following orders, decide article, décide article, la cour statue, dit pour
        droit""",
    "answers": """the answer to, would answer, we answer, be answered, interpreted as, répondre à,
        interprété en ce sens""",
    "verdict": "guilty, sentence you, sentenced to, suspended, disbarred, declared, coupable",
    "costs": "costs, cost, fees, dépens, article 700, frais, indemnité de procédure",
    "citation": "v, vs, supra, ibid, id, see, cf, citing, quoting, 2d, 3d, para, paras, voir",
    "statute": "section*, article*, rule, clause, regulation*, statute, act, code, loi, décret",
    "announces": "as follows, as under, the following, reads, provides, comme suit, suivant*",
    "evidence": "witness*, evidence, exhibit, testif*, testimony, record, témoin*, preuve, pièces",
    "other case": "that case, in that, there the, cette affaire, lord, lj, supreme court",
    "facts": "facts, background, history, procedur*, faits, procédure, antécédents",
    "analysis": "analysis, discussion, reasons, merits, assessment, réponse, motifs, appréciation",
    "closing": "conclusion, conclusions, disposition, result, relief, dispositif",
    "opening": "introduction, overview, summary, opinion, objet",
    "reporter": "syllabus, headnote, catchwords, sommaire, annex*, appendix",
    "dissent": "dissent*, majority, colleague*, respectfully, dissiden*",
    "date": """january, february, march, april, june, july, august, september, october, november,
        december, janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre,
        novembre, décembre""",
    "past": "was, were, had, did, était, étaient, avait, a été, ont été",
    "present": "is, are, does, has, est, sont",
    "must": "must, should, shall, will, doit, doivent, il y a lieu, il convient",
    "would": "would, may, might, could, can, peut, pourrait, aurait",
    "question word": """^did, ^does, ^is, ^was, ^whether, ^can, ^should, ^what, ^are, ^do, ^may,
        ^must, ^has, est il, est elle, était il, peut il, peut elle, a t il, a t elle""",
    "leans on": """^he, ^she, ^they, ^it, ^this, ^that, ^these, ^those, ^such, ^his, ^her, ^their,
        ^but, ^and, ^or, ^nor, ^so, ^il, ^elle, ^ils, ^cela, ^mais, ^et, ^ce, ^cette""",
    "points back": """that case, the latter, the former, above, aforesaid, the said, did so, do so,
        this argument, this issue, that question, this question, this point, susvisé*, précité*""",
}
COLUMN = {name: column for column, name in enumerate(CUES)}
_PHRASES = Phrases(CUES)


@once_per_document
def find_cues(document: Document) -> tuple[Array, Array]:
    """For each phrase in a ``document``, in reading order: its sentence and its class's column."""
    return _PHRASES.find(sentence_words(document))


def has_cue(document: Document, name: str) -> Array:
    """Whether each sentence of a ``document`` has a phrase of the class with this ``name``."""
    rows, classes = find_cues(document)
    return np.bincount(rows[classes == COLUMN[name]], minlength=len(document.sentences)) > 0
