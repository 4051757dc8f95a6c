"""The search for an outcome classifier, against a Pipeline that counts words in every fit."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RandomizedSearchCV, StratifiedKFold
from sklearn.pipeline import Pipeline

from benchmarks.timing import Calls
from reprolib import corpora
from reprolib.outcomes import Tunable, Vocabulary, count_ngrams, preprocess, random_search
from reprolib.parallel import jobs

CASES, CANDIDATES, FOLDS = 30, 10, 5
TERMS = {
    "vocabulary__ngram_range": [(1, 1), (1, 2), (1, 3)],
    "vocabulary__min_df": [2, 4],
    "vocabulary__max_features": [4000, 10000],
}
PENALTIES = [0.1, 1, 5]


def outcome_search() -> Calls:
    # Both start from lemmatised text. The labels do not bear on the time.
    texts = [preprocess(case.text) for case in corpora.uk_abs(split="train")[:CASES]]
    labels = np.arange(CASES) % 2

    def ours(texts: list[str]) -> np.ndarray:
        ngrams = count_ngrams(texts, longest=3, min_df=2)
        steps = [("vocabulary", Vocabulary(ngrams.orders)), ("weights", TfidfTransformer())]
        classifiers = {"logistic regression": Tunable(LogisticRegression(), {"C": PENALTIES})}
        features = Tunable(Pipeline(steps), TERMS)
        tried = random_search(
            ngrams.counts, labels, features, classifiers, candidates=CANDIDATES, folds=FOLDS
        )
        return tried["accuracy"].to_numpy()

    def theirs(texts: list[str]) -> np.ndarray:
        counter = CountVectorizer(token_pattern=r"\S+")
        features = Pipeline([("vocabulary", counter), ("weights", TfidfTransformer())])
        search = RandomizedSearchCV(
            Pipeline([("features", features), ("classifier", LogisticRegression())]),
            {f"features__{name}": values for name, values in TERMS.items()}
            | {"classifier__C": PENALTIES},
            n_iter=CANDIDATES,
            cv=StratifiedKFold(FOLDS, shuffle=True, random_state=0),
            refit=False,
            n_jobs=jobs(),
            random_state=0,
        )
        return search.fit(texts, labels).cv_results_["mean_test_score"]

    size = f"{CASES} judgments, {CANDIDATES} candidates, {FOLDS} folds"
    # No toy goes first, so both sides pay for starting their workers.
    return Calls("RandomizedSearchCV", size, ours, theirs, texts, check=np.testing.assert_allclose)


ROWS = [outcome_search]
