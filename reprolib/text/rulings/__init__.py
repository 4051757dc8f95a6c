"""Read who won.

``wording`` and ``forms`` have the patterns, and ``sentence`` reads one sentence with them.
``orders`` goes from sentences to an opinion's outcome, for the side that ``movers`` finds, and
``court`` from opinions to the court's. ``majority`` finds who speaks for the court.
"""

from reprolib.text.rulings.court import (
    Ruling,
    announced_ruling,
    court_ruling,
    majority_ruling,
    opinion_rulings,
    sentences_of,
)
from reprolib.text.rulings.forms import Outcome
from reprolib.text.rulings.sentence import dispositions, states_ruling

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
