"""The fast search gives scikit-learn's answers, and learns nothing from the test side."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RandomizedSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import Pipeline

from reprolib.errors import InputError
from reprolib.evaluation import case_folds
from reprolib.outcomes import (
    Tunable,
    Vocabulary,
    count_ngrams,
    cross_test,
    random_search,
    search_and_test,
)
from reprolib.outcomes.paper import BUDGETS, classifiers, feature_sets

TEXTS = st.lists(
    st.lists(st.sampled_from(["a", "ab", "b", "é", "a1"]), max_size=9).map(" ".join),
    min_size=2,
    max_size=6,
)


def corpus(size=40, seed=0):
    generator = np.random.default_rng(seed)
    labels = np.arange(size) % 2
    words = [generator.integers(3 * label, 30 + 3 * label, 40) for label in labels]
    return [" ".join(f"w{word}" for word in text) for text in words], labels


@given(TEXTS, st.integers(1, 4), st.sampled_from([None, 3, 8]))
def test_a_folds_features_are_those_of_a_vectoriser_that_saw_only_that_fold(texts, longest, most):
    assume("".join(texts[:-1]))
    settings = {"ngram_range": (1, longest), "max_features": most}
    plain = CountVectorizer(token_pattern=r"\S+", **settings).fit(texts[:-1])
    ngrams = count_ngrams(texts, longest=4)
    ours = Vocabulary(ngrams.orders, **settings).fit(ngrams.counts[:-1])
    assert ngrams.names(ours.columns_) == list(plain.get_feature_names_out())
    assert (ours.transform(ngrams.counts) != plain.transform(texts)).nnz == 0


def test_the_scores_are_those_of_randomized_search():
    texts, labels = corpus()
    terms = {"v__ngram_range": [(1, 1), (1, 3)], "v__min_df": [2, 4], "v__max_features": [20, None]}
    ngrams = count_ngrams(texts, longest=3, min_df=2)
    features = Tunable(
        Pipeline([("v", Vocabulary(ngrams.orders)), ("w", TfidfTransformer())]), terms
    )
    model = {"LR": Tunable(LogisticRegression(), {"C": [0.1, 5]})}
    ours = random_search(ngrams.counts, labels, features, model, candidates=6, folds=3)

    plain = Pipeline([("v", CountVectorizer(token_pattern=r"\S+")), ("w", TfidfTransformer())])
    theirs = RandomizedSearchCV(
        Pipeline([("features", plain), ("classifier", LogisticRegression())]),
        {f"features__{name}": values for name, values in terms.items()}
        | {"classifier__C": [0.1, 5]},
        n_iter=6,
        cv=StratifiedKFold(3, shuffle=True, random_state=0),
        random_state=0,
    ).fit(texts, labels)
    assert ours["accuracy"].nunique() > 1
    assert list(ours["accuracy"]) == pytest.approx(theirs.cv_results_["mean_test_score"])


@pytest.mark.parametrize("name", ["counts", "TF-IDF", "topics", "Doc2Vec"])
def test_other_test_cases_and_their_labels_change_no_choice_and_no_prediction(name):
    if name == "Doc2Vec":
        pytest.importorskip("gensim")
    budget = BUDGETS["small"]._replace(topics=(2,), topic_passes=2, vector_sizes=(4,))
    models = {"LR": classifiers(budget)["logistic regression"]}
    texts, labels = corpus()
    split = np.arange(30), np.arange(30, 40)

    def test(texts, labels):
        X, features = feature_sets(count_ngrams(texts, min_df=4), texts, budget)[name]
        return search_and_test(
            X, labels, features, models, split=split, candidates=2, folds=2
        ).iloc[0]

    before = test(texts, labels)
    after = test(
        [*texts[:31], *["w1 w2 unseen w1 w2"] * 9], np.append(labels[:30], 1 - labels[30:])
    )
    assert before[["features", "settings", "accuracy"]].equals(
        after[["features", "settings", "accuracy"]]
    )
    assert before["scores"][0] == pytest.approx(after["scores"][0], abs=1e-9)
    assert before["scores"][1] != after["scores"][1]


@pytest.mark.parametrize(
    "choice",
    [
        {"settings": {"LR": {"max_features": 5}, "weak": {"max_features": 5}}},
        {"search": {"candidates": 1, "folds": 2}},
    ],
)
def test_each_row_is_scored_by_the_fold_that_left_it_out(choice):
    texts, labels = corpus()
    folds = case_folds(np.arange(40) // 2)
    models = {"LR": LogisticRegression(C=5), "weak": LogisticRegression(C=0.001)}
    features = Tunable(CountVectorizer(), {"max_features": [5]})
    tunable = {name: Tunable(model) for name, model in models.items()}
    right = cross_test(texts, labels, features, tunable, splits=folds, **choice)
    for name, model in models.items():
        plain = Pipeline([("v", CountVectorizer(max_features=5)), ("classifier", model)])
        assert list(right[name]) == list(
            cross_val_predict(plain, texts, labels, cv=folds) == labels
        )


def test_doc2vec_gives_one_text_one_vector_and_reads_it_to_the_end():
    pytest.importorskip("gensim")
    from reprolib.outcomes.embeddings import DocumentVectors

    texts, _ = corpus()
    model = DocumentVectors(size=300).fit(texts)  # large enough for a stray write to crash
    model.model_.sample = 0
    long = " ".join(texts * 7)
    first, _, again, longer = model.transform([long, texts[0], long, f"{long} {long}"])
    assert first.any()
    assert (first == again).all()
    assert (first != longer).any()


def test_too_few_cases_of_an_outcome_are_refused():
    with pytest.raises(InputError, match="one has 2"):
        random_search([[0]] * 7, np.array([0] * 5 + [1] * 2), Tunable(None), {}, folds=3)
