"""ROUGE, alignment and summarising, against rouge-score, difflib and sumy."""

import difflib
from collections.abc import Iterator

from rouge_score.rouge_scorer import RougeScorer
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

from benchmarks.timing import Result, compare
from reprolib import corpora
from reprolib.summaries import Extract, Lead, reference_extract, rouge, summarize
from reprolib.summaries.rouge_scores import VARIANTS
from reprolib.text import Document, split_sentences, stem, words
from reprolib.text.alignment import align


def run() -> Iterator[Result]:
    extracts = [reference_extract(case) for case in corpora.in_ext()[:10]]
    yield _rouge(extracts)
    yield _alignment(extracts[:3])
    yield _summarize()


def _rouge(extracts: list[Extract]) -> Result:
    pairs = [
        (e.sentences, [e.document.texts[n] for n in Lead().select(e.document, words=e.words)])
        for e in extracts
    ]
    scorer = RougeScorer(list(VARIANTS), use_stemmer=True)

    def ours() -> list[float]:
        stem.cache_clear()
        return [s.f1 for pair in pairs for s in rouge(*pair, stemmed=True).values()]

    def theirs() -> list[float]:
        scores = (scorer.score("\n".join(first), "\n".join(second)) for first, second in pairs)
        return [score.fmeasure for row in scores for score in row.values()]

    # They differ only on the few words that are not ASCII, which rouge-score cuts up.
    assert max(abs(a - b) for a, b in zip(ours(), theirs(), strict=True)) < 0.005
    size = f"{len(pairs)} summaries, four variants"
    return compare("rouge", peer="rouge-score", size=size, ours=ours, theirs=theirs)


def _alignment(extracts: list[Extract]) -> Result:
    cases = [(extract.sentences, extract.document.texts) for extract in extracts]

    def ours() -> list[list[str]]:
        return [
            [source[n] for n in found] for lines, source in cases for found in align(lines, source)
        ]

    def theirs() -> list[list[str]]:
        return [
            difflib.get_close_matches(line, source, 1) for lines, source in cases for line in lines
        ]

    same = [match[0] in found for found, match in zip(ours(), theirs(), strict=True) if match]
    assert sum(same) > 0.95 * len(same)
    size = f"{sum(len(lines) for lines, _ in cases)} sentences of {len(cases)} extracts"
    return compare("alignment", peer="difflib", size=size, ours=ours, theirs=theirs)


class _Splitter:
    """sumy's own tokenizer needs a download from NLTK, so it gets ours."""

    def to_sentences(self, text: str) -> list[str]:
        return [text[start:end] for start, end in split_sentences(text)]

    def to_words(self, text: str) -> list[str]:
        return words(text)


def _summarize() -> Result:
    cases = corpora.uk_abs(split="test")
    text = min((case.text for case in cases), key=lambda text: abs(len(text.split()) - 10_000))

    def theirs() -> object:
        summariser = LexRankSummarizer(Stemmer("english"))
        summariser.stop_words = get_stop_words("english")
        return summariser(PlaintextParser.from_string(text, _Splitter()).document, 15)

    return compare(
        "summarize",
        peer="sumy LexRank",
        size=f"a judgment of {len(text.split()):,} words",
        ours=lambda: summarize(Document.from_text(text), style="sections"),
        theirs=theirs,
    )
