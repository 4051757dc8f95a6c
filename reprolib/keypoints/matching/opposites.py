"""Tell a claim from its opposite, which an encoder puts next to it. The lists are model-written."""

import re
from functools import lru_cache
from typing import NamedTuple

from reprolib.text import stem, stop_words, words

# Each scale has the words of one end, and then those of the other.
_SCALES = """quick fast rapid swift speedy prompt speed | slow sluggish delay
    cheap inexpensive affordable | expensive costly dear pricey unaffordable cost
    good better best benefit beneficial help improve | bad worse worst harm harmful hurt
    safe secure | unsafe insecure dangerous risky
    easy simple convenient | hard difficult complicated complex inconvenient
    fair just equitable | unfair unjust biased
    strong strengthen | weak weaken undermine
    short shorten | long lengthen prolong
    effective efficient useful | ineffective inefficient useless
    necessary essential important needed | unnecessary needless unimportant
    legal lawful constitutional | illegal unlawful unconstitutional
    moral ethical | immoral unethical
    reliable accurate | unreliable inaccurate
    healthy | unhealthy
    clean | dirty
    accessible include | inaccessible exclude
    possible able | impossible unable
    protect respect uphold | violate infringe endanger threaten
    encourage promote | discourage deter"""
_NEGATIONS = """not no never nobody none nothing neither cannot hardly without fail less fewer
    reduce decrease lower lessen cut save prevent avoid eliminate remove spare"""
_INCREASES = "more increase raise high great add waste cause"
_MOST_OTHER_WORDS = 2
_CLAUSE_END = re.compile(
    r"[.,;:!?()]|\b(?:and|but|because|since|as|so|if|when|while|although|unless|which|who|that)\b"
)
_COMPARED = re.compile(r"\b(?:than|unlike|instead of|compared)\b.*")
_NO_NEGATION = re.compile(
    r"\b(?:not (?:only|just(?= \w))|no doubt|sav\w+(?= (?:\w+ )?li[fv]es?\b))\b"
)
_PRONOUN = re.compile(r"\s*(?:they|it|this|these)\b")


def _stems(listed: str) -> set[str]:
    """With the comparatives, which a stemmer leaves alone."""
    bases = {word: re.sub("y$", "i", word).removesuffix("e") for word in listed.split()}
    return {stem(form) for word, base in bases.items() for form in (word, f"{base}er")}


@lru_cache(maxsize=1)
def _lexicon() -> tuple[dict[str, tuple[int, int]], set[str], set[str]]:
    ends = {
        word: (scale, end)
        for scale, line in enumerate(_SCALES.splitlines())
        for end, listed in enumerate(line.split("|"))
        for word in _stems(listed)
    }
    return ends, set(map(stem, _NEGATIONS.split())), _stems(_INCREASES)


class _Claim(NamedTuple):
    about: tuple[str, ...]  # the stems of its other words
    ends: dict[int, int]  # for each scale that it uses, which end
    negations: int
    increases: bool
    has_pronoun: bool


@lru_cache(maxsize=8192)
def _claims(text: str) -> list[_Claim]:
    ends, negations, increases = _lexicon()
    text = _NO_NEGATION.sub(" ", re.sub(r"n['’]t\b", " not", text.lower()))
    claims = []
    for clause in _CLAUSE_END.split(text):
        stems = {word: stem(word) for word in words(_COMPARED.sub("", clause))}
        about = [
            own
            for word, own in stems.items()
            if not (word in stop_words() or own in ends or own in negations or own in increases)
        ]
        used = dict(ends[own] for own in stems.values() if own in ends)
        negated = sum(own in negations for own in stems.values())
        more = not increases.isdisjoint(stems.values())
        if about or used:
            claims.append(_Claim(tuple(about), used, negated, more, bool(_PRONOUN.match(clause))))
    return claims


def contradicts(argument: str, key_point: str) -> bool:
    """Whether an argument says the key point in its own words, but negated or with an antonym.

    >>> contradicts("Online hearings are much slower.", "Online hearings are quicker")
    True
    >>> contradicts("Online hearings are less slow.", "Online hearings are quicker")
    False
    """
    flips = [
        (own.negations + point.negations + sum(own.ends[s] + e for s, e in point.ends.items())) % 2
        for point in _claims(key_point)[:1]
        for own in _claims(argument)
        if _restates(own, point)
    ]
    return bool(flips) and all(flips)


def _restates(own: _Claim, point: _Claim) -> bool:
    # A pronoun may stand for the subject, which is taken to be the first two words.
    needed = point.about[2:] if own.has_pronoun else point.about
    missing = set(needed) - set(own.about)
    others = len(set(own.about) - set(point.about)) + len(own.ends.keys() - point.ends.keys())
    if point.negations and not (own.negations or own.increases or point.ends) and others:
        return False  # any other word may be the negation: "curbs" for "reduces"
    same_scales = point.ends.keys() <= own.ends.keys()
    same_words = len(missing) <= len(needed) // 4 and others <= min(
        _MOST_OTHER_WORDS, len(needed) + 1
    )
    return same_scales and same_words and bool(needed or point.ends)
