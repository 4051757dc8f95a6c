"""Our own features: the TF-IDF of a judgment's words, and its stance towards the courts below."""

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
from reprolib.outcomes.stance import stance_features
from reprolib.text import words

_MIN_DF = 4


def describe(case: Case) -> dict[str, str | float]:
    """The words of a case, as ``whole``, and each measure of stance. Dissents are left out.

    >>> from reprolib.outcomes.cases import Speech
    >>> speech = Speech("allow", False, ["The judge erred in 2020."])
    >>> described = describe(Case("", "", "allow", "allow", [speech]))
    >>> described["whole"], described["first court wrong"]
    ('the judge erred in', 1.0)
    """
    text = " ".join(sentence for opinion in case.majority for sentence in opinion)
    return {"whole": " ".join(filter(str.isalpha, words(text))), **stance_features(case.majority)}


def view_features(
    descriptions: Sequence[dict[str, str | float]], *, longest: int = 1
) -> tuple[sparse.csr_matrix, ColumnTransformer, list[str]]:
    """Word counts and stance side by side, a transformer that weighs them, and their names.

    The transformer has a step for each view of a case, ``whole`` and ``stance``. It learns a
    vocabulary, IDF and scales, so fit it on training rows only.

    Args:
        descriptions: What :func:`describe` gives for each case.
        longest: The most words in a term.
    """
    stance = pd.DataFrame(descriptions)
    ngrams = count_ngrams(list(stance.pop("whole")), longest=longest, min_df=_MIN_DF)
    terms = ngrams.names(np.arange(len(ngrams.orders)))
    X = sparse.hstack([ngrams.counts, sparse.csr_matrix(stance.to_numpy())], format="csr")
    names = [f"whole: {term}" for term in terms] + [f"stance: {cue}" for cue in stance]

    vocabulary = Vocabulary(ngrams.orders, ngram_range=(1, longest), min_df=_MIN_DF)
    tfidf = make_pipeline(vocabulary, TfidfTransformer(sublinear_tf=True))
    scale = make_pipeline(FunctionTransformer(sparse.csr_matrix.toarray), StandardScaler())
    steps = [("whole", tfidf, slice(len(terms))), ("stance", scale, slice(len(terms), None))]
    # A TF-IDF row has length one. Texts differ in only part of it, so stance gets half that length.
    weights = {"stance": 0.5 / np.sqrt(stance.shape[1])}
    return X, ColumnTransformer(steps, transformer_weights=weights, sparse_threshold=1), names
