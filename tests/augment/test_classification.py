import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import MultinomialNB

from reprolib import corpora
from reprolib.augment import (
    BinaryRelevance,
    BorrowSentences,
    Chain,
    Delete,
    InTurn,
    LabelPowerset,
    LabelSmote,
    MultiLabelKNN,
    Protection,
    ScaledRidge,
    SubjectBlend,
    SubjectRidge,
    Swap,
    TextSampler,
    TunedThreshold,
    WordWeights,
    compare_augmenters,
    controls,
    label_matrix,
    mean_f1,
    run_trials,
)
from reprolib.augment.subjects import comparison
from reprolib.augment.subjects.thresholds import macro_f1
from reprolib.errors import InputError
from reprolib.text import words

TOPICS = {"lease": "rent flat roof", "crime": "knife police night", "ship": "cargo port hull"}


def collection(size, seed=0):
    random = np.random.default_rng(seed)
    sets = [["lease"]] * 4 + [["crime"], ["crime"], ["ship"], ["lease", "ship"]]
    labels = [sets[index % len(sets)] for index in range(size)]
    noise = [f"w{a}{b}" for a in "abcdef" for b in "abcdef"]
    texts = [
        f"Case c{seed}x{index}. The {' '.join(TOPICS[label] for label in own)}. "
        f"Then {' '.join(random.choice(noise, 4))}."
        for index, own in enumerate(labels)
    ]
    return texts, label_matrix(labels)


@pytest.fixture(autouse=True)
def own_results(tmp_path, monkeypatch):
    monkeypatch.setenv("REPROLIB_RESULTS", str(tmp_path))
    monkeypatch.setenv("REPROLIB_JOBS", "1")


@pytest.mark.parametrize(
    "form",
    [
        lambda table: table,
        lambda table: table.to_numpy(dtype=int),
        lambda table: table.to_numpy(dtype=int).tolist(),
        lambda table: sparse.csr_matrix(table.to_numpy(dtype=int)),
        lambda table: [list(table.columns[row]) for row in table.to_numpy()],
    ],
)
def test_samplers_raise_rare_labels_in_any_form_of_labels(form):
    texts, table = collection(16)
    more, y = TextSampler(Delete(), target=7).fit_resample(pd.Series(texts), form(table))
    assert more[:16] == texts and len(set(more)) == len(more) == 22
    assert type(y) is type(form(table))
    assert label_matrix(y).sum().tolist()[::2] == [7, 7]
    X, y = LabelSmote(target=7).fit_resample(WordWeights().fit_transform(texts), form(table))
    assert X.shape[0] == 22 and label_matrix(y).sum().tolist()[::2] == [7, 7]


def test_no_text_is_copied_more_than_the_limit():
    sampler = TextSampler(max_copies=2).fit(list("abcdefg"), [0] * 6 + [1])
    assert sampler.sample_indices_[7:].tolist() == [6, 6]


def test_smote_takes_fewer_neighbours_and_says_so():
    smote = LabelSmote()
    X, y = smote.fit_resample(np.arange(13.0)[:, None], np.array(list("N" * 10 + "I" * 3)))
    assert smote.neighbours_ == {"I": 2}
    assert (y == "I").sum() == 10 and (X[13:] >= 10).all() and (X[13:] % 1 > 0).all()


def test_a_sampler_after_the_vectoriser_is_refused():
    with pytest.raises(InputError, match="before the vectoriser"):
        TextSampler().fit_resample(np.eye(2), [0, 1])


def test_in_a_pipeline_the_sampler_sees_no_test_text(monkeypatch):
    seen, augment = [], Delete.augment
    monkeypatch.setattr(Delete, "augment", lambda s, t, **k: seen.append(t) or augment(s, t, **k))
    (texts, y), (unseen, truth) = collection(32), collection(8, seed=1)
    pipeline = make_pipeline(
        TextSampler(Delete()), WordWeights(), BinaryRelevance(RidgeClassifier())
    )
    search = GridSearchCV(pipeline, {"textsampler__augmenter__rate": [0.05, 0.2]}, cv=2)
    assert (search.fit(texts, y).predict(unseen) == truth).all(axis=None)
    assert seen and set(seen) <= set(texts)


def test_trials_learn_nothing_from_the_test_side(monkeypatch):
    seen = []
    for learner, method in [(WordWeights, "fit_transform"), (BorrowSentences, "fit")]:
        unspied = getattr(learner, method)

        def spy(self, texts, *rest, fit=unspied):
            seen.extend(texts)
            return fit(self, texts, *rest)

        monkeypatch.setattr(learner, method, spy)
    monkeypatch.setattr(comparison, "cached_map", lambda f, items, **k: [f(i, **k) for i in items])
    train, test = collection(32), collection(16, seed=1)
    remedies = controls() | {"borrow": TextSampler(BorrowSentences()), "SMOTE": LabelSmote()}
    trials = run_trials(train, test, remedies, sizes=[16, None], seeds=[0, 1])
    assert set(seen) == set(train[0])
    assert len(trials) == 5 * 2 * 2 * 2
    assert mean_f1(trials.query("size == 32 and threshold == 'tuned'")).value > 0.9
    assert mean_f1(trials, trials[::-1]) == (0, 0, 0)


def test_word_weights_agree_with_scikit_learn():
    texts = [case.text for case in corpora.singapore(sample=True)]
    ours = WordWeights().fit(texts[:-4]).transform(texts)
    theirs = TfidfVectorizer(analyzer=words, min_df=2, sublinear_tf=True).fit(texts[:-4])
    theirs = theirs.transform(texts)
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-5)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_ridge_and_its_held_out_scores_agree_with_refitting(class_weight):
    random = np.random.default_rng(0)
    origins = np.array([*range(12), 0, 0, 5])
    X, y = random.normal(size=(15, 6)), (random.random((12, 2)) < 0.3)[origins]
    model = SubjectRidge(class_weight=class_weight).fit(X, y, sources=[origins])
    padded = np.column_stack([X, np.ones(15)])
    for label, own in enumerate(y.T):
        weights = np.where(own & bool(class_weight), (~own).sum() / own.sum(), 1)
        for held in [None, 0, 3]:
            rows = origins != held
            peer = Ridge(fit_intercept=False).fit(padded[rows], 2.0 * own[rows] - 1, weights[rows])
            ours = model.decision_function(X)[0] if held is None else model.held_out_[held]
            assert ours[label] == pytest.approx(peer.predict(padded)[held or 0])


@pytest.mark.parametrize(
    "classifier",
    [
        BinaryRelevance(RidgeClassifier()),
        BinaryRelevance(MultinomialNB(alpha=0.1)),
        BinaryRelevance(AdaBoostClassifier(n_estimators=3, random_state=0)),
        Chain(RidgeClassifier()),
        Chain(MultinomialNB(alpha=0.1)),
        LabelPowerset(RidgeClassifier()),
        MultiLabelKNN(n_neighbors=3),
    ],
)
def test_classifiers_learn_several_labels_and_survive_one_without_cases(classifier):
    (texts, y), (unseen, truth) = collection(48), collection(16, seed=1)
    y, truth = y.assign(none=False), truth.assign(none=False).to_numpy()
    for model in (classifier, TunedThreshold(classifier)):
        predicted = make_pipeline(WordWeights(), clone(model)).fit(texts, y).predict(unseen)
        assert macro_f1(truth, predicted) > 0.85 and not predicted[:, -1].any()


def test_the_blend_learns_and_judges_each_text_by_itself():
    (texts, y), (unseen, truth) = collection(48), collection(16, seed=1)
    blend = SubjectBlend().fit(texts, y)
    assert macro_f1(truth.to_numpy(), blend.predict(unseen)) > 0.9
    np.testing.assert_allclose(
        blend.decision_function(unseen)[:1], blend.decision_function(unseen[:1]), atol=1e-4
    )


def test_comparison_on_a_users_table():
    texts, y = collection(64)
    table = compare_augmenters(texts, y, methods=["delete"], seeds=1).set_index("remedy")
    assert list(table.index) == ["commonest label", *controls(), "SMOTE", "delete"]
    assert table.loc["delete", "value"] > 0.9 > table.loc["commonest label", "value"]
    assert table.loc["duplication", "gain"] == 0


def test_repeated_texts_cannot_leak_into_the_test_side():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.integers(300, size=12)) for _ in range(100)]
    labels = random.choice(["a", "b"], 100).tolist()
    table = compare_augmenters(
        texts + [t.upper() for t in texts] * 3, labels * 4, methods=[], seeds=1
    )
    assert table["value"].max() < 0.75


def test_a_comparison_needs_two_labels():
    with pytest.raises(InputError, match="two labels"):
        compare_augmenters(collection(16)[0], ["lease"] * 16)


def test_in_a_pipeline_a_copy_does_not_vouch_for_its_original():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}x" for n in random.integers(400, size=60)) for _ in range(60)]
    noise = label_matrix(["rare"] * 12 + ["common"] * 48)
    ridge = make_pipeline(TextSampler(Delete()), WordWeights(), SubjectRidge()).fit(texts, noise)[
        -1
    ]
    assert ridge.held_out_[:12, 1].mean() < 0


def test_scaled_ridge_is_kernel_ridge_over_the_mean_left_out_score_of_positives():
    (texts, y), (unseen, _) = collection(24), collection(8, seed=1)
    weights, y = WordWeights().fit(texts), y.to_numpy(dtype=float)
    X, new = (weights.transform(side).toarray() for side in (texts, unseen))
    peer = KernelRidge(kernel="precomputed")
    left_out = cross_val_predict(peer, X @ X.T + 1, y, cv=LeaveOneOut())
    scales = [left_out[own > 0, label].mean() for label, own in enumerate(y.T)]
    expected = peer.fit(X @ X.T + 1, y).predict(new @ X.T + 1) / scales
    np.testing.assert_allclose(ScaledRidge().fit(X, y).decision_function(new), expected, atol=1e-4)


def test_labels_with_one_case_or_none_do_not_swamp_the_scaled_scores():
    (texts, y), (unseen, truth) = collection(48), collection(16, seed=1)
    y = y.assign(none=False, lone=np.arange(48) == 0)
    predicted = make_pipeline(WordWeights(), ScaledRidge()).fit(texts, y).predict(unseen)
    assert (predicted[:, :3] == truth).all(axis=None) and not predicted[:, 3].any()
    assert predicted[:, 4].mean() < 0.2


@pytest.mark.parametrize("estimator", [RidgeClassifier(alpha=0.1), MultinomialNB(alpha=0.1)])
@pytest.mark.parametrize("method", [BinaryRelevance, Chain])
@pytest.mark.parametrize("columns", [["all", "none"], ["all", "crime", "none"]])
def test_labels_that_never_vary_keep_their_answer(method, estimator, columns):
    texts, y = collection(16)
    X, y = WordWeights().fit_transform(texts), y.assign(all=True, none=False)[columns]
    assert (method(estimator).fit(X, y).predict(X) == y).all(axis=None)


def test_a_cue_that_training_never_used_raises_its_label():
    texts, y = collection(48)
    blend = SubjectBlend(cues={"ship": ["bill of lading"]}).fit(texts, y)
    endings = ["", "Bill of Lading."]
    scores = blend.decision_function([f"The cargo. {ending}" for ending in endings])
    assert (scores[1:, 2] > scores[0, 2]).all()
    np.testing.assert_allclose(scores[1:, :2], scores[:1, :2], atol=1e-5)


def test_the_blend_takes_texts_of_one_word():
    blend = SubjectBlend().fit(["rent", "knife"] * 4, ["lease", "crime"] * 4)
    assert blend.decision_function(["The rent."]).argmax() == list(blend.classes_).index("lease")


def test_methods_in_turn_share_one_protection():
    steps, terms = [Swap(rate=1), Delete(rate=1)], Protection(["cargo port"])
    copy = InTurn(steps=steps, protection=terms).augment("We saw the cargo port there")[0]
    assert copy.text == "cargo port"
    with pytest.raises(InputError, match="InTurn itself"):
        InTurn(steps=[Delete(protection=terms)])
