"""Where the court's own words begin and end: after the cover and headnote, before the annexes."""

from reprolib.lazy import late_pattern
from reprolib.text.clues import Clues
from reprolib.text.document import Document, Opinion
from reprolib.text.memo import once_per_document
from reprolib.text.opinions import VOTES, sentence_range
from reprolib.text.voices import WRITER_SPEAKS

_ORDER_HEADING = r"ORDERS?|THE COURT (?:ORDERS|DECLARES) THAT|JUDGMENT OF THE COURT"
_OPENS_FRONT_ORDER = late_pattern(rf"\W*(?:{_ORDER_HEADING})\W*")
_OPENS_REASONS = late_pattern(
    r"(?m)^\W*(?:(?:MEMORANDUM |M E M O R A N D U M +)?O ?P ?I ?N ?I ?O ?N|J ?U ?D ?G ?M ?E ?N ?T"
    rf"|REASONS(?: FOR (?:JUDGMENT|DECISION))?|{_ORDER_HEADING}"
    r"|Judgment / Order of the Supreme Court)[^\w\n]*$"
    r"|a\s+rendu\s+(?:le\s+présent\s+arrêt|l['’]arrêt\s+suivant)|gives the following\b"
    r"|(?:Delivers the following judgment|Rend l['’]arrêt que voici)"
)
_LONGEST_COVER = 4000  # past this, only a headnote comes before the reasons
_HEADNOTE = late_pattern(r"(?i)\b(?:headnotes?|syllabus|catchwords)\b")
_MAY_OPEN_ORDER = Clues("motifs|these reasons|the commission|those grounds|e:|e :")
_OPENS_ORDER = late_pattern(
    r"(?i:\bpar\W{0,3}ces\W{0,3}motifs\b|\bpour\s+ces\s+motifs\s*,\s*l[ea] (?:cour|trib))"
    r"|\bFOR THESE REASONS,? THE (?:COURT|COMMISSION)|\bNow therefore the Commission"
    r"|\bFor these reasons,\s+the Court,?\s+(?:unanimously|by a majority),"
    r"|\bOn those grounds,(?:$|\s+(?i:the \w*\s?court))"
    r"|\bD ?[EÉ] ?C ?I ?D ?E ?:|\bO ?R ?D ?O ?N ?N ?E ?:"
)
# What may follow such an order.
_AFTER_ORDER = late_pattern(
    r"(?i)\W*(?:moyens?\W+(?:annexes?|produits? (?:au pourvoi|par))\b|conclusions du parquet"
    r"|sommaire ?:|ainsi (?:fait|jugé|prononcé)|la lecture du présent arrêt"
    r"|done in (?:english|french)|fait en (?:français|anglais))"
)
_CERTIFIES = late_pattern(r"I certify that th\w+ (?:and the )?(?:\w+ )?preceding")
_ANNEX = late_pattern(r"\W*(?:APPENDIX|ANNEX(?:E|URE)?|FOOTNOTES)\b")
_SO_ORDERED = late_pattern(r"(?i)(?:it is )?so ordered\.?|let judgment be entered accordingly\.")


@once_per_document
def reasons_ranges(document: Document) -> dict[Opinion, range]:
    r"""Each opinion's sentences, without a cover or headnote before them or an annex after them.

    >>> text = "Ash v Elm\n\nOPINION\n\nWe affirm.\n\nBay, J., concurs."
    >>> list(reasons_ranges(Document.from_text(text, opinions=[Opinion(None, 0, 99)])).values())
    [range(1, 3)]
    """
    return {opinion: _reasons(document, opinion) for opinion in document.opinions}


def _reasons(document: Document, opinion: Opinion) -> range:
    part = sentence_range(document, opinion)
    start = part.start
    if opinion.start == 0 and opinion.judge is None:
        reach = opinion.end // 2
        if not _HEADNOTE.search(document.text, 0, _LONGEST_COVER):
            speaks = WRITER_SPEAKS.search(document.text, 0, _LONGEST_COVER)
            reach = min(reach, speaks.start() if speaks else _LONGEST_COVER)
        if opening := _OPENS_REASONS.search(document.text, 0, reach):
            start = next((i for i in part if document.sentences[i].end > opening.start()), start)
    return range(start, _signed_end(document, range(start, part.stop)))


def front_order(document: Document) -> range:
    """The sentences of an order that is printed before the first of a document's opinions."""
    front = sentence_range(document, Opinion(None, 0, document.opinions[0].start))
    headings = (i for i in front if _OPENS_FRONT_ORDER.fullmatch(document.sentences[i].text))
    return range(next(headings, front.stop), front.stop)


def annex_start(document: Document) -> int:
    """The sentence at which whatever is printed after the last opinion begins."""
    start = sentence_range(document, document.opinions[-1]).start if document.opinions else 0
    return _order_end(document, range(start, len(document.sentences)))


def opens_order(sentence: str) -> bool:
    """Whether a sentence has "PAR CES MOTIFS" or its like."""
    return bool(_MAY_OPEN_ORDER.found(sentence) and _OPENS_ORDER.search(sentence))


def _order_end(document: Document, part: range) -> int:
    sentences = document.sentences
    ends = [i for i in part if _AFTER_ORDER.match(sentences[i].text)]
    before = range(part.start, max(ends, default=0))
    order = next((i for i in before if opens_order(sentences[i].text)), part.stop)
    return next((i for i in ends if i > order), part.stop)


def _signed_end(document: Document, part: range) -> int:
    end = _order_end(document, part)
    # Earlier on, these belong to the cover or to a quoted order.
    for position in range(part.start + len(part) // 4 + 1, end):
        text, _, _, paragraph, _ = document.sentences[position]
        if _CERTIFIES.match(text) or ("concur" in text.lower() and VOTES.match(text)):
            return position
        if position - part.start > len(part) / 2:
            if _SO_ORDERED.fullmatch(text):
                return position + 1
            if document.paragraphs[paragraph].heading and _ANNEX.match(text):
                return position
    return end
