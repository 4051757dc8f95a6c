"""The survey has no table, so what it expects is played by systems of set skill."""

import numpy as np
import pandas as pd
import pytest

from reprolib.augment import UNPROTECTED, Delete, Protection, claims, mean_f1

WORDS = [f"w{first}{second}x" for first in "bcdfg" for second in "bcdfghjklm"]
SUBJECT_WORDS = Protection(WORDS[:10], builtin=False)


def losses(protection):
    random, rows = np.random.default_rng(0), []
    for seed in range(30):
        text = " ".join(random.choice(WORDS, 200))
        copy = Delete(protection=protection, random_state=seed).augment(text)[0]
        rows.append(
            claims.count_losses(SUBJECT_WORDS, text, copy.text) | {"edits": len(copy.edits)}
        )
    return pd.DataFrame(rows)


def protecting(words):
    listed = Protection(words, builtin=False)
    return claims.protection_spares_terms(losses(listed), losses(UNPROTECTED))


def labels(share):
    return (np.arange(30) < 30 * share).astype(float)


def trials(gains):
    """Trials of remedies with these gains, a seed each. Any copy gains at the default threshold."""
    luck = np.random.default_rng(0).normal(0.5, 0.02, 500)
    rows = [
        (remedy, 300, seed, rule, 0.5 + lift, luck + lift)
        for remedy, own in gains.items()
        for seed, gain in enumerate(own)
        for rule, lift in [("tuned", gain), ("default", 0.1 * (remedy != "rival"))]
    ]
    return pd.DataFrame(rows, columns=["remedy", "size", "seed", "threshold", "f1", "resamples"])


def training(gains):
    return claims.trains_better(trials({"ours": gains, "rival": [0] * 4}), ["ours"], ["rival"])


# For each claim: its check, what the survey expects, and a system that guesses.
CHECKS = {
    "augment.protection_keeps_terms": (protecting, WORDS[:7], WORDS[::2]),
    "augment.language_models_cannot_protect": (
        lambda shares: claims.rewriting_is_unusable(*map(labels, shares)),
        (0.1, 0.9),
        (0.1, 0.1),
    ),
    "augment.beats_nothing": (training, [0.11, 0.1, 0.12, 0.11], [0.03, -0.02, 0.02, -0.01]),
    "augment.more_steps_are_better": (training, [0.02, 0.01, 0.02, 0.03], [0, 0, 0, 0]),
}


@pytest.mark.parametrize("measure", CHECKS)
def test_what_the_survey_expects_holds_and_a_guess_does_not(measure):
    check, expected, guess = CHECKS[measure]
    assert check(expected).verdict == "holds"
    assert check(guess).verdict != "holds"


def test_a_faithful_translator_refutes_the_claim():
    assert claims.rewriting_is_unusable(labels(0.9), labels(0.9)).verdict == "does not hold"


def test_a_rewrite_that_nobody_judged_is_never_safe():
    unjudged = claims.meaning_kept(["He lost control of the car."] * 30, ["He lost the car."] * 30)
    assert np.isnan(unjudged).all()
    assert claims.rewriting_is_unusable(unjudged, labels(0.9)).verdict == "not testable"


def test_a_stored_judgement_is_found_by_both_texts():
    original = "The appeal was against both the conviction and the sentence received."
    rewrite = original.replace("both ", "")
    found = claims.meaning_kept([original, "Another sentence."], [rewrite, rewrite])
    np.testing.assert_array_equal(found, [1, np.nan])


def test_the_interval_covers_the_seeds_and_keeps_them_paired():
    table = trials({"a": [0.1, -0.1], "b": [0.11, -0.09], "c": [0, 0]}).query(
        "threshold == 'tuned'"
    )
    a, b, c = (own for _, own in table.groupby("remedy"))
    assert mean_f1(a, c) == pytest.approx((0, -0.1, 0.1))
    assert mean_f1(b, a) == pytest.approx((0.01, 0.01, 0.01))
