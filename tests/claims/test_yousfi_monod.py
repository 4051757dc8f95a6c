"""The slides give charts and no table, so the paper's pattern is played by systems of set skill."""

import numpy as np
import pandas as pd
import pytest

from reprolib.summaries import SECTIONS
from reprolib.summaries.claims import adapts_better, beats_rules, feature_helps

SIZES = np.array([2, 10, 20, 2])  # a reference's sentences in each section
CHANCE = 0.1
HOME = {"PRODSUM": 0.5, "ablated": 0.4, "rules": 0.45, "section lead": 0.3, "random": CHANCE}
CHECKS = {
    "summaries.emphasis_helps": lambda home, abroad: feature_helps(home, "ablated"),
    "summaries.vocabulary_helps": lambda home, abroad: feature_helps(abroad, "ablated"),
    "summaries.prodsum_beats_rules": lambda home, abroad: beats_rules(home),
    "summaries.adapts_to_new_fields": adapts_better,
}


def corpus(skills, seed=0):
    """Each system's scores on 200 cases, given its chance of a hit (or one for each section)."""
    random, tables = np.random.default_rng(seed), {}
    for system, skill in skills.items():
        hits = random.binomial(SIZES, skill, size=(200, 4))
        columns = {}
        for name, found, size in zip(
            [*SECTIONS, "any"], [*hits.T, hits.sum(axis=1)], [*SIZES, SIZES.sum()], strict=True
        ):
            columns |= {f"{name} hits": found, f"{name} true": size, f"{name} chosen": size}
        tables[system] = pd.DataFrame(columns)
    return pd.concat(tables)


@pytest.mark.parametrize("measure", CHECKS)
def test_the_papers_pattern_holds(measure):
    assert CHECKS[measure](corpus(HOME), corpus(HOME | {"rules": 0.2}, 1)).verdict == "holds"


@pytest.mark.parametrize("measure", CHECKS)
@pytest.mark.parametrize("rivals", [0.02, CHANCE, 0.4])
def test_a_guess_does_not_hold_however_poor_its_rivals(measure, rivals):
    guess = HOME | {"PRODSUM": CHANCE, "ablated": rivals}
    abroad = corpus(guess | {"rules": rivals}, 1)
    assert CHECKS[measure](corpus(guess), abroad).verdict != "holds"


def test_a_useless_feature_or_a_harmful_one_does_not_hold():
    assert feature_helps(corpus(HOME | {"ablated": 0.5}), "ablated").verdict == "inconclusive"
    assert feature_helps(corpus(HOME | {"ablated": 0.6}), "ablated").verdict == "does not hold"


def test_rules_that_lose_to_the_baseline_are_no_test():
    home = corpus(HOME | {"rules": 0.25})
    assert beats_rules(home).verdict == adapts_better(home, home).verdict == "not testable"


def test_adapting_needs_a_lead_abroad_and_a_larger_one_than_at_home():
    wide, narrow, behind, far_behind = (corpus(HOME | {"rules": r}) for r in (0.35, 0.45, 0.6, 0.8))
    assert adapts_better(wide, narrow).verdict == "does not hold"
    assert adapts_better(far_behind, behind).verdict == "does not hold"


def test_a_lead_that_rests_on_a_formula_is_not_testable():
    finding = beats_rules(corpus(HOME | {"PRODSUM": [1, 0.42, 0.42, 1]}))
    assert finding.difference.low > 0
    assert (finding.verdict, "formulas" in finding.reason) == ("not testable", True)


def test_a_lead_that_rests_on_the_filing_is_not_testable():
    home = corpus(HOME)
    home.loc["rules", "any hits"] = 30  # the right sentences, under other sections than ours
    assert "mapping" in beats_rules(home).reason
