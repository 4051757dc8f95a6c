"""Readers' comments on the New York Times' Room for Debate, with their reasons marked."""

import csv
import io
import re
import tarfile
from pathlib import PurePosixPath

from lxml import etree

from reprolib.cache import cached
from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample.debates import posts
from reprolib.corpora.sources import SOURCES
from reprolib.readers.exports.offsets import UTF16, Offsets
from reprolib.text import Document, Span

_GIST = re.compile(r"^gist=(.*)$", re.MULTILINE)
_JAVA_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|([nrt])|(.))")


def room_for_debate(*, sample: bool = False) -> list[Document]:
    """The 1,927 comments annotated for Habernal et al. (2018). Commenters' names are dropped.

    - ``annotations``: the reasons for the comment's stance, each a ``premise``.
    - ``meta``: ``corpus``; ``topic`` (the stance, in words); ``thread`` (the debate), to split by;
      ``key_statements`` (the reasons' spans) and ``gists`` (each reason in a person's own words).

    >>> room_for_debate(sample=True)[0].meta["gists"][0]
    'Fines keep poor families away from libraries.'
    """
    if sample:
        return posts("room-for-debate")
    return _comments((fetch("room-for-debate") / SOURCES["room-for-debate"].file).read_bytes())


@cached
def _comments(packed: bytes) -> list[Document]:
    with tarfile.open(fileobj=io.BytesIO(packed), mode="r|bz2") as archive:
        members = ((member.name, archive.extractfile(member)) for member in archive)
        files = {PurePosixPath(name).name: file.read() for name, file in members if file}
    rows = csv.DictReader(io.StringIO(files["metadata.csv"].decode()))
    return [_comment(files[f"{row['id']}.xmi"], row) for row in sorted(rows, key=lambda r: r["id"])]


def _comment(xmi: bytes, row: dict[str, str]) -> Document:
    root = etree.fromstring(xmi)
    text = root.find("{*}Sofa").get("sofaString")
    premises = root.findall("{*}Premise")
    ranges = [(int(premise.get("begin")), int(premise.get("end"))) for premise in premises]
    places = Offsets(text).convert(ranges, UTF16) or []
    reasons = []
    for premise, place in zip(premises, places, strict=True):
        gist = _GIST.findall(premise.get("properties"))[0]
        reasons.append((Span(*place), _JAVA_ESCAPE.sub(_unescaped, gist).strip()))
    reasons.sort()
    meta = {
        "corpus": "room-for-debate",
        "topic": row["annotatedStance"],
        "thread": row["debateMetaData.title"],
        "key_statements": tuple(span for span, _ in reasons),
        "gists": tuple(gist for _, gist in reasons),
    }
    units = tuple(span._replace(label="premise") for span, _ in reasons)
    return Document.from_text(text, id=row["id"], annotations=units, language="en", meta=meta)


def _unescaped(escape: re.Match[str]) -> str:
    code, blank, plain = escape.groups()
    return chr(int(code, 16)) if code else " " if blank else plain
