"""How a judgment speaks of the courts below it.

A bag of words cannot tell "the Court of Appeal was wrong" from "counsel was wrong". These counts
can. None of them looks at an order.
"""

import re
from collections.abc import Iterator, Sequence
from math import sqrt

from reprolib.text.voices import ARGUES, DECIDED

_COURT_BELOW = (
    r"(?:Court of Appeal|[Cc]ourts? below|lower courts|Inner House|(?:Extra|First|Second) Division"
    r"|Appeal Court|Divisional Court|LJJ?|MR|LCJ|Lord President|Master of the Rolls)"
)
_FIRST_COURT = (
    r"(?:[Tt]he (?:trial )?judge|J(?<=[a-z] J)|[Tt]ribunal|Lord Ordinary|sheriff|FTT|EAT|ET|UT)"
)
_UNABLE = r"(?:not|cannot|unable to|difficult to|hard to|impossible to)(?: \w+){0,2}"
_RIGHT = r"(?:right(?= to| in| on| that| about|[.,])|rightly|correct(?:ly)?|entitled to|no error)"
_WRONG = (
    r"(?:wrong(?:ly)?|erred|errors?|erroneous(?:ly)?|mistaken(?:ly)?|incorrect(?:ly)?|flawed"
    r"|mis(?:directed|understood|construed|applied|interpreted|placed|conceived)|too far"
    rf"|{_UNABLE} (?:right|correct|stand|entitled|supported|sustained|justified)"
    r"|(?:should|ought)(?: not)?(?: to)? have|overlooked|lost sight)"
)
_AGREES = (
    r"(?:agree(?:ment|ing)? with|[Ll]ike|in common with|endorse|adopt|reasons given by|same \w+ as)"
)
_DIFFERS = (
    rf"(?:disagree\w*|differ(?:ing)? from|part company|[Uu]nlike|[Cc]ontrary to|{_UNABLE} "
    r"(?:agree|accept|share|support|follow|persuaded)|(?:problem|difficulty|error|flaw) (?:with"
    r"|in|of)"
    r"|respect (?:to|for)|prefer)"
)
_THOUGHT = (
    r"(?:thought|considered|took the view|regarded|treated|assumed|relied|appears?|seems?"
    r"|proceeded|reasoned|attached|sought)"
)
# A sentence about another case, or one that reports or supposes a view, holds no verdict.
_NOT_A_VERDICT = re.compile(
    rf" v |\[\d{{4}}\]|\b(?:{ARGUES}\b|{DECIDED} that the|whether|[Ii]f |ground)"
)
# Up to eight words of the same clause.
_GAP = r"(?: (?!that\b|which\b|but\b|not\b)[^\s;]+){0,8}?"
_CLOSING_SHARE = 0.3


def _verdicts_on(court: str) -> dict[str, re.Pattern[str]]:
    """What can be said of a court. The first that fits counts, as "not right" holds "right"."""
    return {
        "wrong": re.compile(rf"{court}s?,?{_GAP} {_WRONG}\b|\b{_DIFFERS}\b{_GAP} {court}s?\b"),
        "right": re.compile(rf"{court}s?,?{_GAP} {_RIGHT}|\b{_AGREES}\b{_GAP} {court}s?\b"),
        "followed": re.compile(rf"\b[Aa]s (?:\w+ )?{court}"),
        "reported": re.compile(rf"{court}s? {_THOUGHT}"),
    }


_COURTS = {"court below": _COURT_BELOW, "first court": _FIRST_COURT}
_MENTIONS = {court: re.compile(rf"{names}s?\b") for court, names in _COURTS.items()}
_VERDICTS = {court: _verdicts_on(names) for court, names in _COURTS.items()}
_CUES = [f"{court} {cue}" for court in _COURTS for cue in ("mentioned", *_VERDICTS[court])]


def stance_features(opinions: Sequence[Sequence[str]]) -> dict[str, float]:
    """The root of the share of sentences with each cue, anywhere and late in an opinion.

    >>> features = stance_features([["In my view the Court of Appeal was wrong."]])
    >>> features["court below wrong"], features["court below right"]
    (1.0, 0.0)
    """
    counts = {name: 0 for cue in _CUES for name in (cue, f"{cue}, late")}
    for opinion in opinions:
        for position, sentence in enumerate(opinion):
            for cue in _cues(sentence):
                counts[cue] += 1
                if position >= (1 - _CLOSING_SHARE) * len(opinion):
                    counts[f"{cue}, late"] += 1
    sentences = max(1, sum(map(len, opinions)))
    return {name: sqrt(count / sentences) for name, count in counts.items()}


def _cues(sentence: str) -> Iterator[str]:
    """Each court that the sentence mentions, and the writer's verdict on it if there is one."""
    for court, mention in _MENTIONS.items():
        if not mention.search(sentence):
            continue
        yield f"{court} mentioned"
        if _NOT_A_VERDICT.search(sentence):
            continue
        for verdict, pattern in _VERDICTS[court].items():
            if pattern.search(sentence):
                yield f"{court} {verdict}"
                break
