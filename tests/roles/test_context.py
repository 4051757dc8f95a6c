import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from reprolib.errors import InputError
from reprolib.roles import ContextModel, load_model
from reprolib.roles.network import Network, scan
from reprolib.text import Document

SMALL = {"networks": 1, "width": 8, "depth": 1}


def marked(before, labels=("plain", "marker", "after")):
    """Equal sentences, of which only the one that follows the marker has a role."""
    texts = (
        ["Same words."] * before + ["Look below.", "Same words."] + ["Same words."] * (9 - before)
    )
    plain, marker, after = labels
    return Document.from_sentences(texts), [plain] * before + [marker, after] + [plain] * (
        9 - before
    )


def test_it_learns_what_only_context_shows():
    documents, labels = zip(*map(marked, [0, 1, 2, 3, 5, 6, 8, 9]), strict=True)
    new, answer = marked(4)
    assert ContextModel(networks=1).fit(documents, labels).predict([new])[0].tolist() == answer


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ((0, 1, 2), [0, 1, 2]),
        ((False, True, True), [False, True]),
        (("None", "NA", "007"), ["007", "NA", "None"]),
        ((None, "faits", "décision"), ["décision", "faits", "other"]),
        ((float("nan"), "a", "a"), ["a", "other"]),
    ],
)
def test_any_label_set_on_two_documents_survives_saving(labels, classes, tmp_path):
    documents, answers = zip(marked(2, labels), marked(5, labels), strict=True)
    ContextModel(**SMALL).fit(documents, answers).save(tmp_path / "m")
    assert load_model(tmp_path / "m").classes_.tolist() == classes


def test_merged_and_ignored_labels_are_never_reported():
    documents, labels = zip(marked(2), marked(5), marked(7, "???"), marked(3, "?ab"), strict=True)
    merge = {"marker": "plain", "a": "plain", "b": "after"}
    model = ContextModel(**SMALL, merge=merge, ignore="?").fit(documents, labels)
    assert model.classes_.tolist() == ["after", "plain"]
    assert np.allclose(model.predict_proba(documents)[2].sum(axis=1), 1)


@pytest.mark.parametrize(
    ("documents", "labels", "message"),
    [
        ([], [], "at least 2 documents, 10 labelled sentences and 2 different labels"),
        ([marked(1)[0]], [marked(1)[1]], "there are 1, 11 and 3"),
        ([marked(1)[0]] * 2, None, "there are 2, 22 and 1"),
        ([marked(1)[0]] * 2, [["a"], ["b"]], "1 labels were given"),
        ([marked(1)[0]] * 2, ["a", "b"], "a list of labels is needed for each"),
        ([marked(1)[0]] * 10, np.arange(110).reshape(10, 11), "110 different labels"),
        (["A text."], None, "Document.from_text"),
        (marked(1)[0], None, r"pass \[document\]"),
    ],
)
def test_unusable_training_data_is_explained(documents, labels, message):
    with pytest.raises(InputError, match=message):
        ContextModel().fit(documents, labels)


def test_predicting_needs_a_fit():
    with pytest.raises(NotFittedError):
        ContextModel().predict([marked(1)[0]])


def test_the_same_seed_gives_the_same_model_and_leaves_global_state(model, cases):
    state = np.random.get_state()[1].copy()
    again = clone(model).fit(cases[:10])
    assert np.array_equal(again.predict_proba(cases)[-1], model.predict_proba(cases)[-1])
    assert np.array_equal(state, np.random.get_state()[1])


def test_a_prediction_depends_neither_on_labels_nor_on_other_documents(model, cases):
    unlabelled = Document.from_text(cases[-1].text)
    assert unlabelled.texts == cases[-1].texts
    empty = Document.from_text("")
    together = model.predict_proba([cases[0], empty, cases[-1]])
    assert together[1].shape == (0, 4)
    assert np.allclose(together[2], model.predict_proba([unlabelled])[0])


@given(st.lists(st.text(max_size=30), max_size=5))
def test_any_text_gets_probabilities(model, texts):
    [probabilities] = model.predict_proba([Document.from_sentences(texts)])
    assert probabilities.shape == (len(texts), 4)
    assert np.allclose(probabilities.sum(axis=1), 1)


@pytest.mark.parametrize("length", [1, 2, 3, 8, 37])
def test_scan_equals_the_loop(length):
    keep, added = np.random.default_rng(0).random((2, length))
    expected = [0]
    for k, a in zip(keep, added, strict=True):
        expected.append(k * expected[-1] + a)
    assert np.allclose(scan(keep, added), expected[1:])


def test_the_gradient_equals_finite_differences():
    generator = np.random.default_rng(0)
    network = Network(3, 2, width=4, depth=2)
    network.weights = generator.normal(0, 0.6, network.size)
    features, noise = generator.normal(size=(7, 3)), generator.random(500)
    targets = np.array([[1, 0], [0, 1], [0, 0], [1, 0], [0, 1], [0, 1], [1, 0]])
    gradient, start = network.gradient(features, targets, noise), network.weights

    def loss(change):
        network.weights = start + change
        scores, _ = network._forward(features, np.empty(network.size), noise)
        return -(log_softmax(scores, axis=1) * targets).sum()

    slopes = [(loss(step) - loss(-step)) / 2e-6 for step in 1e-6 * np.eye(network.size)]
    assert np.allclose(gradient, slopes, atol=1e-5)


def test_double_precision_changes_training_and_saving_changes_no_answer(model, cases, tmp_path):
    precise = clone(model).set_params(double_precision=True).fit(cases[:10])
    assert not np.array_equal(precise.networks_[0].weights, model.networks_[0].weights)
    precise.save(tmp_path / "m")
    loaded = load_model(tmp_path / "m")
    assert np.array_equal(loaded.predict_proba(cases)[-1], precise.predict_proba(cases)[-1])


def test_the_shipped_model_predicts_with_numpy_alone():
    script = (
        "import sys; from reprolib.roles import default_model; default_model();"
        "assert not {'pandas', 'scipy', 'sklearn'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_scikit_learn_can_search_the_settings(cases):
    def accuracy(model, documents, labels):
        return np.mean(np.concatenate(model.predict(documents)) == np.concatenate(labels))

    search = GridSearchCV(ContextModel(**SMALL), {"balance": [10, 0]}, scoring=accuracy, cv=2)
    search.set_params(refit=False).fit(cases[:6], [case.labels for case in cases[:6]])
    assert search.best_params_ == {"balance": 0}
    with pytest.raises(ValueError, match="no setting called 'height'"):
        ContextModel().set_params(height=2)
