"""Extractive summaries: PRODSUM (Yousfi-Monod et al., 2010), its rivals, and a case's triple.

``scoring`` cross-validates summarisers, and ``report`` writes a summary's page.
"""

from typing import TYPE_CHECKING

from reprolib.lazy import late_imports

if TYPE_CHECKING:
    from reprolib.summaries.baselines import (
        CuePhrases,
        Lead,
        LexRank,
        RandomSentences,
        SectionLead,
        oracle,
    )
    from reprolib.summaries.extractor import Extractor
    from reprolib.summaries.extracts import SECTION_OF, Extract, reference_extract
    from reprolib.summaries.prodsum import Prodsum
    from reprolib.summaries.rouge_scores import rouge
    from reprolib.summaries.structure import SECTIONS, find_sections
    from reprolib.summaries.summary import Summary, find_roles, from_triple, summarize

__all__ = [
    "SECTIONS",
    "SECTION_OF",
    "CuePhrases",
    "Extract",
    "Extractor",
    "Lead",
    "LexRank",
    "Prodsum",
    "RandomSentences",
    "SectionLead",
    "Summary",
    "find_roles",
    "find_sections",
    "from_triple",
    "oracle",
    "reference_extract",
    "rouge",
    "summarize",
]
__getattr__ = late_imports(
    __name__,
    __all__,
    ["summary", "baselines", "extractor", "extracts", "prodsum", "rouge_scores", "structure"],
)
