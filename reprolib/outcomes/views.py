"""Our own features: one judgment seen as several bags of words, each about one thing.

In a single bag, the few sentences on the court below drown in ten thousand words of law. Here
each kind of sentence has a bag of its own, "not" and "was" stay in, and roles replace names.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from reprolib.outcomes.cases import Case
from reprolib.outcomes.ngrams import Vocabulary, count_ngrams
from reprolib.outcomes.stance import ARGUES, BELOW, CITATION, TRIAL, stance_features
from reprolib.text import words

_ROLES = (
    (re.compile(rf"{BELOW}s?\b"), "courtbelow"),
    (re.compile(rf"{TRIAL}s?\b"), "firstcourt"),
    (re.compile(r"M(?:r|s|iss|rs) [A-Z]\w+(?: [A-Z]\w+)?(?: [QK]C)?"), "person"),
    (re.compile(r"[A-Z](?<=\W.)\w+"), "name"),
)
_WRITER = re.compile(r"\b(?:I|[Ww]e|my|our|me|us)\b")
_PARTIES = re.compile(r"appeal|appellant|respondent")
_EVALUATES = re.compile(
    r" (?:right|wrong|err|correct|agree|disagree|accept|reject|mistak|entitled|prefer)"
)
# The longest n-gram that each view counts.
VIEWS = {
    "whole": 1,
    "opening": 1,
    "closing": 2,
    "court below": 3,
    "first court": 2,
    "arguments": 2,
    "evaluation": 2,
    "parties": 2,
    "first person": 2,
}
_MIN_DF = 4


def describe(case: Case) -> dict[str, str | float]:
    """Each view's text and each count of stance, from the opinions that are not dissents.

    >>> from reprolib.outcomes.cases import Speech
    >>> speech = Speech("allow", False, ["I think that Judge Ash misread it."])
    >>> describe(Case("", "", "allow", "allow", [speech]))["first person"]
    'i think that name name misread it'
    """
    found: dict[str, list[str]] = {view: [] for view in VIEWS}
    for number, opinion in enumerate(case.majority):
        found["whole"] += opinion
        found["opening"] += opinion[: len(opinion) // 5] if number == 0 else []
        for position, sentence in enumerate(opinion):
            views = _views_of(sentence, place=(position + 1) / len(opinion))
            for pattern, role in _ROLES if views else ():
                sentence = pattern.sub(role, sentence)
            for view in views:
                found[view].append(sentence)
    texts = {view: " ".join(filter(str.isalpha, words(" ".join(found[view])))) for view in VIEWS}
    return {**texts, **stance_features(case.majority)}


def _views_of(sentence: str, *, place: float) -> list[str]:
    this_case = not CITATION.search(sentence)
    belongs = {
        "closing": place > 0.7,
        "court below": place > 0.4 and this_case and _ROLES[0][0].search(sentence),
        "first court": this_case and _ROLES[1][0].search(sentence),
        "arguments": place > 0.3 and ARGUES.search(sentence),
        "evaluation": place > 0.3 and this_case and _EVALUATES.search(sentence),
        "parties": _PARTIES.search(sentence),
        "first person": _WRITER.search(sentence),
    }
    return [view for view, does in belongs.items() if does]


def view_features(
    descriptions: Sequence[dict[str, str | float]],
) -> tuple[sparse.csr_matrix, ColumnTransformer, list[str]]:
    """The counts of all views side by side, a transformer that weighs them, and their names.

    The transformer learns vocabularies, weights and scales, so fit it on training rows only.
    """
    table = pd.DataFrame(descriptions)
    blocks, steps = [], []
    names: list[str] = []
    for view, longest in VIEWS.items():
        # A word in every text keeps a view alive in a fold that has next to nothing for it.
        ngrams = count_ngrams(list(table[view] + " _"), longest=longest, min_df=_MIN_DF)
        vocabulary = Vocabulary(ngrams.orders, ngram_range=(1, longest), min_df=_MIN_DF)
        weights = make_pipeline(vocabulary, TfidfTransformer(sublinear_tf=True))
        steps.append((view, weights, slice(len(names), len(names) + len(ngrams.orders))))
        blocks.append(ngrams.counts)
        names += [f"{view}: {name}" for name in ngrams.names(np.arange(len(ngrams.orders)))]
    stance = table.drop(columns=list(VIEWS))
    scale = make_pipeline(FunctionTransformer(sparse.csr_matrix.toarray), StandardScaler())
    steps.append(("stance", scale, slice(len(names), len(names) + stance.shape[1])))
    # A TF-IDF row has length one. Texts differ in only part of it, so the counts get half that.
    weight = {"stance": 0.5 / np.sqrt(stance.shape[1])}
    counts = sparse.hstack([*blocks, sparse.csr_matrix(stance.to_numpy())], format="csr")
    transformer = ColumnTransformer(steps, transformer_weights=weight, sparse_threshold=1)
    return counts, transformer, [*names, *(f"stance: {name}" for name in stance)]
