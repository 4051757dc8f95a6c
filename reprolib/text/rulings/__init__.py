"""Read who won.

``wording`` has the patterns, ``sentence`` reads one sentence with them, and ``court`` goes from
sentences to each judge's outcome and the court's. ``majority`` finds who speaks for the court.
"""

from reprolib.text.rulings.court import (
    Ruling,
    announced_ruling,
    court_ruling,
    majority_ruling,
    opinion_rulings,
    sentences_of,
)
from reprolib.text.rulings.sentence import Outcome, dispositions, states_ruling

__all__ = [
    "Outcome",
    "Ruling",
    "announced_ruling",
    "court_ruling",
    "dispositions",
    "majority_ruling",
    "opinion_rulings",
    "sentences_of",
    "states_ruling",
]
