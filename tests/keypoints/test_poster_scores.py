import random
from difflib import SequenceMatcher

import numpy as np
import pandas as pd
import pytest

from reprolib import keypoints
from reprolib.corpora.cmv import cmv
from reprolib.errors import InputError
from reprolib.keypoints import Linker, count_categories, count_pairs, poster_scores
from reprolib.keypoints.segmenting.linking import nltk_tokens, trigram_overlap
from reprolib.text import Span
from reprolib.text.encoders import MPNET, SpellingEncoder

A = "School uniforms reduce bullying among students."
B = "Buying uniforms is a heavy cost for poor families."
N = "Thanks to my opponent for the quick reply."
C1 = "Uniforms stop children from expressing who they are,"
C2 = "and that harms their growth as independent people."
C, W = f"{C1} {C2}", f"{N} {A} {B}"
NOT_A = A.replace("reduce", "do not reduce")
SIMILARITIES = [
    (A, N, 0, 0.292, 0.072),
    (A, B, 0, 0.392, 0.452),
    (A, W, 1, 0.5, 0.83),
    (B, W, 1, 0.524, 0.584),
    (C, C1, 0.438, 0.671, 0.94),
    (C, C2, 0.438, 0.654, 0.46),
    (A, A.upper(), 0, 0.149, 1),
    (A, A.replace("reduce", "increase"), 0.4, 0.917, 0.966),
    (A, NOT_A, 0.6, 0.931, 0.843),
]
OUTPUTS = [
    ([A, B], [A, B], 1, 1),
    ([A, B], [N, A], 0.5, 0.5),
    ([A, B], [W], 0, 1),
    ([C], [C1, C2], 0.667, 1),
    ([C], [C, C2], 0.667, 1),
    ([C], [C2, C], 0, 1),
    ([A, B], [N, *(A + "." * stops for stops in range(9))], 0.643, 0.643),
    ([A], [NOT_A], 1, 1),
]
SPELLING = Linker(encoder=SpellingEncoder())


@pytest.mark.parametrize(("statement", "segment", "trigram", "characters", "_"), SIMILARITIES)
def test_the_lexical_similarities(statement, segment, trigram, characters, _):
    row = SPELLING.compare([(statement, segment)]).iloc[0]
    assert (row["trigram"], row["characters"]) == (trigram, characters)


def test_the_cosines_and_scores_with_the_posters_encoder(downloaded):
    linker = Linker(encoder=downloaded(MPNET))
    cosines = linker.compare([row[:2] for row in SIMILARITIES])["cosine"]
    assert cosines.tolist() == pytest.approx([row[4] for row in SIMILARITIES], abs=0.002)
    for gold, found, strict, relaxed in OUTPUTS:
        scores = poster_scores(count_categories([gold], [found], linker))
        assert (round(scores["strict F1"], 3), round(scores["relaxed F1"], 3)) == (strict, relaxed)


@pytest.mark.parametrize(("gold", "found", "strict", "relaxed"), OUTPUTS)
def test_the_scores_without_a_download(gold, found, strict, relaxed):
    def encoder(texts):  # of the cosines above 0.9, only that of C and C1 decides anything
        return SpellingEncoder()([C if text == C1 else text for text in texts])

    counts = count_categories([gold], [found], Linker(encoder=encoder))
    totals = counts.sum().to_numpy()
    assert keypoints.strict_f1(totals) == pytest.approx(strict, abs=5e-4)
    assert keypoints.relaxed_f1(totals) == pytest.approx(relaxed, abs=5e-4)


def test_each_category():
    mixed = f"{C2} {A}"
    [links] = SPELLING.link([[C, A]], [[C1, mixed]])
    assert [link.category for link in links] == ["incomplete", "incomplete and impure", "impure"]


def test_thresholds_are_strict_and_settable():
    assert not Linker(encoder=SpellingEncoder(), trigram=1).compare([(A, W)])["linked"][0]
    pair = C, "We all know uniforms stop children from being picked on at the gate."
    assert SPELLING.compare([pair])["trigram"][0] == 0.062
    assert Linker(encoder=SpellingEncoder(), trigram=0.05).compare([pair])["linked"][0]


def test_difflibs_heuristic_can_be_turned_off():
    text = "the notice was late and the claim is barred; " * 5
    for autojunk, expected in ((True, 0), (False, 0.993)):
        linker = Linker(encoder=SpellingEncoder(), autojunk=autojunk)
        assert linker.compare([(text, "so " + text)])["characters"][0] == expected


def test_repeats_short_segments_and_strings_seen_before():
    counts = count_categories([[A, A, B], [A, B]], [[A, A, "Too short here.", N], [A, N]], SPELLING)
    columns = ["statements", "segments", "correct statements", "missed", "spurious"]
    assert counts[columns].to_numpy().tolist() == [[2, 2, 1, 1, 1], [0, 0, 0, 1, 1]]
    assert trigram_overlap("Too short", "Too short") == 0


def test_nothing_found_scores_nothing():
    assert not any(poster_scores(count_categories([[A]], [[]], SPELLING)).values())


def test_the_posters_rounding_gives_its_first_column():
    counts = count_categories([[]], [[]], SPELLING)
    shares = ["segments", "correct segments", "spurious", "statements", "correct statements"]
    counts.loc[0, [*shares, "missed"]] = [173, 74, 74, 147, 74, 60]
    scores = poster_scores(counts, rounded=True)
    assert (scores["strict F1"], scores["relaxed F1"]) == (0.46, 0.58)


def test_the_shortcut_loses_no_link():
    generator, texts = random.Random(0), [text for post in cmv(sample=True) for text in post.texts]
    gold = texts[:25]
    found = [" ".join(w for w in text.split() if generator.random() < 0.7) for text in texts[:40]]
    found = [text for text in dict.fromkeys(found) if text.count(" ") > 2]
    linker = Linker(encoder=SpellingEncoder(), trigram=1, cosine=1, characters=0.4)
    plain = [
        (k, s) for k in gold for s in found if round(SequenceMatcher(None, k, s).ratio(), 3) > 0.4
    ]
    assert len(plain) > 25
    assert [link[:2] for link in linker.link([gold], [found])[0]] == plain


def test_tokens_are_nltks():
    assert nltk_tokens("1. It isn't fair. Stop!") == [
        "1.",
        "It",
        "is",
        "n't",
        "fair",
        ".",
        "Stop",
        "!",
    ]


@pytest.mark.parametrize(
    ("segments", "pairs", "reason"),
    [
        ([(0, 10), (20, 30)], 2, "exact"),
        ([(20, 30), (0, 10)], 2, "order plays no part"),
        ([(0, 20)], 1, "extra text is allowed"),
        ([(0, 21)], 0, "it touches another statement"),
        ([(0, 30)], 0, "the whole text"),
        ([(0, 5), (5, 10)], 0, "half is not most"),
        ([(0, 6), (6, 10)], 1, "a statement is found once"),
        ([], 0, "nothing"),
    ],
)
def test_one_to_one_pairs(segments, pairs, reason):
    counts = count_pairs([[Span(0, 10), Span(20, 30)]], [[Span(*span) for span in segments]])
    assert counts["pairs"][0] == pairs, reason
    assert keypoints.one_to_one_f1(counts.sum()) == 2 * pairs / (len(segments) + 2)


def test_near_copies_are_refused():
    with pytest.raises(InputError, match="overlap"):
        count_pairs([[Span(0, 10)]], [[Span(0, 10), Span(0, 11)]])


@pytest.mark.parametrize(
    ("fractions", "expected"),
    [
        ("1/2 4/12 1/1 1/7 3/5 4/11 3/7 2/4 3/5 1/4", 0.4718),
        ("1/1 8/11 1/1 4/4 4/5 5/5 4/5 1/3 3/3 1/3", 0.7994),
    ],
)
def test_the_posters_agreement(fractions, expected):
    both, either = zip(*(map(int, part.split("/")) for part in fractions.split()), strict=True)
    agreement = keypoints.jaccard_agreement([range(n) for n in both], [range(n) for n in either])
    assert round(agreement, 4) == expected
    assert np.isnan(keypoints.jaccard_agreement([[]], [[]]))


def test_coverage_counts_only_what_the_statements_cover():
    points = ["Uniforms reduce bullying", "Uniforms are a heavy cost", "Thanks to my opponent"]
    counts = keypoints.count_coverage(
        [[A, B]], [[A, N]], [points], encoder=SpellingEncoder(), threshold=0.5
    )
    pd.testing.assert_frame_equal(counts, pd.DataFrame({"kept": [1], "covered": [2]}))
