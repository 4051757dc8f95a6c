"""Stock phrases by which judges signal what a sentence does, in English and French."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprolib.summaries.memo import sentence_words
from reprolib.summaries.phrases import Phrases
from reprolib.text import Document
from reprolib.text.memo import once_per_document

# Any change here calls for a new shipped extractor.
CUES = {
    "opening": """this appeal, these appeals, this is an appeal, this is an application, this
        case concerns, appeals from, appeals against, appeal from, judicial review of, special
        leave, comes before, granted certiorari, formé le pourvoi, se pourvoit, il s'agit d'un*,
        le présent pourvoi, le présent appel, contrôle judiciaire""",
    "question": """question is, question for, question before, question presented, question
        raised, questions raised, questions for, question here, question whether, issue is, issue
        before, issue raised, issue here, issue whether, issues are, issues raised, must decide,
        must determine, are asked, is asked, concerns whether, turns on, ^whether, il s'agit de
        savoir, doit déterminer, fait grief, font grief, reproche à, reprochent à, question in,
        question on, question that, question which, issue in, issue on, issue for, issues in, at
        issue, point for, consider whether, la question, en litige, to decide whether, to
        determine whether""",
    "argument": """contend*, contention*, submit, submits, submitted, submission*, argue*,
        argument*, urged, counsel, qc, kc, asserts, alleges, maintains that, says that,
        complains, case is that, soutient, soutiennent, fait valoir, font valoir, prétend*,
        allègue*, fait grief, font grief, selon le moyen""",
    "lower court": """high court, court of appeal, court of appeals, court below, courts below,
        district court, trial court, trial judge, the judge, single judge, sessions judge,
        division bench, divisional court, inner house, lord ordinary, tribunal, cour d'appel,
        l'arrêt, le jugement, premier juge""",
    "report": """held, found, observed, concluded, dismissed, allowed, convicted, acquitted,
        said, stated, considered, ruled, rejected, retient, relève, énonce, a jugé, a conclu""",
    "holding": """we hold, i hold, we conclude, i conclude, would hold, we find, i find, board
        finds, board concludes, court holds, court concludes, court finds, in my view, in our
        view, in my opinion, in our opinion, in my judgment, in our judgment, of the opinion, i
        am satisfied, we are satisfied, i consider, we consider, i am of, we are of, my
        conclusion, our conclusion, have concluded, i do not accept, we do not accept, i would
        reject, we reject, i would answer, il résulte, il en résulte, il s'en déduit, en
        statuant ainsi, en se déterminant ainsi, à bon droit, exactement, à mon avis, je
        conclus, nous concluons, je suis d'avis, j'estime""",
    "inference": """therefore, thus, hence, accordingly, it follows, consequently, in short, in
        sum, in summary, dès lors, donc, par conséquent, il s'ensuit, en conséquence, partant""",
    "cause": """because, since, the reason, given that, parce que, puisque, car, alors qu*, de
        sorte qu*""",
    "order": """appeal is, appeals are, appeal must, appeal should, appeal fails, dismiss the,
        allow the, set aside, costs, is granted, is denied, is affirmed, is reversed, we affirm,
        we reverse, remanded, disposed of, par ces motifs, casse, rejette, dépens, pourvoi est,
        appel est""",
    "citation": """v, vs, supra, ibid, see, scc, scr, air, indlaw, ac, wlr, ewca, uksc, ukhl,
        app, f 2d, f 3d, u s c, bull, voir, précité""",
    "precedent": "that case, this court, lord, lordships, lj, j, cette affaire, jurisprudence",
    "quotation": """as follows, as under, following terms, the following, reads, provides, comme
        suit, aux termes""",
    "statute": "s, section*, article*, art, rule, clause, regulation*, act, code, loi, décret",
    "this case": "present case, this case, instant case, here, en l'espèce",
    "writer": "i, we, my, our, us, je, nous",
    "party": """appellant*, respondent*, petitioner*, accused, plaintiff*, defendant*,
        claimant*, veteran, applicant*, appelant*, intimé*, demandeur*, salarié*, employeur""",
    "evidence": "pw, witness*, evidence, exhibit, testif*, témoin*, preuve",
    "date": """january, february, march, april, june, july, august, september, october,
        november, december, janvier, février, mars, avril, mai, juin, juillet, août, septembre,
        octobre, novembre, décembre""",
    "past": "was, were, had, était, étaient, avait, a été, ont été",
    "present": "is, are, shall, may, must, can, est, sont, doit, peut",
    "negation": "not, no, cannot, ne, n",
    "dependent": """^he, ^she, ^they, ^it, ^this, ^that, ^these, ^those, ^such, ^his, ^her,
        ^their, ^but, ^and, ^or, ^nor, ^so, ^il, ^elle, ^ils, ^cela, ^mais, ^et""",
}
_PHRASES = Phrases(CUES)


@once_per_document
def find_cues(document: Document) -> dict[str, NDArray[Any]]:
    """For each kind of cue, 1 for the sentences that have it and 0 for the rest.

    >>> find_cues(Document.from_text("The question is whether it was late. It was."))["question"]
    array([1., 0.])
    """
    found = np.zeros((len(CUES), len(document.sentences)))
    rows, classes = _PHRASES.find(sentence_words(document))
    found[classes, rows] = 1
    return dict(zip(CUES, found, strict=True))
