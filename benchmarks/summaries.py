"""ROUGE, alignment and summarising, against rouge-score, difflib and sumy."""

import difflib
from collections.abc import Sequence
from functools import partial

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.peers.sumy_lexrank import lexrank
from benchmarks.timing import Calls
from reprolib import corpora, summaries
from reprolib.summaries.rouge_scores import VARIANTS
from reprolib.text import Document
from reprolib.text.alignment import align

Pairs = list[tuple[Sequence[str], Sequence[str]]]
TOY: Pairs = [(["Herons wade slowly."], ["Herons wade.", "Otters swim."])]


def rouge() -> Calls:
    pairs: Pairs = []
    for extract in map(summaries.reference_extract, corpora.in_ext()[:10]):
        lead = summaries.Lead().select(extract.document, words=extract.words)
        pairs.append((extract.sentences, [extract.document.texts[n] for n in lead]))
    scorer = RougeScorer(list(VARIANTS), use_stemmer=True)

    def ours(pairs: Pairs) -> list[float]:
        return [s.f1 for pair in pairs for s in summaries.rouge(*pair, stemmed=True).values()]

    def theirs(pairs: Pairs) -> list[float]:
        scores = (scorer.score("\n".join(first), "\n".join(second)) for first, second in pairs)
        return [score.fmeasure for row in scores for score in row.values()]

    # They differ only on the few words that are not ASCII, which rouge-score cuts up.
    check = partial(np.testing.assert_allclose, atol=0.005)
    size = f"{len(pairs)} summaries, four variants"
    return Calls("rouge-score", size, ours, theirs, pairs, TOY, check)


def alignment() -> Calls:
    extracts = map(summaries.reference_extract, corpora.in_ext()[:3])
    cases: Pairs = [(extract.sentences, extract.document.texts) for extract in extracts]

    def ours(cases: Pairs) -> list[list[str]]:
        return [
            [source[n] for n in found] for lines, source in cases for found in align(lines, source)
        ]

    def theirs(cases: Pairs) -> list[list[str]]:
        return [
            difflib.get_close_matches(line, source, 1) for lines, source in cases for line in lines
        ]

    def check(ours: list[list[str]], theirs: list[list[str]]) -> None:
        same = [match[0] in found for found, match in zip(ours, theirs, strict=True) if match]
        assert sum(same) > 0.95 * len(same)

    size = f"{sum(len(lines) for lines, _ in cases)} sentences of {len(cases)} extracts"
    return Calls("difflib", size, ours, theirs, cases, TOY, check)


def summarize() -> Calls:
    texts = [case.text for case in corpora.uk_abs(split="test")]
    text = min(texts, key=lambda text: abs(len(text.split()) - 10_000))
    return Calls(
        peer="sumy LexRank",
        size=f"a judgment of {len(text.split()):,} words",
        ours=lambda text: summaries.summarize(Document.from_text(text), style="sections"),
        theirs=partial(lexrank, sentences=15),
        data=text,
        toy=corpora.uk_abs(sample=True)[0].text,
    )


ROWS = [rouge, alignment, summarize]
