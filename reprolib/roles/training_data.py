"""Corpora that are labelled in many ways, as one training set for the shipped model."""

import re
from collections import Counter
from collections.abc import Iterable
from random import Random

from reprolib import corpora
from reprolib.roles.cues import CUE_OF
from reprolib.roles.projection import project_labels, summary_and_text
from reprolib.text import Document, label_spans, words
from reprolib.text.labels import ROLES
from reprolib.text.repetition import repeated
from reprolib.text.rulings import announced_ruling, states_ruling
from reprolib.text.voices import OWN_VIEW, REPORTS_ARGUMENT

UNKNOWN = "unknown"
# These stay apart in training, since knowing facts from argument helps to place the rest.
DETAIL = {
    "PREAMBLE": "front matter",
    "NONE": "front matter",
    "FAC": "facts",
    "RLC": "court below",
    "ARG_PETITIONER": "argument",
    "ARG_RESPONDENT": "argument",
    "ANALYSIS": "analysis",
    "STA": "authority",
    "PRE_RELIED": "authority",
    "PRE_NOT_RELIED": "authority",
}
_ANNOCASELAW = {
    "Facts": "facts",
    "Procedural History": "court below",
    "Relevant Precedents": "authority",
    "Application of Law to Facts": "reason",
    "Outcome": "conclusion",
}
MERGE = dict.fromkeys(DETAIL.values(), "other")

_WHOLE_UK_CASES = 200  # the others are abridged, so that this corpus does not drown the rest
_ABRIDGED_SENTENCES = (8, 70)
_PARAPHRASE = 0.45  # press summaries reword, so less of a sentence is found than in an extract
_STATES_ISSUE = re.compile(
    r"\b(?:issues?|questions?)\b.{0,90}\b(?:is|are)\b:? (?:\w+ )?"
    r"(?:whether|what|how|when|as follows)"
    r"|\b(?:this|these|the) (?:appeals?|cases?) (?:\w+ly )?"
    r"(?:concerns?|raises?|(?:is|are) (?:about|concerned with)|turns? on)\b"
    r"|\b(?:issues?|questions?) (?:in|on|raised by) (?:this|these|the) (?:appeal|case)"
    r"|\b(?:issues?|questions?) (?:before|for) (?:us|th\w+ (?:supreme )?court)\b"
    r"|\b(?:we|I|this court) (?:\w+ )?(?:must|(?:have|has|need|asked|required|called upon) to)"
    r" (?:\w+ )?(?:decide|determine|consider|resolve|address) whether\b"
    r"|\b(?:requires?|asks?) (?:us|th\w+ court) to (?:decide|determine|consider) whether\b"
    r"|\b(?:presents?|raises?) the (?:\w+ )?(?:issue|question) (?:of )?whether\b"
    r"|\bat issue\b.{0,30}\bis whether\b"
    r"|\bf(?:ai|on)t grief\b|\bquestions? (?:en litige|de savoir si)\b",
    re.IGNORECASE,
)
_INFERS = re.compile(r"\bIt follows\b|\bFor th[eo]se reasons\b|\b[Ee]n statuant ainsi|\bdéduit\b")


def training_corpora(*, sample: bool = False) -> dict[str, list[Document]]:
    """The shipped model's training documents. None of :func:`held_out_cases` is here."""
    uk = [_from_press_summary(case) for case in corpora.uk_abs(sample=sample, split="train")]
    Random(0).shuffle(uk)
    rosetta = [_from_parts(case) for case in corpora.lex_rosetta(sample=sample)]
    french = [_from_sommaire(case) for case in corpora.cassation(sample=sample)]
    courts = [*corpora.many_courts(sample=sample), *corpora.scc_triples(sample=sample)]
    return {
        "many-courts and scc": [_from_triples(c) for c in courts if c.meta["split"] == "train"],
        "annocaselaw": [_from_marks(case) for case in corpora.annocaselaw(sample=sample)[::3]],
        "cassation": [*french[::2], *map(_abridged, french[1::2])],
        "build": _build("train", sample),
        "in-ext": [_from_extracts(case) for case in corpora.in_ext(sample=sample)],
        "bva": [summary_and_text(case)[1] for case in corpora.bva(sample=sample)],
        "uk-abs": [*uk[:_WHOLE_UK_CASES], *map(_abridged, uk[_WHOLE_UK_CASES:])],
        "lex-rosetta (US)": [case for case in rosetta if case.language == "en"],
        "lex-rosetta (France)": [case for case in rosetta if case.language == "fr"],
    }


def held_out_cases(*, sample: bool = False) -> dict[str, list[Document]]:
    """Two corpora's own test cases and ten unseen courts, labelled like the training ones."""
    uk = [_from_press_summary(case) for case in corpora.uk_abs(sample=sample, split="test")]
    courts = corpora.many_courts(sample=sample)
    unseen = [_from_triples(case) for case in courts if case.meta["split"] == "test"]
    return {
        "unseen courts, English": [case for case in unseen if case.language == "en"],
        "unseen courts, French": [case for case in unseen if case.language == "fr"],
        "build dev": _build("dev", sample),
        "uk-abs test": uk,
    }


def common_words(cases: Iterable[Document]) -> set[str]:
    """The words that three of the ``cases`` print in lower case, which few names are."""
    cased = (case.text for case in cases if not case.text.islower())
    using = Counter(word for text in cased for word in set(re.findall(r"\w+", text)))
    return {word for word, count in using.items() if count >= 3 and word.islower()}


def _from_triples(case: Document) -> Document:
    """The sentences that could stand in a triple. Nobody labelled a dissent's or a headnote's."""
    listed = label_spans(case.sentences, (s for s in case.annotations if s.label in ROLES))
    outside = label_spans(case.sentences, (s for s in case.annotations if s.label == "outside"))
    pairs = zip(listed, outside, strict=True)
    return case.with_labels(role or (UNKNOWN if apart else "other") for role, apart in pairs)


def _from_marks(case: Document) -> Document:
    """AnnoCaseLaw marks only some of each kind, and no issue, so a rule finds those."""
    return case.with_labels(
        "issue" if _STATES_ISSUE.search(text) else _ANNOCASELAW.get(str(label), UNKNOWN)
        for text, label in zip(case.texts, case.labels, strict=True)
    )


def _from_sommaire(case: Document) -> Document:
    """Weak labels: a reason is repeated in the court's summary, and rules find the rest."""
    labels = []
    for text, is_kept in zip(case.texts, repeated(case.texts, [case.meta["summary"]]), strict=True):
        if _STATES_ISSUE.search(text):
            labels.append("issue")
        elif states_ruling(text):
            labels.append("conclusion")
        else:
            labels.append("reason" if is_kept else UNKNOWN if _INFERS.search(text) else "other")
    return case.with_labels(labels)


def _build(split: str, sample: bool) -> list[Document]:
    names = DETAIL | corpora.ROLES["build"]
    return [
        case.with_labels([names[str(label)] for label in case.labels])
        for case in corpora.build(sample=sample)
        if case.meta["split"] == split
    ]


def _from_extracts(case: Document) -> Document:
    """Projected roles, and every sentence that the corpus itself calls a ruling."""
    projected = summary_and_text(case)[1].labels
    pairs = zip(case.labels, projected, strict=True)
    return case.with_labels(["conclusion" if own == "RPC" else str(role) for own, role in pairs])


def _from_press_summary(case: Document) -> Document:
    """Weak labels: reasons are projected from the summary, and rules find issues and rulings."""
    summary = Document.from_lines(case.meta["summary"])
    ruling = announced_ruling(summary).evidence
    roles = []
    for sentence in summary.sentences:
        if _STATES_ISSUE.search(sentence.text):
            roles.append("issue")
        else:  # a press summary gives its reasons after the ruling
            roles.append("reason" if ruling and sentence.start > ruling.start else "other")
    projected = project_labels(summary.with_labels(roles), case, threshold=_PARAPHRASE)
    labels: list[str] = []
    for text, label in zip(case.texts, map(str, projected.labels), strict=True):
        if states_ruling(text):
            label = "conclusion"
        elif _STATES_ISSUE.search(text):
            label = "issue"
        elif REPORTS_ARGUMENT.search(text) and "we" not in _cues(text):
            label = "argument"
        elif label == "other" and _may_have_role(text, labels[-2:]):
            label = UNKNOWN
        labels.append(label)
    return case.with_labels(labels)


def _may_have_role(text: str, before: list[str]) -> bool:
    """Whether a sentence that the summary and the rules passed over is too likely to teach "other".

    A ruling runs on into orders, an issue into a list of questions, and a summary repeats only a
    few of the judge's holdings.
    """
    cues = _cues(text)
    return bool(
        ("conclusion" in before and cues & {"disposed", "dispose", "costs"})
        or ("issue" in before and ("whether" in cues or "?" in text))
        or OWN_VIEW.search(text)
        or _INFERS.search(text)
    )


def _cues(text: str) -> set[str | None]:
    return set(map(CUE_OF.get, words(text)))


def _from_parts(case: Document) -> Document:
    """Outcomes are conclusions, and rules find issues. Only a French analysis is all reasons."""
    document = Document.from_text(case.text, id=case.id, language=case.language, meta=case.meta)
    roles = {
        "Outcome": "conclusion",
        "Analysis": "reason" if case.language == "fr" else UNKNOWN,
        "Introductory Summary": UNKNOWN,
    }
    labels = [UNKNOWN] * len(document.sentences)
    for part in corpora.LEX_ROSETTA_TYPES:
        spans = (s for s in case.annotations if (s.annotator, s.label) == ("A1", part))
        for index, covered in enumerate(label_spans(document.sentences, spans)):
            labels[index] = roles.get(part, "other") if covered else labels[index]
    for index, text in enumerate(document.texts):
        if labels[index] != "conclusion" and _STATES_ISSUE.search(text):
            labels[index] = "issue"
    return document.with_labels(labels)


def _abridged(case: Document) -> Document:
    """A short decision cut from a long one, since the corpora have few short ones."""
    random = Random(case.id)
    share = random.randint(*_ABRIDGED_SENTENCES) / len(case.sentences)
    chances = {"issue": 0.6, "conclusion": 0.8, "reason": 2 * share, "argument": 3 * share}

    def chance(text: str, label: str | None) -> float:
        # Rulings that are only reported or asked for stay too, or their words would always signal.
        lookalike = label in ("other", "argument") and {"matter", "disposed"} <= _cues(text)
        return 0.5 if lookalike else chances.get(label or "", share)

    texts, labels = case.texts, case.labels
    kept = [i for i, text in enumerate(texts) if random.random() < chance(text, labels[i])]
    return Document.from_sentences(
        [texts[i] for i in kept], labels=[str(labels[i]) for i in kept], id=case.id, meta=case.meta
    )
