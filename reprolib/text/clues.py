"""A cheap first look at a text, which spares most sentences the patterns that cannot match."""

from ahocorasick import Automaton


class Clues:
    """Groups of lower-case literals, with "|" between a group's. All are sought in one pass.

    >>> Clues("allow|grant", "dismiss", "costs").found("Granted, with costs.")
    [0, 2]
    """

    def __init__(self, *groups: str) -> None:
        self._automaton = Automaton()
        for index, group in enumerate(groups):
            for clue in group.split("|"):
                self._automaton.add_word(clue, (*self._automaton.get(clue, ()), index))
        self._automaton.make_automaton()

    def found(self, text: str) -> list[int]:
        """The index of each group that has a literal in the text, in any case."""
        hits = list(self._automaton.iter(text.lower()))
        return sorted({index for _, groups in hits for index in groups}) if hits else []
