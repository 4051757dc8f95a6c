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
# f a function word    . the end of a sentence or clause    capitals make L of l, and K of k or r
_WORDS = {
    "f": " ".join(sorted(stop_words("en") - {"all"})),  # "All ER" is a law report
    "l": """a b d e f g h i j k m n q t u w x y z ii iii iv vi vii viii ix xi xii xiii xiv xv""",
    "j": "of and the to or for de du des la et",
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
        hundred thousand million millions billion lakh lakhs crore crores half mille""",
    "M": """dollar dollars cent cents pound pounds pence sterling euro euros rupee rupees franc
        francs per percent usd sgd gbp eur cad aud inr rs rm rev ed supp""",
}
WORD_KINDS = {word: ord(kind) for kind, words in _WORDS.items() for word in words.split()}
OTHER = ord("x")

_NAME = r"[CKLR](?:j{0,2}[CKLR]){0,9}"
_NUMBERS = r"N(?:[CKLRlMV]{1,4}N|jN|[NlLMWV])*"
_REFERENCE = re.compile(
    rf"""(?=[CKLRMNVW])(?:
        (?:{_NAME})?V{_NAME}                          # Alder Ltd v Birch, Re Alder
      | (?:[CKL]j{{0,2}}){{0,9}}K(?:jC{{1,4}})?(?:{_NUMBERS})?  # Sale of Goods Act, Rules of Court
      | [RML]{{0,3}}{_NUMBERS}                        # s. 72(1), [2013] 2 SLR 40, S$1.5 million
      | RL                                            # Schedule A
      | W(?:j?W){{0,9}}M{{1,2}}                       # five thousand dollars, ten per cent
    )""".encode(),
    re.VERBOSE,
)


def _is_one_of(letters: str) -> Array:
    """A look-up by letter: whether it is one of these."""
    return np.isin(np.arange(128), list(letters.encode()))


def _translation(letters: str, into: str) -> Array:
    """A look-up by letter: what it becomes."""
    return np.frombuffer(bytes.maketrans(letters.encode(), into.encode()), dtype=np.uint8)


_IN_LOWER_CASE = _translation("fkr", "xxR")
_WITH_CAPITAL = _translation("xlkrf", "CLKKx")
_ABBREVIATION, _ABBREVIATION_IF_SHORT = _is_one_of("RlLV"), _is_one_of("CM")
_ANCHOR = _is_one_of("NKVRM")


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
