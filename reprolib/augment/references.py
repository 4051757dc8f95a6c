"""Find citations, statute references, numbers and sums, by the kinds of word that make them up.

Each word becomes one letter, so "section 72(1) of the Evidence Act" reads ``RNNjjCK``, and the
patterns run over a string a sixth as long as the text.
"""

import re

import numpy as np

from reprolib.arrays import Array
from reprolib.augment.characters import CAPITAL, DIGIT, SPACE, STOP
from reprolib.text.tokens import Tokens, stop_words

# x any other word    C any other word with a capital    N a word with a digit at either end
# W a number in words    w one only before a unit    U a unit    m a word between the two
# f a function word    . the end of a sentence or clause
# Capitals make L of l, K of k or r, Y of W and Z of U, since those may also be part of a name.
_WORDS = {
    "f": " ".join(sorted(stop_words("en") - {"all"})),  # "All ER" is a law report
    "l": """a b d e f g h i j k m n q t u w x y z ii iii iv vi vii viii ix xi xii xiii xiv xv""",
    "j": "of and the to or for de du des la et pour",
    "V": "v vs versus re c",
    "k": """act acts code ordinance constitution charter convention statute treaty directive
        protocol loi""",
    "r": "rules regulations",
    "R": """s ss sec section sections subsection subsections art arts article articles rule r rr o
        order reg regs regulation para paras paragraph paragraphs cl clause clauses sch schedule
        part pt cap chapter ch title no nos p pp page pages annex appendix l
        alinéa décret usc cfr""",
    "W": """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
        hundred thousand million millions billion lakh lakhs crore crores half mille
        zero nil dozen hundreds thousands billions trillion cent cents twice thrice halves quarter
        quarters first second third thirds fourth fifth fifths sixth seventh eighth ninth tenth
        tenths eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth
        nineteenth twentieth thirtieth fortieth fiftieth hundredth
        zéro deux trois quatre cinq sept huit neuf dix onze douze treize quatorze quinze vingt
        vingts trente quarante cinquante soixante septante huitante nonante milliard milliards demi
        demie moitié quart quarts premier première deuxième troisième quatrième cinquième sixième
        septième huitième neuvième dixième huitaine dizaine douzaine quinzaine""",
    "w": "an un une",
    "m": "business working calendar clear consecutive full further more additional square cubic",
    "U": """seconds minute minutes hour hours day days night nights week weeks fortnight fortnights
        month months year years decade decades century centuries annum times mm cm km kg mg ml
        metre metres meter meters kilometre kilometres kilometer kilometers centimetre centimetres
        inch inches foot feet yard yards mile miles mph acre acres hectare hectares gram grams
        gramme grammes kilo kilos kilogram kilograms kilogramme kilogrammes milligram milligrams
        ounce ounces ton tons tonne tonnes litre litres liter liters gallon gallons degrees
        secondes heure heures jour jours journée journées semaine semaines mois trimestre
        trimestres ans année années fois ouvrables ouvrés mètre mètres kilomètre kilomètres
        carrés centime centimes""",
    "M": """dollar dollars pound pounds pence sterling euro euros rupee rupees franc
        francs per percent usd sgd gbp eur cad aud inr rs rm rev ed supp""",
}
_KINDS = {word: ord(kind) for kind, words in _WORDS.items() for word in words.split()}
_FRENCH_KINDS = {"an": ord("U"), "seize": ord("W"), "tiers": ord("W")}  # English words too
OTHER = ord("x")

_NAME = r"[CKLRYZ](?:j{0,2}[CKLRYZ]){0,9}"
_UNIT = r"(?:[mC]{0,2}[UZ])"
_NUMBERS = rf"N(?:[CKLRYZlMV]{{1,4}}N|j[NM]|[NlLMWYV]|{_UNIT})*"
_REFERENCE = re.compile(
    rf"""(?=[CKLRMNVWYZlw])(?:
        (?:{_NAME})?V{_NAME}                          # Alder Ltd v Birch, Re Alder
      | (?:[CKLYZ]j{{0,2}}){{0,9}}K(?:j[CYZ]{{1,4}})?(?:{_NUMBERS})?  # Sale of Goods Act 1979
      | [RML]{{0,3}}{_NUMBERS}                        # s. 72(1), [2013] 2 SLR 40, 30 working days
      | RL                                            # Schedule A
      | (?:[WY]|[lLw]m?U)(?:j?[lw]?(?:[WYM]|{_UNIT})|N|jw)*  # ten per cent, a year and a day
    )""".encode(),
    re.VERBOSE,
)


def word_kinds(language: str) -> dict[str, int]:
    """The letter of each listed word."""
    return _KINDS | _FRENCH_KINDS if language == "fr" else _KINDS


def _is_one_of(letters: str) -> Array:
    """A look-up by letter: whether it is one of these."""
    return np.isin(np.arange(128), list(letters.encode()))


def _translation(letters: str, into: str) -> Array:
    """A look-up by letter: what it becomes."""
    return np.frombuffer(bytes.maketrans(letters.encode(), into.encode()), dtype=np.uint8)


_IN_LOWER_CASE = _translation("fkr", "xxR")
_WITH_CAPITAL = _translation("xlkrfWUm", "CLKKxYZC")
_ABBREVIATION, _ABBREVIATION_IF_SHORT = _is_one_of("RlLV"), _is_one_of("CM")
_ANCHOR = _is_one_of("NKVRMWYU")


def kinds_in_context(tokens: Tokens, characters: Array, listed: Array) -> Array:
    """Each word's letter, from its ``listed`` one and from how it is written."""
    first, last = characters[tokens.starts], characters[tokens.ends - 1]
    kinds = np.where(first & CAPITAL, _WITH_CAPITAL.take(listed), _IN_LOWER_CASE.take(listed))
    kinds[((first | last) & DIGIT) > 0] = ord("N")
    return kinds


def find_references(tokens: Tokens, kinds: Array, gaps: Array) -> Array:
    """The first word of each reference, and the word after its last."""
    short = tokens.ends - tokens.starts < 5
    shortened = _ABBREVIATION.take(kinds) | (_ABBREVIATION_IF_SHORT.take(kinds) & short)
    closes = (gaps[1:] & (STOP | SPACE) == STOP | SPACE) & ~shortened
    # Only the few words that could be in a reference are spelt out, with a stop between groups.
    chosen = np.flatnonzero(_near_anchor(kinds))
    apart = closes[chosen]
    apart[:-1] |= chosen[1:] != chosen[:-1] + 1
    places = np.arange(len(chosen)) + np.cumsum(apart) - apart
    letters = np.full(len(chosen) + apart.sum(), ord("."), dtype=np.uint8)
    letters[places] = kinds[chosen]
    edges = [edge for found in _REFERENCE.finditer(letters.tobytes()) for edge in found.span()]
    found = np.searchsorted(places, edges)
    return np.column_stack([chosen[found[::2]], chosen[found[1::2] - 1] + 1])


def could_join(kinds: Array) -> Array:
    """Whether each word and the next could be parts of one reference. It errs towards yes."""
    near = _near_anchor(kinds)
    joins: Array = near[:-1] & near[1:]
    return joins


def _near_anchor(kinds: Array) -> Array:
    """The words in a run of lettered words that holds one of the kinds that every pattern needs."""
    plain = kinds == OTHER
    run = np.cumsum(plain)
    anchored = np.zeros(len(kinds) + 1, dtype=bool)
    anchored[run[_ANCHOR.take(kinds)]] = True
    near: Array = anchored[run] & ~plain
    return near
