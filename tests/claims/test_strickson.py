"""Each claim of Strickson and De La Iglesia holds on their Table 3, and not for guessers."""

import numpy as np
import pandas as pd
import pytest

from reprolib.evaluation import Estimate, verdict
from reprolib.outcomes import claims

TABLE_3 = pd.DataFrame(
    {
        "counts": [52.02, 61.49, 66.13, 65.12, 61.79, 62.50, 65.62],
        "TF-IDF": [49.09, 65.93, 66.63, 69.05, 59.98, 64.72, 66.94],
        "topics": [49.90, 52.12, 56.25, 53.12, 57.76, 50.91, 55.95],
        "Doc2Vec": [49.60, 60.79, 64.21, 62.10, 62.70, 57.56, 61.59],
    },
    index=["dummy", "SVM", "random forest", "logistic regression", "k-NN", "perceptron", "MLP"],
).unstack()
OPINIONS = np.arange(992)  # a fifth of 4,959
COMMONER = 1.0 * (OPINIONS % 2)
CHECKS = {
    "outcomes.text_beats_baseline": lambda *table: claims.text_beats_baseline(*table, COMMONER),
    "outcomes.tfidf_lr_is_best": claims.tfidf_lr_is_best,
    "outcomes.ngrams_beat_topics": claims.ngrams_beat_topics,
}


def with_accuracies(percentages):
    # The paper gives no predictions. Here the models find the same opinions hard, which is the
    # pairing most favourable to it: were they independent, its lead of two points would be unclear.
    right = OPINIONS[:, None] < np.round(percentages.to_numpy() / 100 * len(OPINIONS))
    return pd.DataFrame(right, columns=percentages.index, dtype=float)


def guesses(seed):
    right = np.random.default_rng(seed).integers(2, size=(len(OPINIONS), len(TABLE_3)))
    return pd.DataFrame(right, columns=TABLE_3.index, dtype=float)


@pytest.mark.parametrize(
    ("measure", "lead"), list(zip(CHECKS, [0.1905, 0.0211, 0.1031], strict=True))
)
def test_a_claim_holds_on_the_papers_table(measure, lead):
    found = CHECKS[measure](with_accuracies(TABLE_3), OPINIONS)
    assert verdict(found) == "holds"
    assert found.value == pytest.approx(lead, abs=0.001)


@pytest.mark.parametrize("measure", CHECKS)
def test_no_claim_holds_for_guessers(measure):
    assert "holds" not in {verdict(CHECKS[measure](guesses(seed), OPINIONS)) for seed in range(5)}


@pytest.mark.parametrize("seed", range(5))
def test_the_luckiest_of_many_guessers_does_not_refute_the_best(seed):
    assert verdict(claims.tfidf_lr_is_best(guesses(seed), OPINIONS)) == "inconclusive"


def test_one_better_rival_refutes_the_best():
    table = TABLE_3.copy()
    table["Doc2Vec", "k-NN"] = 75
    assert verdict(claims.tfidf_lr_is_best(with_accuracies(table), OPINIONS)) == "does not hold"


def test_a_failed_control_gives_no_verdict():
    clear, unclear = Estimate(0.1, 0.05, 0.15), Estimate(0.02, -0.01, 0.05)
    assert claims.judge(clear, control=clear).verdict == "holds"
    assert claims.judge(clear, control=unclear).verdict == "not testable"


@pytest.mark.parametrize(("topics", "expected"), [(50, "holds"), (40, "not testable")])
def test_beating_topics_gives_no_verdict_where_a_guesser_does_it_too(topics, expected):
    table = TABLE_3.copy()
    table["topics"] = topics
    right = with_accuracies(table)
    lead = claims.ngrams_beat_topics(right, OPINIONS)
    guesser = claims.guesser_beats_topics(right, OPINIONS, COMMONER)
    assert claims.judge(lead, control=lead, guesser=guesser).verdict == expected
