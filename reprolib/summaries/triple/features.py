"""What the ranker sees of a decision's sentences: their terms, their topics, and a table of facts.

A term is stored as a hash, so that a model's file holds no word and no name.
"""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reprolib.arrays import Array
from reprolib.learning.context import position
from reprolib.summaries.memo import lengths, sentence_words
from reprolib.summaries.triple.cues import COLUMN, CUES, find_cues
from reprolib.summaries.voices import find_court, quoted, reports_speech
from reprolib.text import Document
from reprolib.text.rulings import dispositions
from reprolib.text.tokens import code_points

BUCKETS = 2**20
_TOPIC_WIDTH = 256
_STEM = 6  # letters; a cheap stem that serves both languages
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplicative hash
_HEADS = ["issue", "argues", "argument", "ground", "facts", "analysis", "closing", "opening"]
_HEADS += ["reporter", "costs", "standard", "for these reasons", "decision", "dissent"]
_FIRSTS = ["whether", "asks", "must decide", "complains", "argues", "holds", "error", "ground"]
_NEARBY = ["issue", "whether", "argues", "rejects", "agrees", "holds", "therefore", "reported"]
_NEARBY += ["court below", "announces", "citation", "costs", "operative", "aside", "secondary"]
_NEARBY += ["reasons follow", "for", "against", "past", "writer"]
_RULINGS_READ = 7  # at each end of a decision, where courts rule; reading one is slow
_MEMORY = 0.7 ** np.arange(12)  # how much a cue counts, by the sentences since


class Terms(NamedTuple):
    """An entry for each distinct term of each of so many ``sentences``: its row, and its hash."""

    rows: Array
    hashes: Array
    sentences: int


class View(NamedTuple):
    """A decision's ``terms``, and each sentence's unit vector of ``topics`` and ``facts``."""

    terms: Terms
    topics: Array
    facts: Array


def view(document: Document) -> View:
    """All that the ranker reads of a ``document`` with at least one sentence."""
    rows, tokens, stems = _tokens(document)
    cue_rows, cue_classes = find_cues(document)
    cues = np.zeros((len(document.sentences), len(CUES)))
    cues[cue_rows, cue_classes] = 1
    topics, rarity = _topics(rows, stems, len(cues))
    facts = [
        _form(document),
        _layout(document, cues),
        _place(document),
        _ruling(document, cues),
        _cohesion(document, topics),
        rarity,
        cues,
        _cues_in_context(cues),
    ]
    terms = _terms(rows, tokens, cue_rows, cue_classes, len(cues))
    return View(terms, topics, np.column_stack(facts).astype(np.float32))


def topics_of(document: Document) -> Array:
    """The ``topics`` of :func:`view` alone."""
    rows, _, stems = _tokens(document)
    return _topics(rows, stems, len(document.sentences))[0]


def _tokens(document: Document) -> tuple[Array, Array, Array]:
    """For each word of the text, its sentence, its hash and its stem's hash."""
    sentences = sentence_words(document)
    rows = np.repeat(np.arange(len(sentences)), [len(each) for each in sentences])
    both = np.fromiter(map(_hashes, chain.from_iterable(sentences)), np.uint64, len(rows))
    return rows, both >> np.uint64(32), both & np.uint64(2**32 - 1)


@lru_cache(maxsize=2**16)
def _hashes(word: str) -> int:
    """A word's hash and its stem's, in one number. All numbers of one length are one word."""
    plain = "0" * min(len(word), 4) if word[0].isdigit() else word
    return crc32(plain.encode()) << 32 | crc32(word[:_STEM].encode())


def _terms(rows: Array, tokens: Array, cue_rows: Array, cues: Array, count: int) -> Terms:
    """Words, pairs of words, opening words, and the cue classes alone, in twos and in threes."""
    cues = cues.astype(np.uint64) + np.uint64(1)
    opening = _earlier(rows + 1, rows, 3) == 0
    kinds = [
        (rows, tokens),
        (rows, tokens * _MIXER + _earlier(tokens, rows, 1)),
        (rows[opening], tokens[opening]),
        (cue_rows, cues),
        (cue_rows, cues * _MIXER + _earlier(cues, cue_rows, 1)),
        (cue_rows, cues * _MIXER + _earlier(cues, cue_rows, 2)),
    ]
    keys = [
        at * BUCKETS + (((hashes * _MIXER + np.uint64(kind)) * _MIXER) >> np.uint64(44)).astype(int)
        for kind, (at, hashes) in enumerate(kinds)
    ]
    ordered = np.sort(np.concatenate(keys))
    at, hashes = np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], BUCKETS)
    return Terms(at.astype(np.int32), hashes.astype(np.int32), count)


def _earlier(values: Array, rows: Array, steps: int) -> Array:
    """The value so many steps before each one, or 0 where that is in another sentence."""
    earlier = np.zeros_like(values)
    earlier[steps:] = values[:-steps] * (rows[steps:] == rows[:-steps])
    return earlier


def _topics(rows: Array, stems: Array, count: int) -> tuple[Array, Array]:
    """TF-IDF vectors of the stems that recur in the decision, and how rare each sentence's are."""
    pairs = np.sort(stems.astype(int) * count + rows)
    stems, rows = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count)
    _, counts = np.unique(stems, return_counts=True)
    using = np.repeat(counts, counts)
    weights = np.log((count + 1) / using) * (using > 1)
    # Stems share columns, with random signs so that their collisions cancel out.
    signs = np.where(stems & _TOPIC_WIDTH, 1, -1)
    cells = rows * _TOPIC_WIDTH + stems % _TOPIC_WIDTH
    vectors = np.bincount(cells, weights * signs, count * _TOPIC_WIDTH).reshape(count, -1)
    norms = np.linalg.norm(vectors, axis=1)
    sizes = np.maximum(np.bincount(rows, minlength=count), 1)
    shares = [np.bincount(rows, each, count) / sizes for each in (using == 1, using >= 5)]
    topics = vectors / np.maximum(norms, 1e-9)[:, None]
    return topics.astype(np.float32), np.column_stack([*shares, np.log1p(norms)])


def _form(document: Document) -> Array:
    """Each sentence's length, capitals, digits, and marks."""
    texts, sizes = [text or " " for text in document.texts], np.maximum(lengths(document), 1)
    characters = np.array([len(text) for text in texts])
    edges = np.append(0, np.cumsum(characters))
    points = code_points("".join(texts))

    def how_many(marked: Array) -> Array:
        return np.diff(np.searchsorted(np.flatnonzero(marked), edges))

    first, last = points[edges[:-1]].view("<U1"), points[edges[1:] - 1].view("<U1")
    return np.column_stack(
        [
            np.log(sizes),
            sizes < 6,
            sizes < 12,
            sizes > 70,
            how_many((points >= ord("A")) & (points <= ord("Z"))) / characters,
            how_many((points >= ord("0")) & (points <= ord("9"))) / characters,
            np.log1p(how_many(points == ord("("))),
            np.log1p(how_many(points == ord(","))),
            how_many(np.any([points == ord(mark) for mark in '"“”«»'], axis=0)) > 0,
            np.strings.islower(first),
            ~np.strings.isalpha(first),
            np.strings.isalnum(last),
            *(last == mark for mark in ".?:;"),
        ]
    )


def _layout(document: Document, cues: Array) -> Array:
    """Each sentence's place in its paragraph, and the cues of the heading that it is under."""
    paragraphs = [document.paragraphs[sentence.paragraph] for sentence in document.sentences]
    index = np.array([sentence.paragraph for sentence in document.sentences])
    heading = np.array([paragraph.heading for paragraph in paragraphs])
    place = np.arange(len(index))
    title = heading & (lengths(document) <= 12)
    above = np.maximum.accumulate(np.where(title, place, 0))
    return np.column_stack(
        [
            heading,
            [paragraph.note for paragraph in paragraphs],
            [paragraph.number is not None for paragraph in paragraphs],
            np.diff(index, prepend=-1) != 0,
            np.diff(index, append=-1) != 0,
            np.log(np.bincount(index)[index]),
            np.log1p(place - above),
            cues[above][:, [COLUMN[name] for name in _HEADS]] * title[above, None],
            quoted(document),
            reports_speech(document),
        ]
    )


def _place(document: Document) -> Array:
    """Where each sentence stands in the whole text, and in the leading opinion."""
    court = find_court(document)
    prose = court.lead & (lengths(document) >= 10)
    prose &= [not document.paragraphs[each.paragraph].heading for each in document.sentences]
    before = np.cumsum(prose)
    after = before[-1] - before
    return np.column_stack(
        [
            position(lengths(document)),
            court.lead,
            court.majority,
            before / max(before[-1], 1),
            np.log1p(before),
            np.log1p(after),
            np.full(len(prose), document.language == "fr"),
        ]
    )


def _ruling(document: Document, cues: Array) -> Array:
    """The outcome, the distance from the sentence that states it, and who else rules, and how."""
    ruling, count = find_court(document).ruling, len(cues)
    stated = np.zeros((count, 5))
    may_rule = cues[:, [COLUMN["for"], COLUMN["against"], COLUMN["orders"]]].any(axis=1)
    rows = np.flatnonzero(may_rule & find_court(document).majority)
    for row in {*rows[:_RULINGS_READ], *rows[-_RULINGS_READ:]}:
        found = dispositions(document.sentences[row].text)
        own = {each.outcome for each in found if each.voice in ("own", "past")}
        agrees = ruling.outcome in own
        narrow = any(each.narrow for each in found)
        stated[row] = bool(own), agrees, bool(own) and not agrees, bool(found) and not own, narrow
    distance = np.zeros((count, 4))
    if ruling.evidence:
        steps = np.arange(count) - document.sentences.index(ruling.evidence)
        nearness = 1 / np.sqrt(np.maximum(np.abs(steps), 1))
        distance[:] = np.c_[steps == 0, steps > 0, nearness * (steps < 0), nearness * (steps > 0)]
    won, lost = ruling.outcome in ("allow", "mixed"), ruling.outcome == "dismiss"
    finds_fault = cues[:, COLUMN["error"]] * (1 - cues[:, COLUMN["no error"]])
    upholds = np.maximum(cues[:, COLUMN["no error"]], cues[:, COLUMN["rejects"]])
    outcome = np.tile([won, lost, ruling.outcome == "mixed"], (count, 1))
    return np.column_stack([stated, distance, outcome, (won - lost) * (finds_fault - upholds)])


def _cues_in_context(cues: Array) -> Array:
    """Whether a cue is the first of its kind, and the cues of the sentences before and after."""
    firsts, nearby = (cues[:, [COLUMN[name] for name in names]] for names in (_FIRSTS, _NEARBY))
    padded = np.pad(nearby, ((len(_MEMORY), 1), (0, 0)))
    before = sliding_window_view(padded[:-2], len(_MEMORY), axis=0) @ _MEMORY[::-1]
    after = padded[len(_MEMORY) + 1 :]
    frames = cues[:, [COLUMN["asks"], COLUMN["must decide"], COLUMN["whether"]]].max(axis=1)
    question_put = np.full(len(cues), np.log1p(frames.sum()))
    return np.column_stack(
        [firsts / np.maximum(firsts.cumsum(axis=0), 1), before, after, question_put]
    )


def _cohesion(document: Document, topics: Array) -> Array:
    """Each sentence's cosine with its neighbours, and with the opinion, its opening and close."""
    lead = np.flatnonzero(find_court(document).lead & (lengths(document) >= 10))
    weights = np.zeros((len(topics), 3), np.float32)
    for column, rows in enumerate([lead, lead[:10], lead[-10:]]):
        weights[rows, column] = 1
    adjacent = (topics[1:] * topics[:-1]).sum(axis=1)
    return np.column_stack(
        [np.append([0], adjacent), np.append(adjacent, [0]), standard_cosines(topics, weights)]
    )


def standard_cosines(topics: Array, weights: Array) -> Array:
    """Each sentence's mean cosine with the others under each column of weights, standardised."""
    topics = topics.astype(float)  # in single precision, the sums would depend on the machine
    sums = topics @ (topics.T @ weights) - weights * topics.any(axis=1, keepdims=True)
    return np.asarray((sums - sums.mean(axis=0)) / (sums.std(axis=0) + 1e-6))
