import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from reprolib.summaries.rouge_scores import VARIANTS, rouge

# Few words, so that ties between subsequences are common.
WORDS = st.sampled_from(["a", "b", "The", "the", "appeals", "appeal", "72(1)", "x_y", "-", "was"])
SENTENCE = st.one_of(
    st.lists(WORDS, max_size=25).map(" ".join),
    st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=30),
)
TEXT = st.lists(SENTENCE, max_size=6)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXT, TEXT, st.booleans())
def test_equals_rouge_score_on_ascii(reference, summary, stemmed):
    scorer = RougeScorer(list(VARIANTS), use_stemmer=stemmed)
    theirs = scorer.score("\n".join(reference), "\n".join(summary))
    ours = rouge(reference, summary, stemmed=stemmed)
    for variant in VARIANTS:
        assert tuple(ours[variant]) == pytest.approx(tuple(theirs[variant])), variant


@pytest.mark.parametrize(
    ("reference", "summary", "variant", "f1", "reason"),
    [
        ("Η έφεση απορρίπτεται", "Η έφεση απορρίπτεται", "rouge2", 1, "Greek has words"),
        ("上诉驳回", "驳回上诉", "rouge1", 1, "Chinese counts by character"),
        ("dû", "dé", "rouge1", 0, "accented letters are letters"),
        ("décision annulée", "décision confirmée", "rouge1", 0.5, "two tokens each"),
        ("décision", "de\u0301cision", "rouge1", 1, "composed or not"),
        ("Appeal allowed. Costs reserved.", "Costs reserved. Appeal allowed.", "rougeL", 0.5, ""),
        ("Appeal allowed. Costs reserved.", "Costs reserved. Appeal allowed.", "rougeLsum", 1, ""),
        ("Appeal allowed.\nCosts reserved.", "Costs reserved. Appeal allowed.", "rougeLsum", 1, ""),
        ("[12] It is void.", "It is void.", "rouge1", 6 / 7, "a paragraph number is a word"),
        ("", "Anything", "rougeLsum", 0, "an empty reference"),
    ],
)
def test_known_values(reference, summary, variant, f1, reason):
    assert rouge(reference, summary)[variant].f1 == pytest.approx(f1), reason


def test_an_unknown_variant_is_named():
    with pytest.raises(ValueError, match="rouge3"):
        rouge("a", "a", variants=["rouge3"])
