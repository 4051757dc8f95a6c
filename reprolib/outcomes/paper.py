"""The paper's feature sets and classifiers, at its winning settings, with ranges to search."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sklearn.decomposition import LatentDirichletAllocation
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics.pairwise import linear_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from reprolib.errors import InputError
from reprolib.outcomes.ngrams import Ngrams, Vocabulary
from reprolib.outcomes.search import Tunable


class Budget(NamedTuple):
    """How much a search tries: so many candidates for each classifier, on so many folds."""

    candidates: int
    folds: int
    longest: int
    min_df: Sequence[int]
    max_features: Sequence[int | None]
    topics: Sequence[int]
    topic_words: int
    topic_passes: int
    vector_sizes: Sequence[int]
    vector_terms: int | None  # how many of a text's last terms Doc2Vec reads; None is all
    epochs: int
    trees: int


BUDGETS = {
    "small": Budget(
        candidates=4,
        folds=3,
        longest=2,
        min_df=(4,),
        max_features=(4000, 10000),
        topics=(5, 15),
        topic_words=1000,
        topic_passes=6,
        vector_sizes=(50,),
        vector_terms=200,
        epochs=4,
        trees=50,
    ),
    # §3.4 to §3.6 give the folds, the n-grams and the topics; the rest spans the best settings.
    "paper": Budget(
        candidates=10,
        folds=10,
        longest=4,
        min_df=(1, 2, 4),
        max_features=(4000, 10000, None),
        topics=range(5, 31, 5),
        topic_words=10000,
        topic_passes=10,
        vector_sizes=(100, 300),
        vector_terms=None,
        epochs=20,
        trees=1000,
    ),
}

# §3.5: the winning vocabularies that were not of 10,000 terms.
PAPERS_TERMS = {
    "random forest": {"vocabulary__max_features": 4000},
    "logistic regression": {"vocabulary__max_features": None},
}


def search_budget(name: str) -> Budget:
    """The budget of this ``name``: ``small``, or ``paper`` for the paper's own.

    >>> search_budget("paper").folds
    10
    """
    if name not in BUDGETS:
        raise InputError(f"the budget is {' or '.join(BUDGETS)}, and not {name!r}")
    return BUDGETS[name]


def feature_sets(
    ngrams: Ngrams, texts: Sequence[str], budget: Budget, *, random_state: int = 0
) -> dict[str, tuple[Any, Tunable]]:
    """Counts, TF-IDF, LDA topics and Doc2Vec: for each, its input and its transformer.

    Args:
        ngrams: The counts of ``texts``.
        texts: Each case's terms, from :func:`preprocess`.
        budget: The ranges to search.
        random_state: The seed of LDA and Doc2Vec.
    """
    from reprolib.outcomes.embeddings import DocumentVectors

    vocabulary = (
        "vocabulary",
        Vocabulary(ngrams.orders, ngram_range=(1, 2), min_df=4, max_features=10000),
    )
    terms: dict[str, Sequence[Any]] = {
        "vocabulary__ngram_range": [(1, longest) for longest in range(1, budget.longest + 1)],
        "vocabulary__min_df": budget.min_df,
        "vocabulary__max_features": budget.max_features,
    }
    # Unscaled, these differ so little between texts that some classifiers give all one answer.
    scale = ("scale", StandardScaler())
    topics = Pipeline([*topic_model(ngrams, budget, random_state=random_state).steps, scale])
    doc2vec = DocumentVectors(epochs=budget.epochs, random_state=random_state)
    vectors = Pipeline([("vectors", doc2vec), scale])
    last = budget.vector_terms
    endings = [" ".join(text.rsplit(maxsplit=last)[-last:]) if last else text for text in texts]
    weights = ("weights", TfidfTransformer())
    return {
        "counts": (ngrams.counts, Tunable(Pipeline([vocabulary]), terms)),
        "TF-IDF": (ngrams.counts, Tunable(Pipeline([vocabulary, weights]), terms)),
        "topics": (ngrams.counts, Tunable(topics, {"topics__n_components": budget.topics})),
        "Doc2Vec": (endings, Tunable(vectors, {"vectors__size": budget.vector_sizes})),
    }


def topic_model(ngrams: Ngrams, budget: Budget, *, random_state: int = 0) -> Pipeline:
    """LDA (Blei et al., 2003) on the commonest words, with the 15 topics of the paper's Table 4.

    Args:
        ngrams: The counts that it will be given.
        budget: Says how many words, and how many passes over them.
        random_state: The seed.
    """
    words = Vocabulary(ngrams.orders, min_df=max(budget.min_df), max_features=budget.topic_words)
    topics = LatentDirichletAllocation(
        15, max_iter=budget.topic_passes, max_doc_update_iter=15, random_state=random_state
    )
    return Pipeline([("vocabulary", words), ("topics", topics)])


def classifiers(budget: Budget, *, random_state: int = 0) -> dict[str, Tunable]:
    """The seven rows of the paper's Table 3, sized by ``budget`` and seeded by ``random_state``.

    >>> list(classifiers(BUDGETS["small"]))
    ['dummy', 'SVM', 'random forest', 'logistic regression', 'k-NN', 'perceptron', 'MLP']
    """
    seed = {"random_state": random_state}
    # With the kernel as a function it is one matrix product, and not a loop over pairs of rows.
    svm = SVC(C=5, kernel=linear_kernel, max_iter=100_000)
    network = MLPClassifier(
        (2, 2), activation="logistic", learning_rate_init=0.02, max_iter=30, **seed
    )
    return {
        "dummy": Tunable(DummyClassifier(strategy="stratified", **seed)),
        "SVM": Tunable(svm, {"C": [0.1, 1, 5]}),
        "random forest": Tunable(
            RandomForestClassifier(budget.trees, max_depth=20, **seed), {"max_depth": [5, 20]}
        ),
        "logistic regression": Tunable(LogisticRegression(C=5), {"C": [0.1, 1, 5]}),
        "k-NN": Tunable(KNeighborsClassifier(), {"n_neighbors": [3, 5, 9]}),
        "perceptron": Tunable(Perceptron(**seed), {"penalty": [None, "l2"]}),
        "MLP": Tunable(network, {"hidden_layer_sizes": [(2, 2), (8,)]}),
    }
