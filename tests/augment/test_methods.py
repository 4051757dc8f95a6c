"""What holds for every method. Those that need a model get a stand-in that tries to do harm."""

import random
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reprolib import corpora
from reprolib.augment import (
    METHODS,
    UNPROTECTED,
    BorrowSentences,
    Clip,
    Counterfactual,
    Delete,
    DropSentences,
    DropStopWords,
    FastText,
    Generate,
    Insert,
    MaskedWords,
    Protection,
    RoundTrip,
    ShuffleSentences,
    Swap,
    Synonym,
    Thesaurus,
    Word2Vec,
    make_augmenter,
)
from reprolib.errors import InputError, UnavailableError

# Found here by patterns of the test's own, so that a fault in protection cannot hide itself.
WATCHED = {
    "judicial review": r"judicial\s+reviews?",
    "break clause": r"break\s+clauses?",
    "72(1)": r"72\(1\)",
    "negligence": "negligence",
    "theft": "thefts?",
    "fraud": "frauds?",
    "not": "not",
    "$1,250.50": r"\$1,250\.50",
}
PROTECTION = Protection(WATCHED)
PIECES = [
    "judicial review", "Judicial\xa0Reviews", "judicial", "review", "break", "clause", "72(1)",
    "break\nclauses", "section", "s.", "Negligence", "theft", "trick", "not", "$1,250.50", "$", "5",
    "million", "tenant's", "cross-appeal", "the", "The", "a", "of", "he", "her", "car", "bought",
    "pause", "Alder", "v", "Act", "(small)", "é", "📎", "X1", "[MASK]", "It rained", "big house",
]  # fmt: skip
GAPS = [" "] * 8 + [". ", ". The ", ", ", "\n", "\r\n", "\xa0", "  ", ".\n\n", "\n\n"]
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(GAPS)), max_size=40).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)
TRAINING = ["The trick was a fraud. He bought a car. A review followed. It was not theft."] * 2 + [
    " ".join(PIECES)
]
THESAURUS = Thesaurus.from_text(
    "trick, fraud, ruse\ntheft, fraud\npause, break\nbig, judicial, large\nhouse, review, clause\n"
    "car, automobile\nverb: buy, purchase\nsmall, little"
)
SENTENCE_COUNT_CHANGES = ("drop", "clip", "borrow")


def careless(sentences):
    """Lose a word, bring a term in, or only reword, in turn."""
    harms = [
        lambda text: text.partition(" ")[2],
        lambda text: f"{text} fraud",
        lambda text: f"review {text} judicial",
        lambda text: f"Indeed {text}",
    ]
    return [harms[len(text) % 4](text) for text in sentences]


STAND_INS = {
    "synonym": {"thesaurus": THESAURUS},
    "insert": {"thesaurus": THESAURUS},
    "mask": {"model": lambda masked: [["fraud", "review", "judicial", "thing"] for _ in masked]},
    "translate": {"model": careless},
    "generate": {
        "model": lambda prompts: [[" fraud.", " review", " again."][len(p) % 3] for p in prompts]
    },
}


@cache
def fitted(method):
    return make_augmenter(method, protection=PROTECTION, **STAND_INS.get(method, {})).fit(TRAINING)


def watched(text):
    patterns = {term: rf"(?<!\w){pattern}(?!\w)" for term, pattern in WATCHED.items()}
    return +Counter({term: len(re.findall(p, text, re.I)) for term, p in patterns.items()})


@pytest.mark.parametrize("method", METHODS)
@settings(derandomize=True, max_examples=30, deadline=None)
@given(text=TEXTS, rate=st.sampled_from([0.1, 0.5, 1]), seed=st.integers(0, 9))
def test_no_term_is_lost_or_brought_in_and_the_rest_stays(method, text, rate, seed):
    copy = fitted(method).set_params(rate=rate, random_state=seed).augment(text)[0]
    compared = set if method in SENTENCE_COUNT_CHANGES else dict
    assert compared(watched(copy.text)) == compared(watched(text))
    assert compared(PROTECTION.count(copy.text)) == compared(PROTECTION.count(text))
    rebuilt = text
    for edit, following in zip(copy.edits, copy.edits[1:], strict=False):
        assert edit.start <= edit.end <= following.start
    for start, end, new in reversed(copy.edits):
        rebuilt = rebuilt[:start] + new + rebuilt[end:]
    assert rebuilt == copy.text
    if not METHODS[method].whole_sentences:
        assert re.sub(r"[\w ]", "", copy.text) == re.sub(r"[\w ]", "", text)


@pytest.mark.parametrize("method", METHODS)
def test_copies_are_seeded_differ_and_leave_global_state_alone(method):
    text = corpora.singapore(sample=True)[0].text + " He bought a big car and a small house. " * 3
    augmenter = fitted(method).set_params(rate=0.3, random_state=1)
    state = random.getstate(), np.random.get_state()[1].tolist()
    first = [copy.text for copy in augmenter.augment(text, copies=3)]
    assert first == [copy.text for copy in augmenter.augment(text, copies=3)]
    assert text not in first
    assert len(set(first)) == (1 if method == "counterfactual" else 3)
    assert state == (random.getstate(), np.random.get_state()[1].tolist())
    assert augmenter.set_params(rate=0).augment(text)[0].text == text


@pytest.mark.parametrize("method", ["delete", "swap", "insert", "synonym", "stopwords"])
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("He bought a car and sought judicial review of the trick", ["judicial review"]),
        ("Leave under section 72(1) was refused to the big house", ["section 72(1)"]),
        ("Negligence was never pleaded by the small firm", ["Negligence", "never", "pleaded"]),
        (
            "The tenant's cross-appeal under s. 72(1) claims $1,250.50 for the car.",
            ["tenant's cross-appeal", "s. 72(1)", "$1,250.50"],
        ),
        ("He\xa0bought the\r\nbig car\n", ["\xa0", "\r\n"]),
    ],
)
def test_known_pitfalls(method, text, kept):
    copies = fitted(method).set_params(rate=0.5).augment(text, copies=10)
    assert all(copy.text != text for copy in copies)
    assert all(part in copy.text for part in kept for copy in copies)


def test_without_protection_terms_do_get_damaged():
    text = "He sought judicial review of the trick"
    for method in (Delete, Swap, Insert, Synonym):
        options = {"thesaurus": THESAURUS} if method in (Insert, Synonym) else {}
        copies = method(rate=0.5, protection=UNPROTECTED, **options).augment(text, copies=20)
        assert any(watched(copy.text) != watched(text) for copy in copies)


@pytest.mark.parametrize(
    "text", ["the judicial slow review", "pay 5 whole million", "read section maybe 5"]
)
def test_deletion_does_not_close_a_gap_into_a_term(text):
    for copy in Delete(rate=0.3).augment(text, copies=8):
        assert Protection().count(copy.text) == Protection().count(text)


def test_a_short_text_still_gives_different_copies():
    assert len({copy.text for copy in Delete().augment("we all went home", copies=8)}) == 8


def test_text_in_capitals_is_augmented():
    assert Delete(rate=0.5).augment("BIG DOGS CHASE SMALL CATS")[0].edits


def test_the_rate_is_the_share_of_words_edited():
    text = " ".join(f"word{letter}{other}" for letter in "abcdefghij" for other in "abcdefghij")
    assert len(Delete(rate=0.2).augment(text)[0].text.split()) == 80
    swapped = Swap(rate=0.2).augment(text)[0]
    assert len(swapped.edits) == 20 and sorted(swapped.text.split()) == text.split()


@pytest.mark.parametrize(
    ("groups", "text", "expected"),
    [
        ("verb: buy, purchase", "She bought it", "She purchased it"),
        ("verb: buy, purchase", "Buying it", "Purchasing it"),
        ("verb: seize, take", "It was seized, he seized", "It was taken, he took"),
        ("child, youngster", "THE CHILDREN", "THE YOUNGSTERS"),
        ("big, large", "the biggest", "the largest"),
        ("noun: book, volume\nverb: book, reserve", "to book the book", "to reserve the volume"),
        ("verb: book, reserve", "the book", "the book"),
        ("verb: quit, give up", "he quits", "he gives up"),
        ("car, automobile, motor", "a car", "a motor"),
        ("voiture, automobile", "la voiture", "la automobile"),
        ("brown, tan", "Mr Brown", "Mr Brown"),
        ("trick, fraud, theft", "the trick, the theft", "the trick, the theft"),
    ],
)
def test_synonyms(groups, text, expected):
    assert Synonym(rate=1, thesaurus=Thesaurus.from_text(groups)).augment(text)[0].text == expected


def test_synonyms_can_be_limited_to_a_domain():
    text = "the moment in the town by the car"
    for domain, expected in [
        ("time", "instant"),
        ("place", "city"),
        ("noun.artifact", "automobile"),
    ]:
        synonym = Synonym(rate=1, thesaurus=Thesaurus.sample(domains=[domain]))
        assert [edit.new for edit in synonym.augment(text)[0].edits] == [expected]
    with pytest.raises(InputError, match=r"no domain 'colour'.*location"):
        Thesaurus.sample(domains=["colour"]).load()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("car", "line 1 needs two"), ("a, b\ncar: auto, van", "line 2"), ("#", "no syn")],
)
def test_a_bad_thesaurus_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Thesaurus.from_text(text)


def test_real_wordnet_and_glossaries(mirror):
    from reprolib.corpora.glossaries import glossaries
    from reprolib.corpora.wordnet import Synset, wordnet

    synsets = wordnet()
    assert Synset("noun.time", ("time period", "period of time", "period")) in synsets
    assert 40_000 < len(synsets) < 50_000
    assert 1250 < len(glossaries()) < 1350


def test_stop_word_deletion_keeps_negations():
    assert DropStopWords(rate=1).augment("Rain is not in the air")[0].text == "Rain not air"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He told her that her car was his.", "She told him that his car was hers."),
        ("His wife's man-made lake", "Her husband's man-made lake"),
        ("MR Tan saw Mrs Lee", "MS Tan saw Mr Lee"),
    ],
)
def test_counterfactuals(text, expected):
    assert Counterfactual().augment(text)[0].text == expected


def test_dropping_keeps_one_of_several_mentions():
    text = "It was theft. We left. Theft again. It rained."
    copies = {copy.text for copy in DropSentences(rate=1).augment(text, copies=2)}
    assert copies == {"It was theft.", "Theft again."}


def test_clipping_keeps_a_stretch():
    text = " ".join(
        f"Now {word} came." for word in ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"]
    )
    for copy in Clip(rate=0.5).augment(text, copies=4):
        assert copy.text in text and copy.text.count(".") == 4


def test_shuffling_keeps_every_sentence():
    sentences = ["It rained.", "We left.", "It was theft.", "They paid $5.", "No one came."]
    for copy in ShuffleSentences().augment(" ".join(sentences), copies=5):
        assert sorted(re.findall(r"\S[^.]*\.", copy.text)) == sorted(sentences)


def test_borrowing_never_takes_from_a_case_with_another_label():
    texts = ["One here.", "Same both.", "Only a.", "Has c too.", "It was fraud."]
    labels = [["a", "b"], ["b", "a"], ["a"], ["a", "b", "c"], ["a", "b"]]
    borrow = BorrowSentences().fit(texts, labels)
    assert {c.text for c in borrow.augment(texts[0], copies=5, labels=["a", "b"])} == {
        "One here. Same both."
    }
    assert borrow.augment("New.", labels=["a", "z"])[0].text == "New. Only a."
    assert borrow.augment("New.", labels="z")[0].text == "New."


def test_only_fasttext_has_neighbours_for_an_unknown_word():
    assert not Word2Vec().fit(TRAINING).nearest("reviewer")
    assert FastText().fit(TRAINING).nearest("reviewer")


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_vectors_from_a_file(tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_text(f"{header}trick 1 0\nfraud 1 0.1\nruse 1 0.2\n")
    assert Word2Vec(vectors=path).fit([]).augment("the trick")[0].text == "the ruse"
    path.write_text("some plain words\n")
    with pytest.raises(InputError, match=r"vectors\.txt"):
        Word2Vec(vectors=path).fit([])


def test_the_translator_never_sees_a_term_and_a_failed_check_keeps_the_sentence():
    seen, text = [], "It was not theft."

    def translate(sentences):
        seen.extend(sentences)
        return ["It is X1 X2.", "It is X2.", "It is X1 X2 or fraud.", "It is X1 X2 X2.", ""]

    assert RoundTrip(model=translate).rewrite([text] * 5) == ["It is not theft.", *[text] * 4]
    assert seen == ["It was X1 X2."] * 5


def test_real_models_keep_terms():
    text = "The tenant quickly sought judicial review of the decision made last spring."
    try:
        copy = Generate(rate=1, min_similarity=0).augment(text)[0].text
    except UnavailableError as error:
        pytest.skip(str(error))
    assert copy != text and copy.startswith("The tenant quickly sought judicial review")


def test_display_marks_edits_and_terms_and_keeps_text_as_text():
    mask = MaskedWords(model=lambda masked: [["<i>"] for _ in masked], rate=1)
    page = mask.augment("the cat & theft <b>of</b>")[0]._repr_html_()
    marked = re.findall(r"<(del|ins|mark)[^>]*>(.*?)</", page)
    assert marked == [("del", "cat"), ("ins", "&lt;i&gt;"), ("mark", "theft")]
    assert "&amp;" in page and "<b>" not in page


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        ("shred", {}, "no method 'shred'"),
        ("delete", {"rate": 1.5}, "from 0 to 1"),
        ("delete", {"rate": float("nan")}, "from 0 to 1"),
        ("delete", {"random_state": -1}, "negative"),
        ("delete", {"protection": ["theft"]}, "must be Protection"),
        ("delete", {"model": "x"}, "no use for"),
        ("borrow", {}, "call fit"),
        ("word2vec", {}, "call fit"),
    ],
)
def test_bad_options(method, options, cause):
    with pytest.raises(InputError, match=cause):
        make_augmenter(method, **options).augment("It rained.")


@pytest.mark.parametrize("method", ["shuffle", "drop", "borrow", "translate", "generate"])
@pytest.mark.parametrize(
    "text",
    ["It rained. We pay per\n\n50% ", "It cost €\n72(1), it seems. We left.", "We\r\n$5\nleft."],
)
def test_a_sum_keeps_its_sign_at_the_edge_of_a_sentence(method, text):
    for copy in fitted(method).set_params(rate=1).augment(text, copies=3):
        assert set(PROTECTION.count(copy.text)) == set(PROTECTION.count(text))


def test_line_ends_do_not_change_which_words_are_edited():
    text = "We all went home early\nand then it rained hard\n"
    windows = Delete(rate=0.4).augment(text.replace("\n", "\r\n"))[0].text
    assert windows == Delete(rate=0.4).augment(text)[0].text.replace("\n", "\r\n")
