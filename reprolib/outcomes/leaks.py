"""Take the outcome out of a judgment, one leak at a time (Strickson and De La Iglesia, §3.3)."""

import re
from collections.abc import Sequence

from reprolib.text.rulings import states_ruling

# The verbs of an order, in all their forms. The paper removed some, and kept "restore" and "remit".
OUTCOME_WORD = re.compile(
    r"\b(?=[adoqrsu])"  # their first letters, which halves the time of a search
    r"(?:allow(?:s|ed|ing)?|dismiss(?:es|ed|ing|al)?|restor(?:e|es|ed|ing|ation)"
    r"|remi(?:ts?|tted|tting|ttal|ssion)|quash(?:es|ed|ing)?|uph(?:olds?|eld|olding)"
    r"|affirm(?:s|ed|ing)?|revers(?:e|es|ed|ing)|recall(?:s|ed|ing)?|reinstat(?:e|es|ed|ing)"
    r"|overturn(?:s|ed|ing)?|set(?:s|ting)? aside)\b",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"\b(?:appeals?|orders?|interlocutors?|judgments?|decisions?|convictions?|would|should|must)\b",
    re.IGNORECASE,
)
# An order that uses none of those verbs, and the business that follows from one.
_RELIEF = re.compile(
    r"\b(?:I|[Ww]e)\b[^.;]{0,40}\b(?:would|should|propose)\b[^.;]{0,40}"
    r"\b(?:declar|make|grant|award|order|direct|invite|substitut|vary|discharg|lift|refus|set|send"
    r"|confirm|dispos|enter)"
    r"|\bappeals?\b[^.;]{0,40}\b(?:fails?|succeeds?|refused|rejected)\b"
    r"|\b(?:refuse|reject)\b[^.;]{0,30}\bappeals?\b"
    r"|\bform of (?:the )?order|\bwritten submissions|\bparties\b[^.;]{0,30}\binvited|\bDisposal\b"
)
# Who dissents, and for whom an opinion speaks, says which side its writer took.
_SIDE_WORD = re.compile(r"\b(?=[cd])(?:dissent|concur(?!rent))\w*", re.IGNORECASE)
_BYLINE = re.compile(r"\b(?:judgment|reasons)\b.{0,300}\bdelivered (?:orally )?by\W*\d*\W*$")


def without_outcome_words(sentences: Sequence[str]) -> list[str]:
    """The sentences with the verbs of an order, "dissenting" and "concurring" cut out.

    >>> without_outcome_words(["I would restore the order of the judge."])
    ['I would  the order of the judge.']
    """
    return [_SIDE_WORD.sub("", OUTCOME_WORD.sub("", sentence)) for sentence in sentences]


def gives_outcome_away(sentence: str) -> bool:
    """Whether a sentence states an order, or a piece of one, or may do so.

    This errs the other way from reading a ruling: losing a lower court's order costs little.

    >>> gives_outcome_away("I would make the declaration."), gives_outcome_away("It was late.")
    (True, False)
    """
    if OUTCOME_WORD.search(sentence) and _ORDER.search(sentence):
        return True
    return bool(_RELIEF.search(sentence) or _BYLINE.search(sentence)) or states_ruling(sentence)


def without_disposition(sentences: Sequence[str]) -> list[str]:
    """Drop each sentence that gives the outcome away, and the outcome words from the rest.

    >>> without_disposition(["The notice was late.", "The appeal fails."])
    ['The notice was late.']
    """
    return without_outcome_words([text for text in sentences if not gives_outcome_away(text)])
