"""Find an extract's sentences in their source, by edit distance over words.

Editors alter, merge, split and reorder what they take (Yousfi-Monod et al., 2010), so each extract
sentence is explained piece by piece: the source sentence that accounts for most of it, then the one
that accounts for most of the rest.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, count, pairwise

from rapidfuzz.distance import LCSseq

from reprolib.text.tokens import words

_NUMBER = re.compile(r"(\d+)")
_CANDIDATES = 6
_COMMON = 200  # a pair of words in more sentences than this points nowhere
_LONGEST_NAME = 16  # words; sentences far apart may share a statute's name and nothing else
_USED = -1


def align(
    extract: Sequence[str], source: Sequence[str], *, threshold: float = 0.6
) -> list[tuple[int, ...]]:
    """The indices of the source sentences that each extract sentence was made from.

    Case and punctuation are ignored. Where the source repeats a sentence, the copy that keeps the
    extract in order is taken.

    Args:
        extract: The extract's sentences.
        source: The sentences of the text that it was made from.
        threshold: The share of its words that the source must account for, or a sentence gets ().

    >>> source = ["The notice was served late.", "It is void.", "Costs follow the event."]
    >>> align(["Costs follow.", "The notice was late and it is void.", "Who knows?"], source)
    [(2,), (0, 1), ()]
    """
    index = _Index(source)
    aligned, place = [], -1
    for sentence in extract:
        found = index.explain(index.encode(sentence), place, threshold)
        aligned.append(found)
        place = found[-1] if found else place
    return aligned


class _Index:
    """The source as numbered words, looked up by whole sentence and by pair of words."""

    def __init__(self, source: Sequence[str]) -> None:
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.sentences = [self.encode(text) for text in source]
        self.copies: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        self.pairs: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for position, sentence in enumerate(self.sentences):
            self.copies[sentence].append(position)
            for pair in pairwise(sentence):
                self.pairs[pair].append(position)

    def encode(self, text: str) -> tuple[int, ...]:
        # Lost punctuation glues numbers to words, as in "in 1954there was".
        return tuple(map(self.numbers.__getitem__, words(" ".join(_NUMBER.split(text)))))

    def explain(self, sentence: tuple[int, ...], place: int, threshold: float) -> tuple[int, ...]:
        if not sentence:
            return ()
        if sentence in self.copies:
            return (min(self.copies[sentence], key=lambda copy: _detour(copy, place)),)
        rest, pieces = list(sentence), list[int]()
        while best := self._best_piece(rest, pieces, place):
            position, shared = best
            pieces.append(position)
            for offset in shared:
                rest[offset] = _USED
        return tuple(sorted(pieces)) if rest.count(_USED) >= threshold * len(rest) else ()

    def _best_piece(
        self, rest: list[int], pieces: list[int], place: int
    ) -> tuple[int, list[int]] | None:
        """The source sentence that accounts for most of ``rest``, and the words that it does."""
        postings = (self.pairs.get(pair, ()) for pair in dict.fromkeys(pairwise(rest)))
        votes = Counter(chain.from_iterable(p[:_COMMON] for p in postings))
        beside = [n for piece in pieces for n in (piece - 1, piece + 1) if n in votes]
        options = []
        for position in dict.fromkeys([n for n, _ in votes.most_common(_CANDIDATES)] + beside):
            if position in pieces:
                continue
            candidate = self.sentences[position]
            runs = LCSseq.editops(rest, candidate).as_matching_blocks()[:-1]
            in_runs = sum(run.size for run in runs if run.size > 1)
            far = min(max(5, len(candidate) / 2), _LONGEST_NAME)
            least = min(3, len(candidate)) if position in beside else far
            if pieces and in_runs < least:
                continue
            # Lone words count only inside the stretch that the longer runs mark out.
            firm = [number for number, run in enumerate(runs) if run.size > 1]
            if firm and sum(run.size for run in runs) < 0.7 * min(len(rest), len(candidate)):
                runs = runs[firm[0] : firm[-1] + 1]
            shared = [offset for run in runs for offset in range(run.a, run.a + run.size)]
            # Words left over in the candidate are edits too, though deleting is the cheapest.
            fit = len(shared) + in_runs - 0.1 * (len(candidate) - len(shared))
            fit += 1 if position in beside else 0
            options.append((fit, -_detour(position, place), position, shared))
        return max(options)[2:] if options else None


def _detour(position: int, place: int) -> float:
    """How far a position is from the last one found; going back is worse than any step forward."""
    return position - place if position > place else 1e9 + place - position
