"""The three roles of Xu et al. (2020), and the labels that mean "no role"."""

ROLES = ("issue", "reason", "conclusion")
NO_ROLE = "other"
_NO_ROLE_SPELLINGS = {NO_ROLE, "", "none", "o", "na", "n/a", "no role", "(unlabelled)"}


def is_role(label: str | None) -> bool:
    """Whether a label names a role, and is not one of the ways to write that there is none.

    >>> is_role("Facts"), is_role("N/A"), is_role(None)
    (True, False, False)
    """
    return (label or "").strip().lower() not in _NO_ROLE_SPELLINGS
