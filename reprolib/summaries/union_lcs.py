"""The union of longest common subsequences (LCS), which ROUGE-Lsum counts.

The textbook method fills a table for each pair of sentences: a row for each reference word, a
column for each summary word, and in each cell the length of the LCS so far. It then walks back
from the last cell to find the words. Here a whole column is one integer (Hyyrö, 2004)::

    reference     the appeal is allowed      against the summary "appeal allowed"
    last column    0     1    1    2         the length grows by 0 or 1 from row to row,
    flat           1     0    1    0         so a bit a row says it all

The reference's sentences lie end to end in that integer, each between two spare bits that stop a
carry. So one sum works on the tables of all of them at once.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

_GAP = -1  # stands between sentences; words are numbered from 0
_REVERSED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def union_lcs(reference: list[list[int]], summary: list[list[int]]) -> list[int]:
    """The reference's words that lie on an LCS of their sentence with some summary sentence.

    >>> union_lcs([[1, 2, 3, 4, 5]], [[1, 2, 6, 7, 8], [1, 3, 8, 9, 5]])  # Lin's example
    [1, 2, 3, 5]
    """
    rows = _Rows(reference)
    union = 0
    for sentence in summary:
        union |= rows.walk_back(sentence, list(rows.fill_columns(sentence)))
    digits = f"{union:0{rows.bytes * 8}b}"  # the highest bit first, which is the first row
    return [word for word, digit in zip(rows.words, digits, strict=False) if digit == "1"]


class _Rows:
    """The reference as the rows of a table. A set of rows is an integer, with a bit for each."""

    def __init__(self, reference: list[list[int]]) -> None:
        self.words = [_GAP, *chain.from_iterable([*sentence, _GAP] for sentence in reference)]
        self.bytes = len(self.words) // 8 + 1
        self.rows_of: defaultdict[int, int] = defaultdict(int)
        for row, word in enumerate(self.words):
            self.rows_of[word] |= 1 << row
        every_row = (1 << len(self.words)) - 1
        self.word_rows = every_row ^ self.rows_of[_GAP]
        self.reversed_rows_of = {word: self.reverse(rows) for word, rows in self.rows_of.items()}
        self.reversed_every_row = self.reverse(every_row)
        self.reversed_last_words = self.reverse(self.rows_of[_GAP] >> 1)

    def reverse(self, rows: int) -> int:
        """The same rows, with the first as the highest bit and not the lowest."""
        return int.from_bytes(rows.to_bytes(self.bytes, "little").translate(_REVERSED_BYTES), "big")

    def fill_columns(self, sentence: list[int]) -> Iterator[int]:
        """For each word of a summary sentence, the rows at which its column is flat."""
        flat = self.word_rows
        for word in sentence:
            # In each run of flat rows, the length now grows at the first match, and no longer at
            # the row after the run. The sum carries a bit from the one to the other, and the
            # difference restores the unmatched rows that the carry cleared on its way.
            matches = flat & self.rows_of[word]
            flat = ((flat + matches) | (flat - matches)) & self.word_rows
            yield flat

    def walk_back(self, sentence: list[int], columns: list[int]) -> int:
        """The rows on each table's LCS, reversed. Ties fall as in ``rouge-score``.

        Each table has a cursor, which starts at its last row. In each column, from the last, it
        climbs until the word matches or the length grows. A match is on the LCS.
        """
        on_lcs, cursors = 0, self.reversed_last_words
        for word, flat in zip(reversed(sentence), reversed(columns), strict=True):
            matches = self.reversed_rows_of.get(word, 0)
            stops = matches | (self.reversed_every_row ^ self.reverse(flat))
            # Subtracting a cursor borrows from the nearest stop at or above its bit, and clears
            # it. A borrow only runs to higher bits, which is why the rows are reversed here.
            cursors = stops & ~(stops - cursors)
            matched = cursors & matches
            on_lcs |= matched
            cursors += matched  # a bit added to itself moves up one: these leave their row
        return on_lcs
