"""The headwords of twelve official legal glossaries, as collected by public.law."""

import json
import re

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import FOLDER

_ASIDE = re.compile(r"\s+\([^)]*\)")


def glossaries(*, sample: bool = False) -> list[str]:
    """About 1,300 distinct terms in lower case, without asides such as "(Form I-766)".

    They come from Australia, Canada, Ireland, New Zealand, the UK and the US. They lack "theft" and
    "estoppel", and hold some everyday words. The sample is a short, model-written list.

    >>> "quiet enjoyment" in glossaries(sample=True)
    True
    """
    if sample:
        lines = (FOLDER / "examples" / "terms.txt").read_text(encoding="utf-8").splitlines()
        phrases = [line for line in lines if not line.startswith("#")]
    else:
        files = [json.loads(path.read_bytes()) for path in fetch("glossaries").rglob("*.json")]
        books = [book for file in files for book in (file if isinstance(file, list) else [file])]
        phrases = [entry["phrase"] for book in books for entry in book["entries"]]
    return sorted({" ".join(_ASIDE.sub("", phrase).lower().split()) for phrase in phrases} - {""})
