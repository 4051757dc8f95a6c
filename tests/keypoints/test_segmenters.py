import json
import re
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise

import pytest
from typer.testing import CliRunner

from reprolib import keypoints
from reprolib.cli.keystatements import commands
from reprolib.corpora import fetch
from reprolib.corpora.cmv import cmv
from reprolib.corpora.room_for_debate import room_for_debate
from reprolib.corpora.sample import FOLDER
from reprolib.errors import InputError
from reprolib.keypoints import KeyStatementSegmenter, best_word_count, long_sentences
from reprolib.keypoints.segmenting.clauses import split_clauses
from reprolib.text import Document, Span
from reprolib.text.encoders import MINILM, SpellingEncoder

POSTS = cmv(sample=True)


@pytest.fixture(scope="module")
def segmenter():
    return KeyStatementSegmenter(SpellingEncoder()).fit(POSTS[3:], room_for_debate(sample=True))


def f1(segments, posts):
    gold = [post.meta["key_statements"] for post in posts]
    return keypoints.one_to_one_f1(keypoints.count_pairs(gold, segments).sum())


def test_it_beats_every_sentence_on_unseen_posts(segmenter):
    ours = [keypoints.spans_of(found) for found in segmenter.predict(POSTS[:3])]
    assert f1(ours, POSTS[:3]) > f1(list(map(keypoints.every_sentence, POSTS[:3])), POSTS[:3])


def test_predicting_reads_no_label_and_no_other_text(segmenter):
    bare = [replace(p, annotations=(), meta={"topic": p.meta["topic"]}) for p in POSTS[:3]]
    assert [segmenter.predict([post])[0] for post in bare] == segmenter.predict(POSTS[:3])


def test_spacing_gives_nothing_away(segmenter):
    def found(text):
        document = Document.from_text(text)
        segments = segmenter.segment(document, POSTS[2].meta["topic"])
        return [("".join(text[a:b].split()), round(score, 5)) for a, b, score in segments]

    assert found(POSTS[2].text) == found(re.sub(r"([,.])", r" \1", POSTS[2].text)) != []


@pytest.mark.parametrize(
    "text", ["", "...", "Yes", "a, and b; " * 3000, "😀 Fines hurt.\r\nA lot."]
)
def test_segments_are_ordered_spans_of_any_text(segmenter, text):
    found = segmenter.segment(Document.from_text(text), "fines", threshold=0)
    assert all(0 <= start < end <= len(text) and 0 < score < 1 for start, end, score in found)
    assert all(left.end <= right.start for left, right in pairwise(found))


@pytest.mark.parametrize(
    ("sentence", "clauses"),
    [
        ("Fines are plainly unfair because the poor pay more.", 2),
        ("Fines are unfair but useful.", 1),
        ("We bought some apples, pears, and plums.", 1),
        ("Fines are plainly unfair; they hit the poor hardest, and nobody ever checks them.", 3),
    ],
)
def test_clauses(sentence, clauses):
    found = split_clauses(Document.from_text(sentence))
    assert len(found) == clauses
    assert " ".join(sentence[clause.start : clause.end] for clause in found) == sentence


def test_clauses_that_stand_alone_are_cut_apart_and_the_others_merge(segmenter):
    text = "Fines hurt poor readers because books are dear, and staff waste their time."
    eager = deepcopy(segmenter)
    for intercept, pieces in ((-50, 1), (50, 3)):
        eager.wording_[1]["intercept"] = intercept
        found = eager.segment(Document.from_text(text), "fines", threshold=0)
        assert len(found) == pieces
        assert " ".join(text[start:end] for start, end, _ in found) == text


def test_limits(segmenter):
    with pytest.raises(InputError, match="limit of 500,000"):
        segmenter.segment(Document("long", "x" * 500_001), "fines")
    with pytest.raises(InputError, match="topic has no words"):
        segmenter.segment(POSTS[0], " ? ")


def test_the_filter_drops_small_talk():
    comments = room_for_debate(sample=True)
    sentences = [keypoints.every_sentence(comment) for comment in comments]
    kept = keypoints.ArgumentFilter(SpellingEncoder()).fit(comments).keep(comments, sentences)
    assert f1(kept, comments) > f1(sentences, comments)


@pytest.mark.parametrize(("typed", "kinds"), [(False, {"unit"}), (True, {"claim", "premise"})])
def test_taggers_learn_their_units(typed, kinds):
    from reprolib.keypoints.segmenting.taggers import UnitTagger

    copies = [replace(post, meta={"thread": n}) for n in range(15) for post in POSTS[:2]]
    tagger = UnitTagger(typed=typed, size=16, epochs=25).fit(copies)
    units = tagger.segment(POSTS[0])
    assert {unit.label for unit in units} == kinds
    assert f1([units], POSTS[:1]) > 0.4
    assert "retirement" not in tagger.vocabulary_.numbers


def test_the_command_with_the_shipped_model(downloaded):
    downloaded(MINILM)
    path = FOLDER / "examples" / "post.txt"
    topic = "Small claims should be heard online"
    result = CliRunner().invoke(commands, [str(path), "--topic", topic, "--json"])
    segments, text = json.loads(result.stdout)["segments"], path.read_text(encoding="utf-8")
    assert all(text[part["start"] : part["end"]] == part["text"] for part in segments)
    found = " ".join(part["text"] for part in segments)
    assert "work shifts" in found and "far cheaper" in found and "Thanks" not in found


def test_the_corpora_are_as_published(mirror):
    posts, comments = cmv(), room_for_debate()
    statements = [len(post.meta["key_statements"]) for post in posts]
    assert (len(posts), sum(statements), statements.count(0)) == (37, 125, 13)
    units = [post.text[unit.start : unit.end] for post in posts for unit in post.annotations]
    files = "".join(path.read_text("utf-8") for path in sorted(fetch("cmv").rglob("*.ann")))
    assert all("".join(unit.split()) in "".join(files.split()) for unit in units[::20])
    assert (len(comments), sum(len(comment.meta["gists"]) for comment in comments)) == (1927, 4294)
    assert not any("\\:" in gist for comment in comments for gist in comment.meta["gists"])


def test_the_word_count_is_the_least_that_leaves_out_the_greeting():
    text = "Hello there all. Fines hurt the poor most."
    post = Document.from_text(text, meta={"key_statements": [Span(17, len(text))]})
    assert best_word_count([post]) == 4
    assert long_sentences(post, 4) == post.meta["key_statements"]
