"""What annotators marked, and how far they agree (Xu, Šavelka and Ashley, 2020, section 3).

Most functions take *ratings*: a DataFrame with a row for each label that someone gave, in the
columns ``item``, ``annotator``, ``label`` and, optionally, ``document`` and ``text``.
"""

from reprolib.agreement.adjudication import consensus, disagreements
from reprolib.agreement.coefficients import fleiss_kappa, gwet_ac1, krippendorff_alpha
from reprolib.agreement.cohen import Kappa, cohen_kappa, kappa_interval, landis_koch
from reprolib.agreement.measure import Agreement, confusion, measure_agreement
from reprolib.agreement.pairs import kappa_by_document, kappa_difference
from reprolib.agreement.spans import paint, span_overlap
from reprolib.agreement.statistics import role_statistics, sentence_table

__all__ = [
    "Agreement",
    "Kappa",
    "cohen_kappa",
    "confusion",
    "consensus",
    "disagreements",
    "fleiss_kappa",
    "gwet_ac1",
    "kappa_by_document",
    "kappa_difference",
    "kappa_interval",
    "krippendorff_alpha",
    "landis_koch",
    "measure_agreement",
    "paint",
    "role_statistics",
    "sentence_table",
    "span_overlap",
]
