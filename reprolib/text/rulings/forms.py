"""Set forms of words: French orders, the European courts', and the last line of an opinion.

The patterns are for the text that ``wording.SIMPLIFICATIONS`` leaves. Text from a PDF can lose the
space after a word in bold, so that space is optional. A French or English form is tried only on a
text that has one of its capturing groups, so these are plain words, and each branch needs one.
"""

import re
from typing import Literal

from reprolib.lazy import late_pattern
from reprolib.text.clues import Clues

Outcome = Literal["allow", "dismiss", "mixed", "unknown"]
OPPOSITE: dict[Outcome, Outcome] = {"allow": "dismiss", "dismiss": "allow"}
# A step is leave to appeal or more time. Relief is what is awarded with no word of who wins.
Subject = Literal[
    "appeal", "decision", "application", "step", "relief", "cross-appeal", "ground", "verdict"
]


# What is ruled on, how, and the pattern. Most decisions need few, so each is compiled on first use.
Form = tuple[Subject, Outcome, str]

_THE = r"(?:l'|l[ae]s? |leurs? |s[oa]n? |ce |cette |ledit )(?:présente? )?"
_APPEAL = rf"{_THE}(?:pourvoi|appel|recours)s?\b"
_CLAIM = rf"{_THE}(?:requête|demande|action|réclamation|contestation|plainte|protestation)s?\b"
# Not "rejette les demandes", which a French court says of costs.
_SUIT = r"(?:la requête|l'action|la réclamation|la demande (?:introductive|de contrôle|de pourvoi))"
_DECISION = r"\b(?:jugement|ordonnance|décision|arrêt|arrêté|décret|délibération|sentence)s?\b"
_DEGREE = r"(?:(?:très )?partiellement |en partie |donc )?"
_IS = rf" (?:est|sont|sera|seront|(?:doit|doivent|devrait) (?:donc )?être) {_DEGREE}"
_ITEM = r"(?:^\W*|[:;,] ?|\bcour |\btribunal |\bque |\d\W{1,3}|\bet )"
_WOULD = r"(?:d'avis|y a lieu|je propose|il convient) d(?:e |')"
_WON = "(accueilli|accordé|admis)"
_LOST = "(?:(rejeté)|(?:déclarée?s? )?(irrecevable))"
_HEADLINE = r"^\W*(?:pourvoi|appel|recours|demande|requête)s?(?: incidents?)? "
_FIRST_ARTICLE = r"^\W*(article 1er) ?:"
_UP_TO = r"(?:(?! qui | qu'| a été )[^;]){0,250}?"

_ALONE = r"(?:^\W*|^(?:held|disposition)\W+)"
_WHOLE = (
    r"(?: in part)?(?=\W*$|(?:,|;| and) (?:\w+ ){0,3}(?:re[mv]|aff|vac|dis|ren)| with | as mod)"
)
_JUDGMENT_FOR = (
    r"(?:^(?:[^,]{0,40}, |accordingly |\W*\w\W+)?(?:(?:there (?:will|shall|must)(?: \w+)? be"
    r"|(?:i|we)(?: \w+)? (?:g[ia]ve|grant|enter|award)(?:ed)?)(?: \w+)? (?:summary)?(judg)e?ment"
    r"|(?:(?:summary|default )?(judg)e?ment|(decision))s? (?:is|will be|shall be)(?: \w+)?"
    r" (?:entered|given|granted))|(?:shall|is directed to) enter (?:\w+ )?(judgment)"
    r"|order and (decision) will be entered) (?:for|to|in favou?r of) (?:the )?"
)
_ONE_OF_SEVERAL = "(?:first|second|third|other|remaining)"
_ANY = r"(?:\w+ )?"  # such as "hereby"
_ARE = f"(?:is|are) {_ANY}"
_ORDERED = f"{_ARE}(?:ordered|directed)"
_RULE = r"\brule(?: nisi)?"
_SOUGHT = r"the (?:orders?|relief|declar\w+) (sought)"
_REMITTED = rf"\b(?:matter|case|cause) (?:is|will be) {_ANY}(remanded|remitted)"
_WRIT_ISSUES = rf"\b(writ) of \w+ is {_ANY}(?:issued|granted)"
_LATER = r"\b[^;]{0,300}"
_INVALID = "(?:invalid|unlawful|uncon)"
_WE = r"\b(?:i|we|th(?:e|is) court)(?: (?:will|would|\w+ly|therefore|thus|hereby))*"

_MAY_BE_FRENCH = late_pattern(r"[éèà]|\b(?:l'|les?\b|la\b|est\b)|casse|annule|pourvoi|appel\b")
_FRENCH: tuple[Form, ...] = (
    ("appeal", "allow", rf"(?:\b(accueille)(?:rais)?|{_WOULD}(accueillir)) ?{_DEGREE}{_APPEAL}"),
    ("appeal", "dismiss", rf"(?:(rejette)(?:rais)?|{_WOULD}(rejeter)),? ?{_APPEAL}"),
    ("appeal", "allow", rf"{_ITEM}{_APPEAL}{_UP_TO}{_IS}{_WON}|{_HEADLINE}{_WON}"),
    ("appeal", "dismiss", rf"{_ITEM}{_APPEAL}{_UP_TO}{_IS}{_LOST}|{_HEADLINE}{_LOST}"),
    ("appeal", "dismiss", rf"{_ITEM}{_APPEAL}{_UP_TO} (?:n'est|ne sont) (pas admis)"),
    ("appeal", "allow", r"casse ?et ?(annule)|(?:^|: ?)(casse|annule)(?=,| l'arrêt| le jugement)"),
    ("appeal", "allow", rf"^\W*article \w+ ?: [^;]{{0,60}}?{_DECISION}.{{0,600}}?{_IS}(annulé)"),
    ("decision", "allow", rf"{_ITEM}(infirme|réforme|met à néant)\b(?=[^;]{{0,60}}?{_DECISION})"),
    ("decision", "dismiss", rf"{_ITEM}(confirme)\b(?=[^;]{{0,60}}?{_DECISION})"),
    ("application", "allow", rf"{_ITEM}{_CLAIM}{_UP_TO}{_IS}{_WON}|^(accueille) {_DEGREE}{_SUIT}"),
    ("application", "dismiss", rf"{_ITEM}{_CLAIM}{_UP_TO}{_IS}{_LOST}|^(rejette) {_SUIT}"),
    ("relief", "allow", rf"{_FIRST_ARTICLE} .*est (?:condamnée? à|déchargé|suspendu|sursis à l')"),
    ("verdict", "unknown", r"déclare [^;]{1,60} (coupable)"),
)
_ENGLISH: tuple[Form, ...] = (
    ("decision", "allow", rf"{_ALONE}(reversed|vacated){_WHOLE}"),
    ("decision", "dismiss", rf"{_ALONE}(affirmed){_WHOLE}"),
    ("application", "allow", rf"{_JUDGMENT_FOR}(?:plaintiff|claimant|petitioner|applicant)"),
    ("application", "dismiss", rf"{_JUDGMENT_FOR}(?:defendant|respondent)"),
    ("application", "allow", rf"^\W*(allowed)\W*$|{_RULE} is {_ANY}(made abs|confirmed)"),
    ("application", "dismiss", rf"^\W*(dismissed)\W*$|{_RULE} (?:is )?{_ANY}(discharged)"),
    ("application", "dismiss", r"(order of dismissal)\b[^;]{0,60} will be entered"),
    ("application", "allow", rf"{_WE} (?:makes?|grants?) {_SOUGHT}"),
    ("application", "dismiss", rf"{_WE} (decline)s? to (?:make|grant) the (?:order|relief|declar)"),
    ("appeal", "allow", rf"\b(?:order|declaration) of {_ANY}(invalidity){_LATER} is confirmed"),
    ("ground", "dismiss", rf"\b{_ONE_OF_SEVERAL} grounds? (?:is|are) (dismissed)"),
    ("relief", "allow", rf"{_WE} (remand)s?\b|{_REMITTED}"),
    ("relief", "allow", rf"{_WE} issues? (?:a|the) (writ)|{_WRIT_ISSUES}"),
    ("relief", "allow", rf"\b(?:is|are) (?:hereby )?(declared){_LATER}\b{_INVALID}"),
    ("relief", "allow", rf"\b(?:be|is|are) (?:released|enlarged) on {_ANY}(bail)\b"),
    ("relief", "allow", rf"^\W*(?:\w\W+)?the {_ANY}defendants? {_ARE}(liable)"),
    ("relief", "dismiss", rf"{_WE} (sustain)s? [^;]{{0,50}}?(?:determination|deficiency|penalty)"),
    ("relief", "allow", rf"\b(?:defendant|respondent)s? {_ORDERED} (to pay)\b(?![^;]*costs)"),
    ("relief", "allow", rf"\b(?:claimant|plaintiff)s? {_ARE}(awarded)\b(?![^;]*costs)"),
    ("relief", "allow", rf"{_WE} (award)s? (?:the )?(?:claimant|plaintiff)\b(?![^;]*costs)"),
    ("relief", "allow", rf"\b(judgment is) {_ANY}(?:granted|entered) against the {_ANY}defend"),
    ("verdict", "unknown", rf"{_WE} finds? [^;]{{1,60}} (guilty)\b"),
)

_SAYS = r"\b(?:dit|déclare|disons|déclarons|dire|déclarer|juge|est|sont)\b"
_NOT = r"(?:non|mal|pas)[ -]"
_FOUNDED = (
    rf"{_SAYS}(?:(?!fondé)[^;]){{0,160}}?(?<!non[ -])(?<!mal[ -])(?<!pas )\bfondée?s?\b(?! sur)"
)
_UNFOUNDED = rf"{_SAYS}[^;]{{0,160}}?(?:{_NOT}fondé|(?:sans|de) fondement|irrecevable|non admis)"
_VIOLATION = r"(?:violation|breach)\b"
_VERB_FIRST = r"(?:^\W*|[:;,] |\d\W{1,3}|hereby )"
_DISMISSES = f"{_VERB_FIRST}dismisses the (?:remainder of the )?"

# These count only in the order itself. Elsewhere they recount, or settle one point among many.
_IN_ORDER: tuple[Form, ...] = (
    ("application", "allow", _FOUNDED),
    ("application", "dismiss", _UNFOUNDED),
    ("application", "allow", rf"(?:accueille|accorde|admet) ?{_DEGREE}(?:{_CLAIM}|{_APPEAL})"),
    ("application", "dismiss", r"rejette ?(?:la |l')(?:demande|action|requête|contestation)\b"),
    ("application", "dismiss", r"déboute [^;]{0,80} de (?:l'ensemble de|toutes) (?:ses|leurs) "),
    ("application", "dismiss", r"(?:n'y a pas|n'y avoir) lieu (?:de|à) (?:renvoyer|renvoi|transm)"),
    ("appeal", "dismiss", r"\b(?:le|les) ?rejette\b|déchéance du pourvoi"),
    ("appeal", "dismiss", r"déboute [^;]{0,80} de (?:son|leur) appel\b(?! incident)"),
    ("appeal", "allow", rf"{_ITEM}fait {_DEGREE}droit à l'appel\b(?! incident)"),
    ("relief", "dismiss", rf"{_FIRST_ARTICLE} les conclusions {_UP_TO}{_IS}rejeté"),
    ("decision", "allow", rf"{_DECISION}{_UP_TO}{_IS}(?:annulé|réformé|infirmé)"),
    ("decision", "allow", rf"{_ITEM}(?:casse|annule) {_DEGREE}[^;]{{0,10}}{_DECISION}"),
    ("decision", "dismiss", rf"{_DECISION}{_UP_TO}{_IS}confirmé"),
    (
        "appeal",
        "allow",
        rf"there (?:ha[sd]|have|would) be(?:en)? (?:a )?{_VIOLATION}|disclos\w+ a br",
    ),
    ("appeal", "allow", r"qu'il y (?:a eu|aurait) violation"),
    (
        "appeal",
        "dismiss",
        rf"there (?:has|would) be(?:en)? no {_VIOLATION}|pas (?:eu )?(?:de )?violation",
    ),
    ("appeal", "dismiss", r"\bdeclares\b[^;]{0,700}? inadmissible"),
    ("appeal", "allow", rf"{_VERB_FIRST}sets aside the (?:judgment|order)"),
    ("appeal", "dismiss", rf"{_DISMISSES}appeals?\b"),
    ("application", "allow", rf"{_VERB_FIRST}annuls\b|has failed to fulfil"),
    ("application", "dismiss", rf"{_DISMISSES}(?:action|appl)"),
)
_ANYWHERE = (*_FRENCH, *_ENGLISH)
_CLUE = re.compile(r"\(([\w |]+)\)")
_CLUES = Clues(*("|".join(_CLUE.findall(pattern)) for *_, pattern in _ANYWHERE))
# The order of a court that only answers a question.
ANSWERS = late_pattern(r"(?i)hereby rules\b|dit pour droit\s*:|rend l['’]avis suivant")

# Of what "le déclare fondé" speaks: the last of these before the verb's end.
NOUN = late_pattern(r"\b(?:(?P<appeal>appel|pourvoi)|recours|demande|action|requête)s?\b(?! de ca)")
CROSS = late_pattern(r"\bincidents?\b|reconventionnel|counterc")
COSTS = late_pattern(
    r"article 700|761-1|indemnité de procédure|aide juridi|assistance judiciaire|effet suspensif"
    r"|intervention|mémoire|exception|satisfaction"
)
PARTLY = late_pattern(
    r"\b(?:partiellement|en (?:grande |majeure )?partie|pour partie|in part|mais (?:seulement"
    r"|uniquement)|en (?:ses|sa) seules?|sauf (?:en|sur|à|pour)\b|retranchement|sous (?:la )?"
    r"(?:seule )?(?:réserve|émendation)|dans la (?:seule )?mesure (?:ci|préci|suiv|indiq|défin))"
)
# Annulled "en tant que" may be all that was asked. It is not, if the rest is then refused.
SO_FAR = late_pattern(r"\ben tant qu|: (?:l'|les )articles? ")
REST_REFUSED = late_pattern(r"(?i)\bsurplus\b(?:(?!761-1).){0,200}\brejeté")
RECITED = late_pattern(
    r"\b(?:si|qui|qu'il|qu'elle|demande(?= (?:que|à|au) )|soutient|a été|attaqué|if)\b[^:;]{0,60}$"
    r"|«[^»]*$"
)


def possible(text: str, *, in_order: bool) -> list[Form]:
    """The forms that are worth trying on a simplified sentence."""
    found = _CLUES.found(text)
    tried = [_ANYWHERE[i] for i in found if i >= len(_FRENCH) or _MAY_BE_FRENCH.search(text)]
    return [*tried, *_IN_ORDER] if in_order else tried
