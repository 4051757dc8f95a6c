"""Find the terms that mark each label, so that augmentation can protect them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from reprolib.augment.subjects.sampling import label_matrix
from reprolib.errors import InputError
from reprolib.evaluation import ratio
from reprolib.text import stop_words
from reprolib.text.tokens import tokenize


def mine_terms(
    texts: Sequence[str], labels: Any, *, per_label: int = 10, min_cases: int = 3
) -> pd.DataFrame:
    """The words and pairs of words whose presence goes most with each label, by correlation.

    Give it training texts only: the terms carry the labels of the texts that they came from.

    Args:
        texts: The training texts.
        labels: For each text one label or a list of them, or a 0/1 table.
        per_label: The most terms for one label.
        min_cases: The fewest texts that must have both the term and the label.

    >>> texts = ["rent arrears grew", "the rent arrears", "a knife", "the knife fell"]
    >>> mine_terms(texts, ["lease", "lease", "crime", "crime"], per_label=1, min_cases=2)
       label     term  correlation  cases
    0  crime    knife          1.0      2
    1  lease  arrears          1.0      2
    """
    table = label_matrix(labels)
    if len(table) != len(texts):
        raise InputError(f"there are labels for {len(table)} texts, and {len(texts)} texts")
    counter = CountVectorizer(analyzer=_candidates, binary=True, min_df=min_cases)
    try:
        binary_counts = counter.fit_transform(texts)
    except ValueError as error:
        raise InputError(f"no word is in {min_cases} texts, so there is none to mine") from error
    terms, total = counter.get_feature_names_out(), len(table)
    flags = sparse.csr_matrix(table.to_numpy()).astype(float)
    with_terms, with_labels = binary_counts.getnnz(axis=0).astype(float), flags.getnnz(axis=0)
    pairs = (flags.T @ binary_counts).tocsr().sorted_indices()  # few terms ever meet a label
    rows = []
    for label, with_label, own in zip(table.columns, with_labels, pairs, strict=True):
        met, together = own.indices[own.data >= min_cases], own.data[own.data >= min_cases]
        with_term = with_terms[met]
        # The phi coefficient is Pearson's correlation of two yes-or-no variables.
        spread = np.sqrt(with_term * (total - with_term) * with_label * (total - with_label))
        phi = ratio(together * total - with_term * with_label, spread, empty=0)
        best = np.argsort(-phi.round(12), kind="stable")[:per_label]
        rows += [(label, terms[met[at]], phi[at], int(together[at])) for at in best if phi[at] > 0]
    return pd.DataFrame(rows, columns=["label", "term", "correlation", "cases"])


def _candidates(text: str) -> list[str]:
    skipped = stop_words("en") | stop_words("fr")
    # A digit in place of punctuation keeps a pair from spanning two clauses.
    listed = tokenize(re.sub(r"[.,;:?!()]", " 0 ", text)).words
    kept = [w if w.isalpha() and len(w) > 2 and w not in skipped else "" for w in listed]
    return [*filter(None, kept), *(f"{a} {b}" for a, b in pairwise(kept) if a and b)]
