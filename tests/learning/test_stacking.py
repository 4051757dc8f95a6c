import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from reprolib.learning.context import mean_cosines, neighbour_cosines
from reprolib.learning.stacking import fit_first_stage, linear_scores
from reprolib.learning.tfidf import count_terms, inverse_document_frequency, tfidf

SENTENCES = [["late", "notice", "late"], ["void", "notice"], [], ["void", "costs"]]


def vectors_of(sentences):
    counts = count_terms(sentences, ["costs", "late", "notice", "void"])
    return tfidf(counts, inverse_document_frequency(counts))


def test_tfidf_equals_scikit_learns():
    expected = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(SENTENCES)
    assert np.allclose(vectors_of(SENTENCES).toarray(), expected.toarray())


def test_cosines_equal_those_of_the_gram_matrix():
    vectors, weights = vectors_of(SENTENCES), np.array([[1, 1, 1, 1], [0, 2, 0, 1]]).T
    gram = (vectors @ vectors.T).toarray()
    np.fill_diagonal(gram, 0)
    assert np.allclose(mean_cosines(vectors, weights), gram @ weights / [4, 3])
    assert np.allclose(neighbour_cosines(vectors), [[0, gram[0, 1], 0, 0], [gram[0, 1], 0, 0, 0]])


def test_stacked_scores_never_saw_their_own_case():
    """Each case has its own word and one label, so only a leak could predict it."""
    cases = np.repeat(np.arange(40), 5)
    labels = np.random.default_rng(0).permutation(40)[cases] % 2
    vectors = count_terms([[case] for case in cases], range(40))
    scores, model = fit_first_stage(vectors, labels[:, None].astype(float), cases % 4, penalty=2.5)
    assert np.allclose(scores, 0, atol=1e-4)
    assert ((linear_scores(vectors, model)[:, 0] > 0.1) == labels).all()


def test_applying_a_model_needs_numpy_alone():
    script = (
        "import sys; from reprolib.learning import context, stacking, storage, tfidf;"
        "assert not {'pandas', 'scipy', 'sklearn', 'torch'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("terms", [20, 200])
def test_the_first_stage_is_scikit_learns_ridge(terms):
    vectors = sparse.random(80, terms, density=0.1, format="csr", random_state=0) / 2
    targets = np.column_stack([np.random.default_rng(0).random((80, 2)), np.ones(80)])
    folds = np.arange(80) % 2
    _, model = fit_first_stage(vectors, targets, folds, penalty=2.5)
    halves = [(vectors[folds == fold], targets[folds == fold]) for fold in (0, 1)]
    ridges = [Ridge(2.5, fit_intercept=False).fit(x.toarray(), y - y.mean(0)) for x, y in halves]
    assert np.allclose(model[:-1].T, np.mean([ridge.coef_ for ridge in ridges], axis=0), atol=1e-4)
