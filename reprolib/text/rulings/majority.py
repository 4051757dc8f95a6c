"""Which opinions are on the winning side, and which of them gives the court's reasons."""

from typing import NamedTuple

from reprolib.text.document import Document
from reprolib.text.opinions import only_concurs, with_opinions
from reprolib.text.reasons import front_order, reasons_ranges
from reprolib.text.rulings.court import Ruling, is_stated, majority_ruling, opinion_rulings
from reprolib.text.rulings.forms import OPPOSITE


class Majority(NamedTuple):
    """The court's ``ruling``, and the sentences of the winning ``opinions`` and the ``lead``."""

    ruling: Ruling
    opinions: list[range]
    lead: range


def find_majority(document: Document) -> Majority:
    r"""Who speaks for the court in a document.

    >>> text = "I would allow the appeal.\n\nLORD ASH: (dissenting)\n\nI would dismiss the appeal."
    >>> find_majority(Document.from_text(text)).lead
    range(0, 1)
    """
    document = with_opinions(document)
    rulings = opinion_rulings(document)
    ruling = majority_ruling(document, rulings)
    opposed = OPPOSITE.get(ruling.outcome)
    winners: dict[Ruling, range] = {}
    for own in rulings:
        if not own.opinion or own.opinion.dissenting or own.outcome == opposed:
            continue
        if not (winners and only_concurs(document, own.opinion)):
            winners[own] = reasons_ranges(document)[own.opinion]
    if not winners:
        return Majority(ruling, [], range(0))
    # The leading opinion comes first, unless it is only a few words of agreement.
    longest = max(map(len, winners.values()))
    reasoned = [own for own, part in winners.items() if len(part) >= longest / 3]
    agreeing = (own for own in reasoned if own.outcome in (ruling.outcome, "unknown"))
    lead = next(agreeing, reasoned[0])
    if lead.outcome == ruling.outcome and is_stated(lead):
        ruling = lead
    parts = [front_order(document), *winners.values()]
    return Majority(ruling, [part for part in parts if part], winners[lead])
