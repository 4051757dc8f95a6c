"""The poster's table, as counts on 50 texts, against systems that guess."""

import numpy as np
import pandas as pd
import pytest

from reprolib.keypoints import Linker, count_categories, poster_scores
from reprolib.keypoints.claims import SYSTEMS, coarse_is_better, filtering_helps
from reprolib.text.encoders import SpellingEncoder

CHECKS = {
    "keystatements.coarse_is_better": coarse_is_better,
    "keystatements.filtering_helps": filtering_helps,
}
COLUMNS = count_categories([], [], Linker(encoder=SpellingEncoder())).columns
THREADS = [str(number) for number in range(50)]
STATEMENTS = 147
# Segments; the shares of them matched and correct; the same two shares of the statements.
POSTER = {
    "paragraph": (347, 0.42, 0.22, 0.93, 0.49),
    "paragraph, filtered": (154, 0.63, 0.36, 0.66, 0.38),
    "sentence": (1125, 0.22, 0.08, 1.00, 0.59),
    "sentence, filtered": (408, 0.38, 0.21, 0.79, 0.56),
    "unit tagger": (1174, 0.17, 0.07, 0.90, 0.55),
    "unit tagger, filtered": (413, 0.29, 0.18, 0.64, 0.49),
    "claim and premise tagger": (1759, 0.14, 0.05, 1.00, 0.53),
    "claim and premise tagger, filtered": (465, 0.30, 0.18, 0.73, 0.56),
}


def counts_of(table):
    """Deal each system's segments and statements to the texts at random."""
    random, counts = np.random.default_rng(0), {}
    for system, (segments, *shares) in table.items():
        own = pd.DataFrame(0, index=range(len(THREADS)), columns=COLUMNS)
        for side, unlinked, total, (matched, correct) in [
            ("segments", "spurious", segments, shares[:2]),
            ("statements", "missed", STATEMENTS, shares[2:]),
        ]:
            texts = random.permutation(total) % len(THREADS)
            parts = [texts, texts[round(matched * total) :], texts[: round(correct * total)]]
            for name, part in zip([side, unlinked, f"correct {side}"], parts, strict=True):
                own[name] = np.bincount(part, minlength=len(THREADS))
        counts[system] = own
    return counts


def guess(row, share):
    """What is left of a system's row when it keeps a random share of its segments."""
    segments, matched, correct, *recalls = row
    return (round(segments * share), matched, correct, *(share * recall for recall in recalls))


def test_the_counts_give_the_posters_scores():
    scores = poster_scores(counts_of(POSTER)["paragraph"])
    assert (scores["strict F1"], scores["relaxed F1"]) == pytest.approx((0.30, 0.58), abs=0.01)


@pytest.mark.parametrize("measure", CHECKS)
def test_the_posters_table_holds(measure):
    assert CHECKS[measure](counts_of(POSTER), THREADS).verdict == "holds"


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
@pytest.mark.parametrize("measure", CHECKS)
def test_guessing_does_not_hold(measure, share):
    table = POSTER | {"paragraph": guess(POSTER["sentence"], share)}
    table |= {f"{system}, filtered": guess(table[system], share) for system in SYSTEMS}
    assert CHECKS[measure](counts_of(table), THREADS).verdict != "holds"


def test_the_whole_text_does_not_win_by_relaxed_f1_alone():
    counts = counts_of(POSTER | {"paragraph": (50, 1, 0.02, 1, 0.01)})
    finding = coarse_is_better(counts, THREADS)
    assert finding[1:] == ("inconclusive", "relaxed F1 alone would give: holds")


def test_no_verdict_rests_on_texts_without_labels():
    counts = counts_of(POSTER | {"paragraph": POSTER["sentence"]})
    for system, table in counts.items():
        unlabelled = 0 * table
        unlabelled[["segments", "spurious"]] = 60 if system == "sentence" else 1
        counts[system] = pd.concat([table, unlabelled], ignore_index=True)
    assert coarse_is_better(counts, THREADS * 2).verdict == "not testable"
