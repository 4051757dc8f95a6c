"""The public corpora as Documents. With ``sample=True``, each loader gives fictional stand-ins."""

from reprolib.corpora.build_roles import build
from reprolib.corpora.bva_decisions import BVA_TYPES, bva
from reprolib.corpora.cassation_rulings import cassation
from reprolib.corpora.fetching import fetch
from reprolib.corpora.in_ext_summaries import IN_EXT_SECTIONS, in_ext
from reprolib.corpora.labels import ROLE_NAMES, ROLES, role_of, roles_of
from reprolib.corpora.lex_rosetta_spans import LEX_ROSETTA_TYPES, lex_rosetta
from reprolib.corpora.singapore_catchwords import singapore
from reprolib.corpora.sources import SOURCES
from reprolib.corpora.uk_supreme_court import uk_abs, uksc_labels

__all__ = [
    "BVA_TYPES",
    "IN_EXT_SECTIONS",
    "LEX_ROSETTA_TYPES",
    "ROLES",
    "ROLE_NAMES",
    "SOURCES",
    "build",
    "bva",
    "cassation",
    "fetch",
    "in_ext",
    "lex_rosetta",
    "role_of",
    "roles_of",
    "singapore",
    "uk_abs",
    "uksc_labels",
]
