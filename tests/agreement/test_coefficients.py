"""The coefficients against their reference implementations, and the cases that trip those up."""

from itertools import combinations

import krippendorff
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats import inter_rater

from reprolib import agreement
from reprolib.agreement import pairs
from reprolib.agreement.ratings import MOST_BATCHES
from reprolib.agreement.report import as_text
from reprolib.errors import InputError
from reprolib.text import Document, Span


def long(**labels):
    rows = [(i, who, label) for who, own in labels.items() for i, label in enumerate(own)]
    return pd.DataFrame(rows, columns=["item", "annotator", "label"])


def simulated(seed, *, items=60, annotators=4, labels=4, gaps=0.0):
    """A row an annotator, with NaN for a gap, and the same as ratings."""
    generator = np.random.default_rng(seed)
    truth = generator.integers(labels, size=items)
    noise = generator.integers(labels, size=(annotators, items))
    wide = np.where(generator.random(noise.shape) < 0.6, truth, noise).astype(float)
    wide[generator.random(wide.shape) < gaps] = np.nan
    return wide, long(**{f"a{number}": row for number, row in enumerate(wide)})


def pairwise(wide, score):
    shared = ((a, b, ~np.isnan(a + b)) for a, b in combinations(wide, 2))
    return [score(a[both].astype(int), b[both].astype(int)) for a, b, both in shared]


@pytest.mark.parametrize(
    ("first", "second", "options", "kappa"),
    [
        (["I", "R", None, "C"], "IRRC", {}, 1.0),
        (["I", "R", np.nan, "C"], "IRRC", {}, 1.0),
        ("IRC", "IRR", {}, 0.5),
        ("IINRRN", "INIRNN", {}, 0.25),
        ("IINRRN", "INIRNN", {"label": "I"}, 0.25),
        ("III", "RRR", {}, 0.0),
        ("IR", "RI", {}, -1.0),
        (["None", "NA"], ["None", "NA"], {}, 1.0),
        ([0, 1, 0], [0, 1, 1], {"label": 0}, 0.4),
        (
            ["low", "mid", "high", "low"],
            ["high", "mid", "high", "low"],
            {"weights": "linear", "order": ["low", "mid", "high"]},
            0.5,
        ),
    ],
)
def test_known_kappas(first, second, options, kappa):
    assert agreement.cohen_kappa(first, second, **options).value == approx(kappa)
    assert agreement.kappa_interval(first, second, **options).value == approx(kappa)


def test_an_undefined_kappa_has_a_reason_and_the_observed_agreement():
    kappa = agreement.cohen_kappa("III", "III")
    assert np.isnan(kappa.value) and kappa.observed == 1 and "same label" in kappa.reason
    assert "no item" in agreement.cohen_kappa([None], ["I"]).reason
    assert np.isnan(agreement.kappa_interval([], [])).all()
    found = agreement.measure_agreement(long(a="III", b="III"))
    assert found.overall.value.dropna().to_dict() == {"observed": 1}
    assert "undefined" in found.notes[0]


def test_an_undefined_pair_is_not_averaged_in():
    ratings = long(a="IIRC", b="IIRR", c=["I", "I", None, None])
    found = agreement.measure_agreement(ratings)
    assert found.overall.value["cohen_kappa"] == approx(cohen_kappa_score([*"IIRC"], [*"IIRR"]))
    assert found.per_pair.value.isna().tolist() == [False, True, True]
    assert "left out of the mean" in found.notes[0]


def test_a_gap_is_dropped_and_reported():
    found = agreement.measure_agreement(long(a=["I", "R", None, "C", None], b=[*"IRRC", None]))
    assert (found.overall.value["cohen_kappa"], found.items, found.dropped) == (1, 3, 2)


def test_rows_loaded_twice_count_once():
    twice = pd.concat([long(a="IRC", b="IRR")] * 2)
    assert agreement.measure_agreement(twice).overall.value["cohen_kappa"] == approx(0.5)
    assert agreement.consensus(twice).ratings.tolist() == [2, 2, 2]


def test_asking_for_some_labels_drops_no_item():
    found = agreement.measure_agreement(long(a="IINRRN", b="INIRNN"), labels=["I", "R"])
    assert found.overall.value["cohen_kappa"] == approx(0.25)
    assert found.per_label.value[:, "cohen_kappa"].to_dict() == approx({"I": 0.25, "R": 4 / 7})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: agreement.cohen_kappa("ab", "ab", weights="linear"), "need the order"),
        (lambda: agreement.cohen_kappa("ab", "ab", weights="cubic", order="ab"), "'cubic'"),
        (lambda: agreement.cohen_kappa("ab", "ac", weights="linear", order="ab"), "'c' has no"),
        (lambda: agreement.cohen_kappa("ab", "ab", weights="linear", order="aba"), "each once"),
        (lambda: agreement.cohen_kappa("ab", "a"), "2 ratings and the other 1"),
        (lambda: agreement.cohen_kappa(range(2001), range(2001)), "free text"),
        (lambda: agreement.fleiss_kappa(long(a="IR")), "two annotators"),
        (lambda: agreement.fleiss_kappa(long(a=["I", None], b=[None, "I"])), "both rated"),
        (lambda: agreement.fleiss_kappa(pd.concat([long(a="I"), long(a="R")])), "more than one"),
        (lambda: agreement.krippendorff_alpha(long(a="IR", b="IR"), level="ordinal"), "order"),
        (lambda: agreement.measure_agreement(long(a="IR", b="IR"), labels=["X"]), "'X'"),
        (lambda: agreement.confusion(long(a="IR", b="IR"), between=("a", "z")), "two annotators"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("weights", [None, "linear", "quadratic"])
def test_cohen_equals_scikit_learn(seed, weights):
    wide, ratings = simulated(seed, gaps=0.25)
    order = [0, 1, 2, 3] if weights else None
    expected = pairwise(wide, lambda a, b: cohen_kappa_score(a, b, weights=weights, labels=order))
    found = agreement.measure_agreement(ratings, weights=weights, order=order, samples=0)
    assert found.per_pair.value.tolist() == approx(expected)
    assert found.overall.value["cohen_kappa"] == approx(np.mean(expected))
    assert agreement.cohen_kappa(*wide[:2], weights=weights, order=order).value == approx(
        expected[0]
    )
    one = np.mean(pairwise(wide, lambda a, b: cohen_kappa_score(a == 2, b == 2)))
    assert found.per_label.value[2, "cohen_kappa"] == approx(one)


@pytest.mark.parametrize("seed", range(3))
def test_fleiss_equals_statsmodels(seed):
    wide, ratings = simulated(seed)

    def fleiss(table):
        return inter_rater.fleiss_kappa(inter_rater.aggregate_raters(table.T)[0])

    assert agreement.fleiss_kappa(ratings).value == approx(fleiss(wide))
    per_label = agreement.measure_agreement(ratings, samples=0).per_label
    assert per_label.value[1, "fleiss_kappa"] == approx(fleiss(wide == 1))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_alpha_equals_krippendorff(seed, level):
    wide, ratings = simulated(seed, gaps=0.4)
    wide, ratings["label"] = wide**2, ratings["label"] ** 2  # unevenly spaced
    ours = agreement.krippendorff_alpha(ratings, level=level, order=[0, 1, 4, 9])
    assert ours.value == approx(krippendorff.alpha(wide, level_of_measurement=level))
    assert ours.low < ours.value < ours.high
    one = krippendorff.alpha(
        np.where(np.isnan(wide), np.nan, wide == 1), level_of_measurement=level
    )
    per_label = agreement.measure_agreement(ratings, samples=0).per_label
    assert per_label.value[1, "krippendorff_alpha"] == approx(one)


def test_ac1_stays_high_where_kappa_falls():
    # Both say yes on 118 of 125 items, and never both no: observed 0.944, chance 0.054432.
    ratings = long(a="y" * 123 + "nn", b="y" * 118 + "n" * 5 + "yy")
    found = agreement.measure_agreement(ratings)
    assert agreement.gwet_ac1(ratings).value == approx((0.944 - 0.054432) / (1 - 0.054432))
    assert found.per_label.value["n", "gwet_ac1"] == approx(found.overall.value["gwet_ac1"])
    assert found.overall.value["cohen_kappa"] < 0


def test_confusion():
    wide, ratings = simulated(0, annotators=3)
    tables = pairwise(wide, confusion_matrix)
    assert (agreement.confusion(ratings, between=("a1", "a0")).to_numpy() == tables[0].T).all()
    assert (agreement.confusion(ratings).to_numpy() == sum(tables) + sum(tables).T).all()


def test_intervals_match_a_plain_bootstrap_over_documents():
    generator = np.random.default_rng(0)
    first = generator.integers(2, size=(30, 20))
    second = np.where(np.arange(30)[:, None] % 3, first, 1 - first)  # whole documents go wrong
    drawn = generator.integers(30, size=(2000, 30))
    kappas = [agreement.cohen_kappa(first[d].ravel(), second[d].ravel()).value for d in drawn]
    expected = np.percentile(kappas, [2.5, 97.5])
    documents = np.repeat(np.arange(30), 20)
    ratings = long(a=first.ravel(), b=second.ravel()).assign(document=[*documents] * 2)
    found = agreement.measure_agreement(ratings)
    grouped = agreement.kappa_interval(first.ravel(), second.ravel(), groups=documents)
    assert found.resampled == "documents"
    assert grouped[1:] == approx(expected, abs=0.07)
    assert found.overall.loc["cohen_kappa"].tolist() == approx([1 / 3, *expected], abs=0.07)
    by_item = agreement.kappa_interval(first.ravel(), second.ravel())
    assert by_item.high - by_item.low < (grouped.high - grouped.low) / 3


def test_batching_many_items_keeps_the_interval():
    wide, ratings = simulated(0, items=5 * MOST_BATCHES, annotators=2)
    batched = agreement.measure_agreement(ratings).overall.loc["cohen_kappa"]
    assert batched.tolist() == approx([*agreement.kappa_interval(*wide)], abs=0.004)


def test_the_order_of_rows_changes_nothing():
    _, ratings = simulated(0, gaps=0.2)
    one, other = map(agreement.measure_agreement, [ratings, ratings.sample(frac=1, random_state=0)])
    pd.testing.assert_frame_equal(one.per_label, other.per_label)


def test_items_of_different_documents_may_share_a_name():
    parts = long(a="IR", b="IR").assign(document="x"), long(a="RI", b="II").assign(document="y")
    assert agreement.measure_agreement(pd.concat(parts)).items == 4


def test_a_crowd_of_sparse_annotators(monkeypatch):
    wide, ratings = simulated(0, items=300, annotators=300, gaps=0.97)
    found = agreement.measure_agreement(ratings, samples=20)
    alpha = krippendorff.alpha(wide, level_of_measurement="nominal")
    assert found.overall.value["krippendorff_alpha"] == approx(alpha)
    rated = (~np.isnan(wide)).astype(int)
    assert len(found.per_pair) == np.count_nonzero(np.triu(rated @ rated.T, 1))
    assert "no interval" in " ".join(found.notes) and "biases" in " ".join(found.notes)
    assert "unreliable here" in as_text(found)
    monkeypatch.setattr(pairs, "MOST_COMPARISONS", 100)
    found = agreement.measure_agreement(ratings, samples=20)
    assert found.overall.value.isna().tolist() == [True, False, False, False, False]
    assert "left out" in " ".join(found.notes)


def test_kappa_by_document_equals_each_documents_own():
    wide, ratings = simulated(1, annotators=3)
    table = agreement.kappa_by_document(ratings.assign(document=ratings["item"] // 20))
    assert table.loc[1, "overall"].tolist() == approx(pairwise(wide[:, 20:40], cohen_kappa_score))
    assert table.loc[(2, "a0", "a2"), 3] == approx(cohen_kappa_score(*wide[::2, 40:] == 3))


def test_kappa_difference_is_paired():
    ratings = long(a="IRRNIRNN" * 20, b="IRNRINRN" * 20)
    difference = agreement.kappa_difference(ratings, "I", "R")
    assert 0 < difference.low < difference.value < difference.high
    assert agreement.kappa_difference(ratings, "R", "R") == (0, 0, 0)


@pytest.mark.parametrize(
    ("kappa", "band"),
    [(-0.01, "poor"), (0, "slight"), (0.204, "slight"), (0.21, "fair"), (0.81, "almost perfect")],
)
def test_bands(kappa, band):
    assert agreement.landis_koch(kappa) == band


def test_consensus_breaks_no_tie():
    found = agreement.consensus(long(a="IRC", b="IRN", c=["R", "R", None]))
    assert found.label.fillna("").tolist() == ["I", "R", ""]
    assert found[["votes", "ratings"]].to_numpy().tolist() == [[2, 3], [3, 3], [1, 2]]
    assert (found.tie.tolist(), found.tied.tolist()) == ([False, False, True], ["", "", "C | N"])


def test_disagreements_come_worst_first_with_context_from_their_own_document():
    ratings = long(a="IIII", b="IRRI", c="IICI")
    ratings = ratings.assign(document=[*"xxyy"] * 3, text=["One.", "Two.", "Three.", "Four."] * 3)
    found = agreement.disagreements(ratings)[["before", "text", "after"]]
    assert found.to_numpy().tolist() == [["", "Three.", "Four."], ["One.", "Two.", ""]]
    assert agreement.disagreements(long(a="IR", b="IR").assign(text="x")).empty


def test_disputed_words_are_joined_into_passages():
    ratings = long(a="NIIRNN", b="NRRINN").assign(document="x", text=[*"uvwxyz"] * 2)
    found = agreement.disagreements(ratings, join_runs=True, context=2)[["before", "text", "after"]]
    assert found.to_numpy().tolist() == [["u", "v w", "x y"], ["v w", "x", "y z"]]


def test_overlap_paints_later_labels_over_earlier():
    spans = Span(0, 10, "A", "ann"), Span(0, 4, "B", "ann"), Span(0, 8, "A", "bob")
    documents = [Document("x", "." * 12, annotations=spans), Document("y", "Unrated.")]
    found = agreement.span_overlap(documents, labels=["A", "B", "C"]).value
    assert found.tolist() == approx([0.4, 0, np.nan, 0.5], nan_ok=True)


def test_statistics():
    documents = [
        Document.from_sentences(["Is it late?", "It is.", "Costs."], labels="ioo", id="x"),
        Document.from_sentences(["No costs order."], labels="o", id="y"),
    ]
    found = agreement.role_statistics(agreement.sentence_table(documents))
    assert found.loc["i"].tolist() == [1, 0.25, 3, 1, 0.5, 3]
    assert found.loc["o"].tolist() == [3, 0.75, 2, 2, 1, 1]
