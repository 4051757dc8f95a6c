"""Figures that are known from outside this code, on the real corpora."""

import numpy as np
from pytest import approx

from reprolib import agreement, corpora
from reprolib.readers.ratings import ratings_from


def test_bva_kappas_by_word(mirror):
    by_four = [case for case in corpora.bva() if len(case.meta["annotators"]) == 4]
    found = agreement.measure_agreement(ratings_from(by_four, unit="words"), samples=0)
    kappas = found.per_label.value[:, "cohen_kappa"][["Issue", "Reasoning", "Outcome"]]
    assert (found.items, kappas.round(4).tolist()) == (47_243, [0.9992, 0.3702, 0.6320])


def test_lex_rosetta_published_overlaps(mirror):
    french = [case for case in corpora.lex_rosetta() if case.meta["country"] == "France"]
    found = agreement.span_overlap(french, labels=corpora.LEX_ROSETTA_TYPES, samples=0)
    published = [93.5, 43.0, 72.2, np.nan, 99.1, 92.5, 1.0]
    assert (100 * found.value).tolist() == approx(published, abs=0.05, nan_ok=True)
