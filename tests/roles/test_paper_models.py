import numpy as np
import pytest
import torch
from imblearn.pipeline import make_pipeline
from safetensors.numpy import save_file
from sklearn.base import BaseEstimator
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from reprolib import corpora
from reprolib.errors import InputError
from reprolib.learning import neural
from reprolib.learning.embeddings import read_glove
from reprolib.roles.comparison import SentenceBySentence, SmoothedSVM, cross_predict, role_models
from reprolib.roles.deep import ENCODERS, NeuralClassifier
from reprolib.roles.experiment import run_quarter, sentence_table
from reprolib.roles.forest import SAMPLING, Resampler, SamplingError, TunedForest, forest_pipeline
from reprolib.roles.projection import project_labels, summary_and_text
from reprolib.text import Document

LINE = [[x] for x in range(13)]
TEXTS = ["the appeal is dismissed", "the issue is whether it binds", "he left", "she paid him"] * 24
LABELS = ["conclusion", "issue", "other", "other"] * 24


class Spy(BaseEstimator):
    """Says of each text whether training or validation showed it."""

    def fit(self, texts, labels, validation=((), ())):
        self.seen_, self.classes_ = {*texts, *validation[0]}, ["seen", "new"]
        return self

    def predict(self, texts):
        return ["seen" if text in self.seen_ else "new" for text in texts]


class Hopeless(BaseEstimator):
    def fit(self, texts, labels):
        Resampler("SMOTEENN").fit_resample(LINE, list("ININININININI"))


@pytest.fixture(scope="module")
def sentences():
    return sentence_table(corpora.in_ext(sample=True))


@pytest.mark.parametrize("method", SAMPLING)
def test_every_sampler_balances_ten_against_three(method):
    rows = [[x] for x in [*range(10), 50, 51, 52]]
    _, labels = Resampler(method).fit_resample(rows, list("NNNNNNNNNNIII"))
    assert (labels == "I").sum() == (labels == "N").sum() == (3 if "under" in method else 10)


@pytest.mark.parametrize(
    ("method", "labels", "message"),
    [
        ("SMOTETomek", "NNNNNNNNNNNNI", "needs 2 items a class, and 'I' has 1"),
        ("SMOTEENN", "ININININININI", "SMOTEENN removed every item of"),
    ],
)
def test_a_sampler_that_cannot_work_names_the_class(method, labels, message):
    with pytest.raises(SamplingError, match=message):
        Resampler(method).fit_resample(LINE, list(labels))


def test_a_failed_quarter_is_reported_with_its_cause(sentences):
    result = run_quarter(Hopeless(), sentences, "binary", 0)
    assert result["failed"] and result["predicted"].empty
    assert "SMOTEENN removed every item" in result["note"]


def test_the_forest_repeats_its_samplers_note():
    forest = TunedForest(forest_pipeline("SMOTE", trees=5), move_threshold=True)
    assert "2 neighbours" in forest.fit(TEXTS[:16], LABELS[:16]).note_


def test_resampling_inside_the_pipeline_finds_nothing_in_noise():
    rows, labels = np.random.default_rng(0).normal(size=(1000, 10)), np.arange(1000) % 10 == 0
    nearest, scoring = KNeighborsClassifier(1), "balanced_accuracy"
    honest = cross_val_score(
        make_pipeline(Resampler("SMOTE"), nearest), rows, labels, scoring=scoring
    )
    leaky = cross_val_score(
        nearest, *Resampler("SMOTE").fit_resample(rows, labels), scoring=scoring
    )
    assert abs(honest.mean() - 0.5) < 0.07 and leaky.mean() > 0.85


@pytest.mark.parametrize("quarter", range(4))
def test_no_sentence_of_a_test_case_reaches_training_or_validation(sentences, quarter):
    by_case = sentences.assign(text=sentences["case"])
    predicted = run_quarter(Spy(), by_case, "four-way", quarter)["predicted"]
    assert set(predicted) == {"new"}
    assert set(by_case.loc[predicted.index, "source"]) == {"summary", "full text"}


def test_a_headnotes_reason_is_the_majoritys_and_its_formula_is_left_out():
    headnote = (
        ("The police searched the car.", "facts"),
        ("The appeal should be allowed.", "held"),
        ("The search was unlawful. No warrant had been sought.", "majority"),
        ("The urgency excused the police.", "dissent"),
    )
    text = "The search was unlawful. The urgency excused the police. The appeal should be allowed."
    case = Document.from_text(text, meta={"corpus": "scc", "headnote": headnote})
    summary, full = summary_and_text(case)
    assert summary.labels == ["other", "reason", "reason", "other"]
    assert full.labels == ["reason", "other", "other"]


@pytest.mark.parametrize("labels", ["aaaaaabbbbbb", "aaaabbbbcccc", "aaaa????cccc"])
def test_the_smoothed_svm_learns_from_place_alone(labels):
    documents = [Document.from_sentences([f"Case {n}."] * 12, labels=labels) for n in "vwxyz"]
    found = cross_predict({"svm": SmoothedSVM()}, documents, ignore="?")
    assert found["svm"].tolist() == list(labels.replace("?", "")) * 5


def test_cross_validation_tests_unseen_cases_even_when_one_is_repeated():
    documents = [Document.from_sentences([f"Case {n}."] * 6, labels="ababab") for n in (1, 2, 3, 1)]
    found = cross_predict({"spy": SentenceBySentence(Spy())}, documents)
    assert found["spy"].tolist() == ["new"] * 18
    with pytest.raises(InputError, match="at least 3 different documents, and there are 2"):
        cross_predict(role_models(), documents[2:] * 2)


def test_every_compared_model_runs_on_three_documents(cases):
    found = cross_predict(role_models(), cases[:3])
    assert found["truth"].tolist() == [label for case in cases[:3] for label in case.labels]
    assert set(found["context model"]) <= set(found["truth"])


def test_projection_follows_edits_and_prefers_a_role_to_none():
    full = Document.from_text("It rained. The notice was served late. It is void. Costs follow.")
    texts = ["The notice was served late.", "The notice was late and it is void.", "Never said."]
    summary = Document.from_sentences(texts, labels=["other", "reason", "issue"])
    assert project_labels(summary, full).labels == ["other", "reason", "reason", "other"]


@pytest.mark.parametrize("encoder", ENCODERS)
def test_a_network_learns_repeats_itself_and_ignores_padding(encoder):
    state = torch.get_rng_state()
    first, second = (NeuralClassifier(encoder, patience=8).fit(TEXTS, LABELS) for _ in range(2))
    assert torch.equal(state, torch.get_rng_state())
    assert first.predict(TEXTS[:4]).tolist() == LABELS[:4]
    assert np.array_equal(first.predict_proba(TEXTS), second.predict_proba(TEXTS))
    padded = first.predict_proba(["he left", "", "a much longer sentence than that one"])
    assert np.allclose(padded[0], first.predict_proba(["he left"])[0], atol=1e-6)


def test_validation_words_stay_out_of_the_vocabulary():
    fitted = NeuralClassifier(epochs=1).fit(TEXTS, LABELS, validation=(["zebra zebra"], ["other"]))
    assert "zebra" not in fitted.vocabulary_.numbers and "appeal" in fitted.vocabulary_.numbers


def test_pretrained_vectors_give_meaning_to_words_that_training_never_saw(tmp_path):
    seen, synonyms = ([f"{stem}{letter}" for letter in "abcdefghijklmnop"] for stem in "xy")
    labels = ["won", "lost"] * 8
    vectors = np.random.default_rng(0).normal(size=(16, 100)).astype(np.float32)
    (tmp_path / "vocab.txt").write_text("\n".join(["[PAD]", *seen, *synonyms]) + "\n")
    table = np.vstack([vectors[:1], vectors, vectors])
    save_file({"embeddings.word_embeddings.weight": table}, tmp_path / "model.safetensors")
    network = NeuralClassifier("cnn", pretrained=str(tmp_path)).fit(seen * 80, labels * 80)
    assert network.predict(synonyms).tolist() == labels


def test_a_folder_without_word_vectors_is_explained(tmp_path):
    with pytest.raises(InputError, match="word vectors cannot be read"):
        NeuralClassifier(pretrained=str(tmp_path)).fit(TEXTS, LABELS)


def test_early_stopping_keeps_the_best_epoch():
    layer, scores, weights = torch.nn.Linear(1, 1), iter([0.1, 0.5, 0.4, 0.5, 0.9]), []

    def validate():
        weights.append(layer.weight.item())
        return next(scores)

    with neural.seeded(0):
        seen = neural.train(layer, [torch.ones(1)], lambda x: layer(x).sum(), validate, patience=2)
    assert seen == [0.1, 0.5, 0.4, 0.5]
    assert layer.weight.item() == weights[1] != weights[-1]


@pytest.mark.parametrize(
    "text", ["appeal 1 2\nzebra 3 4\n", "\ufeff2 2\r\nzebra 3 4\r\n\r\nappeal 1 2 \r\n"]
)
def test_glove_vectors_are_read(text, tmp_path):
    (tmp_path / "glove.txt").write_bytes(text.encode())
    vocabulary = neural.WordIndex([["appeal", "appeal"]])
    assert neural.word_vectors(vocabulary, [], glove=tmp_path / "glove.txt")[2].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("zebra 1 2\n", "no vector"),
        ("zebra 1 2\nappeal 1\n", "line 2"),
        ("appeal 1 nan\n", "line 1"),
    ],
)
def test_a_bad_glove_file_is_explained(text, message, tmp_path):
    (tmp_path / "glove.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_glove(tmp_path / "glove.txt", {"appeal"})


def test_an_ignored_label_is_neither_predicted_nor_scored():
    documents = [
        Document.from_sentences([f"Case {n}."] * 15, labels="aaabb" + "?" * 10) for n in "xyz"
    ]
    found = cross_predict(role_models(), documents, ignore="?")
    assert len(found) == 15 and not found.isin(["?"]).any(axis=None)


def test_without_validation_the_rate_falls_to_zero():
    """A constant gradient makes each of Adam's steps as long as the rate."""
    lstm = torch.nn.LSTM(1, 1)
    before = [weights.detach().clone() for weights in (lstm.weight_ih_l0, lstm.weight_hh_l0)]

    def loss(_):
        return lstm.weight_ih_l0.sum() + lstm.weight_hh_l0.sum()

    with neural.seeded(0):
        neural.train(lstm, [None, None], loss, None, epochs=2, learning_rate=1)
    assert torch.allclose(before[0] - lstm.weight_ih_l0, torch.tensor(1 + 0.75 + 0.5 + 0.25))
    assert torch.allclose(before[1] - lstm.weight_hh_l0, torch.tensor(0.25))
