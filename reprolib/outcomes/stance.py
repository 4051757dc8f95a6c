"""Who appeals, and how a judgment speaks of the court below and of each side's arguments.

A bag of words cannot tell "the Court of Appeal was wrong" from "counsel was wrong", nor that
Ms Elm speaks for the appellant. These counts can. None of them looks at an order.
"""

import re
from collections import Counter
from collections.abc import Sequence
from math import sqrt

BELOW = (
    r"(?:Court of Appeal|[Cc]ourts? below|lower courts|Inner House|(?:Extra|First|Second) Division"
    r"|Appeal Court|Divisional Court|LJJ?|MR|LCJ|Lord President|Master of the Rolls)"
)
TRIAL = r"(?:[Tt]he (?:trial )?judge|J(?<=[a-z] J)|[Tt]ribunal|Lord Ordinary|sheriff|FTT|EAT|ET|UT)"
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
ARGUES = re.compile(
    r"\b(?:submi[ts]|conten[dt]|argu|reli(?:es|ed|ance)|suggest|sought|urge|case (?:is|was))"
)
CITATION = re.compile(r" v |\[\d{4}\]")
_DENIES = re.compile(r"\b(?:no|nothing|[Nn]or)\b")
_REPORTED = re.compile(
    r"\b(?:submit|contend|argue|whether|[Ii]f |ground|says? that|(?:held|concluded|said"
    r"|found) that the)"
)
_REJECTS = re.compile(
    rf"\b(?:(?:I|[Ww]e)\b.{{0,30}}\b(?:reject|disagree|{_UNABLE} (?:accept|agree|persuaded"
    r"|convinced))"
    r"|misconceived|untenable|unsustainable|unconvincing|unpersuasive|no (?:merit|substance)|fallac"
    r"|must (?:fail|be rejected)|cannot be (?:accepted|right)|does not (?:assist|help))"
)
_ACCEPTS = re.compile(r"\b(?:I|[Ww]e) (?:would |therefore |also )*(?:accept|agree)\b|well founded")
_COUNSEL = r"(?:Mr|Mrs|Ms|Miss|Lord|Sir)(?: [A-Z][a-z]+){0,2} (?P<name>[A-Z][a-z]\w*)(?: [QK]C)?"
_FOR = r"(?:[Ff]or|[Oo]n behalf of) (?:the )?(?P<party>[A-Za-z]+(?: of State| [A-Z]\w+)?)"
_APPEARS = (
    re.compile(rf"{_COUNSEL},? \(?(?:(?:who|appear\w+|counsel|leading|acting) ){{0,3}}{_FOR}"),
    re.compile(rf"{_FOR}, {_COUNSEL}"),
)
_APPEALS = re.compile(
    r"(?P<party>[A-Za-z]+(?: of State)?) (?:now appeals?|(?:has |have )?appeal(?:s"
    r"|ed)? to (?:this|the Supreme) [Cc]ourt"
    r"|(?:was|were) (?:given|granted) (?:permission|leave) to appeal to (?:this"
    r"|the Supreme) [Cc]ourt)"
    r"|(?:This is an|[Tt]h(?:is|e present)) appeal,? (?:is )?(?:brought )?by (?:the |Mrs? "
    r"|Ms )?(?P<by>\w+(?: of State)?)"
)
_STATE = re.compile(
    r"Secretary|HMRC|Revenue|Commissioner|Crown|Advocate|[Cc]ouncil|[Aa]uthority|Minist|[Pp]rosecut"
    r"|Attorney|Government|Constable"
)
_CLOSING_SHARE = 0.3


def _judged(court: str) -> dict[str, re.Pattern[str]]:
    gap = r"(?: (?!that\b|which\b|but\b|not\b)[^\s;]+){0,8}?"
    return {
        "wrong": re.compile(rf"{court}s?,?{gap} {_WRONG}\b|\b{_DIFFERS}\b{gap} {court}s?\b"),
        "right": re.compile(rf"{court}s?,?{gap} {_RIGHT}|\b{_AGREES}\b{gap} {court}s?\b"),
        "followed": re.compile(rf"\b[Aa]s (?:\w+ )?{court}"),
        "reported": re.compile(rf"{court}s? {_THOUGHT}"),
    }


_COURTS = {
    "court below": (re.compile(rf"{BELOW}s?\b"), _judged(BELOW)),
    "first court": (re.compile(rf"{TRIAL}s?\b"), _judged(TRIAL)),
}
_CUES = [
    "argument",
    "denial",
    *(f"{court} {cue}" for court, (_, cues) in _COURTS.items() for cue in ("mentioned", *cues)),
    *(
        f"{side} {cue}"
        for side in ("appellant", "respondent")
        for cue in ("argues", "rejected", "accepted")
    ),
]


def stance_features(opinions: Sequence[Sequence[str]]) -> dict[str, float]:
    """The root of the share of sentences with each cue, anywhere and late in an opinion.

    >>> features = stance_features([["In my view the Court of Appeal was wrong."]])
    >>> features["court below wrong"], features["court below right"]
    (1.0, 0.0)
    """
    everything = [sentence for opinion in opinions for sentence in opinion]
    appellant = _appellant(everything)
    sides = _sides(everything, appellant)
    counts = Counter({name: 0 for cue in _CUES for name in (cue, f"{cue}, late")})
    for opinion in opinions:
        for position, cues in enumerate(_cues(opinion, sides)):
            counts.update(cues)
            if position >= (1 - _CLOSING_SHARE) * len(opinion):
                counts.update(f"{cue}, late" for cue in cues)
    features = {name: sqrt(count / max(1, len(everything))) for name, count in counts.items()}
    features["the state appeals"] = float(bool(_STATE.search(appellant)))
    return features


def _appellant(sentences: Sequence[str]) -> str:
    """The party that the judgment says is appealing, or nothing."""
    for sentence in sentences:
        if "appeal" in sentence and (found := _APPEALS.search(sentence)):
            party = found["party"] or found["by"]
            if party.lower() not in ("he", "she", "they", "it", "who", "which", "and", "an", "on"):
                return party
    return ""


def _sides(sentences: Sequence[str], appellant: str) -> dict[str, re.Pattern[str]]:
    """A pattern for each side, which matches its counsel's names too."""
    names = {"appellant": ["[Aa]ppellant"], "respondent": ["[Rr]espondent"]}
    if appellant:
        names["appellant"].append(re.escape(appellant))
    for sentence in sentences:
        if "QC" in sentence or "KC" in sentence or "behalf of" in sentence:
            for found in filter(None, (pattern.search(sentence) for pattern in _APPEARS)):
                party = found["party"]
                if "ppellant" in party or (appellant and appellant in party):
                    names["appellant"].append(found["name"])
                elif "espondent" in party or appellant:
                    names["respondent"].append(found["name"])
    return {side: re.compile(rf"\b(?:{'|'.join(named)})s?\b") for side, named in names.items()}


def _cues(sentences: Sequence[str], sides: dict[str, re.Pattern[str]]) -> list[list[str]]:
    cues: list[list[str]] = []
    speaking, since = "", 0
    for sentence in sentences:
        found = ["denial"] if _DENIES.search(sentence) else []
        for court, (mention, verdicts) in _COURTS.items():
            if mention.search(sentence):
                found.append(f"{court} mentioned")
                if not (_REPORTED.search(sentence) or CITATION.search(sentence)):
                    said = (name for name, pattern in verdicts.items() if pattern.search(sentence))
                    found += [f"{court} {name}" for name in said][:1]
        since += 1
        if ARGUES.search(sentence):
            found.append("argument")
            named = [side for side, pattern in sides.items() if pattern.search(sentence)]
            if len(named) == 1:
                speaking, since = named[0], 0
                found.append(f"{speaking} argues")
        if speaking and since <= 5:  # "I cannot accept this" answers whoever spoke last
            if _REJECTS.search(sentence):
                found.append(f"{speaking} rejected")
            elif _ACCEPTS.search(sentence):
                found.append(f"{speaking} accepted")
        cues.append(found)
    return cues
