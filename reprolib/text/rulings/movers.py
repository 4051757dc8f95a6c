"""Whose motion is it? A defendant who has the claim thrown out wins, so the claimant loses."""

import re

from reprolib.lazy import late_pattern

_CLAIMANT = r"plaintiff|claimant|petitioner|applicant|appellant"
_DEFENDANT = r"defendant|respondent|appellee|commissioner|government|secretary|irs\b"
_SIDE = late_pattern(rf"(?i:\b(?:(?P<claimant>{_CLAIMANT})|{_DEFENDANT}))")
# These end the claim, whoever is said to bring them.
_DEFENCE = late_pattern(r"\b(?:defence(?:motion|plea)|exception)")
_EITHER_SIDE = late_pattern(r"summaryjudgment|on the (?:pleadings|record)|to (?:compel arb|affirm)")
_UNDESCRIBED = late_pattern(r" ?(?:the|this|that|his|her|its|their|.*'s?)? ?motions?(?: with .*)?")
_FIRST_MOTION = late_pattern(
    r"(?i)\b(?:motions?|move[sd])\s+(?:(?P<defence>to\s+dismiss)"
    r"|(?P<either>for\s+(?:partial\s+)?summary)|to\s|for\s)"
)
_REQUEST = late_pattern(r"motion|application|summaryjudgment|exception")
# After the noun, "to dismiss the plaintiff's claim" names the other side.
_BY = late_pattern(rf"(?i)\b(?:by|of|for|to) (?:the )?(?:\w+ )??{_SIDE.pattern}s?\b(?!')")
_OWNER = late_pattern(r"(\w{3,})'")
_OPENING = 6000  # characters, in which a decision says who is who


def is_dispositive(request: str) -> bool:
    """Whether a request's simplified words name a motion that would end the case."""
    return bool(_DEFENCE.search(request) or _EITHER_SIDE.search(request))


def is_against_claim(request: str, decision: str) -> bool | None:
    """Whether a request is a defendant's bid to end the case, or None if nothing says whose it is.

    Args:
        request: Its simplified words.
        decision: The decision's whole text.

    >>> is_against_claim("quill's motion for summaryjudgment", "Ms Ash sued Defendant Quill Ltd.")
    True
    """
    side = _side(request, decision[:_OPENING])
    if _DEFENCE.search(request):
        return side != "claimant"
    if _EITHER_SIDE.search(request):
        return None if side is None else side == "defendant"
    # "The motion" is the one with which the decision opens.
    first = _FIRST_MOTION.search(decision, 0, _OPENING)
    if not (first and first.lastgroup and _UNDESCRIBED.fullmatch(request)):
        return False
    return None if side is None else side == "defendant"


def opens_with_defence(decision: str) -> bool:
    """Whether the first motion that a decision mentions is a defendant's bid to end the case."""
    first = _FIRST_MOTION.search(decision, 0, _OPENING)
    if not (first and first.lastgroup):
        return False
    before = list(_SIDE.finditer(decision, max(0, first.start() - 120), first.start()))
    return bool(first["defence"] or (before and not before[-1]["claimant"]))


def _side(request: str, opening: str) -> str | None:
    """The mover's side, by title, or else by the title that stands next to the name."""
    owner = _REQUEST.split(request, maxsplit=1)[0]
    title = _SIDE.search(owner) or _BY.search(request)
    if not title and (name := _OWNER.search(owner)):
        title = re.search(
            rf"(?i){_SIDE.pattern}s?,?(?:\s+[\w.&,]+){{0,3}}?\s+{name[1]}\b", opening
        ) or re.search(rf"(?i)\b{name[1]}\b(?-i:[^a-z]{{0,80}}?)(?:the )?{_SIDE.pattern}", opening)
    return None if title is None else "claimant" if title["claimant"] else "defendant"
