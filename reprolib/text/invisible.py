"""What a text can hold without showing it, as when it was copied from a terminal or a web page."""

import re

# ECMA-48: a colour or cursor code, a link or title, and a choice of character set.
TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-~])")
ZERO_WIDTH = "\xad\u200b\u200e\u200f\u2060\ufeff"  # these can go, and no letter or emoji changes
# Joiners and marks of direction part no words. A zero-width space does, so it is not here.
_MARKS = "\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
INVISIBLE = re.compile(f"{TERMINAL_CODE.pattern}|[{_MARKS}]")


def invisible_stretches(text: str) -> list[tuple[int, int]]:
    r"""Where each terminal code or unseen mark starts and ends.

    >>> invisible_stretches("a \x1b[31mlien\x1b[0m")
    [(2, 7), (11, 15)]
    """
    if not any(mark in text for mark in f"\x1b{_MARKS}"):  # far quicker than the pattern
        return []
    return [found.span() for found in INVISIBLE.finditer(text)]
