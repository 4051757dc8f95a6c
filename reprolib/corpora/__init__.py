"""The public corpora as Documents. With ``sample=True``, each loader gives fictional stand-ins."""

from reprolib.corpora.fetching import fetch
from reprolib.corpora.judgments.annocaselaw import annocaselaw
from reprolib.corpora.judgments.build import build
from reprolib.corpora.judgments.bva import BVA_TYPES, bva
from reprolib.corpora.judgments.cassation import cassation
from reprolib.corpora.judgments.in_ext import IN_EXT_SECTIONS, in_ext
from reprolib.corpora.judgments.lex_rosetta import LEX_ROSETTA_TYPES, lex_rosetta
from reprolib.corpora.judgments.many_courts import many_courts, scc_triples
from reprolib.corpora.judgments.scc import scc
from reprolib.corpora.judgments.singapore import singapore
from reprolib.corpora.judgments.uk_supreme_court import uk_abs, uksc_labels
from reprolib.corpora.labels import ROLES, role_of, roles_of
from reprolib.corpora.sources import SOURCES

__all__ = [
    "BVA_TYPES",
    "IN_EXT_SECTIONS",
    "LEX_ROSETTA_TYPES",
    "ROLES",
    "SOURCES",
    "annocaselaw",
    "build",
    "bva",
    "cassation",
    "fetch",
    "in_ext",
    "lex_rosetta",
    "many_courts",
    "role_of",
    "roles_of",
    "scc",
    "scc_triples",
    "singapore",
    "uk_abs",
    "uksc_labels",
]
