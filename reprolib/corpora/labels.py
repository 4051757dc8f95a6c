"""How each corpus's own labels map to Xu et al.'s Issue, Reason and Conclusion."""

from reprolib.text import Document, labels

# A label that is not listed is "other".
ROLES = {
    "bva": {"Issue": "issue", "Reasoning": "reason", "Outcome": "conclusion"},
    "build": {"ISSUE": "issue", "RATIO": "reason", "RPC": "conclusion"},
    "in-ext": {
        # The full texts' labels, which have no Issue.
        "R": "reason",
        "RPC": "conclusion",
        # The summaries' sections.
        "ISSUE": "issue",
        "ANALYSIS": "reason",
        "RULING": "conclusion",
    },
}


def role_of(label: str | None, corpus: str) -> str:
    """The role that a corpus's label stands for.

    >>> role_of("RATIO", "build"), role_of("FAC", "build"), role_of(None, "bva")
    ('reason', 'other', 'other')
    """
    return ROLES[corpus].get(label or "", labels.NO_ROLE)


def roles_of(document: Document) -> list[str]:
    """Each sentence's role, for a document of ``bva``, ``build`` or ``in_ext``."""
    return [role_of(label, document.meta["corpus"]) for label in document.labels]
