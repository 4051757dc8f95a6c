"""The extractor and the ranker that ship with the package, and their recipes."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from reprolib.summaries.extractor import Extractor
from reprolib.summaries.extracts import Extract, reference_extract
from reprolib.summaries.triple import ranker
from reprolib.text import Document

PATH = Path(__file__).with_name("extractor.npz")


@cache
def default_extractor() -> Extractor:
    """An extractor for English and French, fitted on :func:`training_cases`."""
    return Extractor.load(PATH)


def training_cases(*, sample: bool = False) -> list[Document]:
    """All of in-ext, bva and cassation, and a third of UK-Abs's training side, for balance."""
    from reprolib import corpora

    british = corpora.uk_abs(sample=sample, split="train")[::3]
    others = (corpora.in_ext, corpora.bva, corpora.cassation)
    return [*british, *(case for load in others for case in load(sample=sample))]


def _in_common_terms(extract: Extract) -> Extract:
    """Without a corpus's own labels and headings, which would only tell the corpora apart."""
    filed = [
        label if kept else "" for label, kept in zip(extract.labels, extract.chosen, strict=True)
    ]
    return replace(extract, document=extract.document.with_labels(None), filed_under=tuple(filed))


def remake(out: Path, *, sample: bool = False) -> None:
    """Fit both models again, and write the extractor to ``out``.

    Args:
        out: Unless this is the shipped extractor, the ranker goes beside it as ``*.ranker.npz``.
        sample: Whether to try the recipes on fictional cases.
    """
    is_shipped = out.resolve() == PATH.resolve()
    remake_ranker(ranker.PATH if is_shipped else out.with_suffix(".ranker.npz"), sample=sample)
    extracts = [_in_common_terms(reference_extract(case)) for case in training_cases(sample=sample)]
    Extractor(max_terms=30_000, anchors=1200).fit(extracts).save(out)


def remake_ranker(out: Path, *, sample: bool = False) -> None:
    """Fit the ranker on every labelled decision, or on the ``sample``, and write it to ``out``."""
    from reprolib import corpora
    from reprolib.summaries.triple.training import examples_of, fit_ranker

    cases = [*corpora.many_courts(sample=sample), *corpora.scc_triples(sample=sample)]
    fit_ranker([example for case in cases for example in examples_of(case)]).save(out)
