"""Open English WordNet's groups of synonyms, and thesauruses in a plain form of the same."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import FOLDER
from reprolib.errors import InputError

# The files are pinned and regular, and a YAML parser would be far slower over 23 MB.
_ENTRY = re.compile(r"\n(?=\d)")
_MEMBERS = re.compile(r"\n  members:((?:\n  - .*){2,})")
_DOMAIN = re.compile(r"\s*([\w.]+)\s*:")


class Synset(NamedTuple):
    """Words that share a sense. ``domain`` is a part of speech and a field: ``noun.time``."""

    domain: str
    members: tuple[str, ...]


def wordnet(*, sample: bool = False) -> list[Synset]:
    """WordNet's groups of two or more words, without those it marks as slang, slurs or the like.

    The sample is a small, model-written thesaurus.

    >>> wordnet(sample=True)[0]
    Synset(domain='noun.time', members=('period', 'span', 'interval', 'spell'))
    """
    if sample:
        text = (FOLDER / "thesaurus.txt").read_text(encoding="utf-8")
        return list(parse_thesaurus(text, name="the sample thesaurus"))
    synsets = []
    for path in sorted(fetch("wordnet").glob("src/yaml/*.yaml")):
        for entry in _ENTRY.split(path.read_text(encoding="utf-8")):
            if (found := _MEMBERS.search(entry)) and "\n  exemplifies:" not in entry:
                members = (word.strip("'") for word in found[1].split("\n  - ")[1:])
                synsets.append(Synset(path.stem, tuple(members)))
    return synsets


def parse_thesaurus(text: str, *, name: str) -> Iterator[Synset]:
    """A group a line: an optional domain and a colon, then words with commas, semicolons or tabs.

    >>> list(parse_thesaurus("verb: quit, give up", name="mine"))
    [Synset(domain='verb', members=('quit', 'give up'))]
    """
    groups = 0
    for number, line in enumerate(text.splitlines(), start=1):
        if line.lstrip().startswith("#") or not line.strip(" \t\xa0,;"):
            continue
        domain = found[1].lower() if (found := _DOMAIN.match(line.replace('"', " "))) else ""
        if domain.partition(".")[0] not in ("", "noun", "verb", "adj", "adv"):
            raise InputError(
                f"{name}: line {number} starts with '{domain}:', but only noun, verb, adj or adv "
                "(or a domain such as noun.time) goes before a colon"
            )
        listed = re.split(r"[,;\t]", line[found.end() if found else 0 :].replace('"', " "))
        members = tuple(dict.fromkeys(" ".join(word.split()) for word in listed if word.strip()))
        if len(members) < 2:
            raise InputError(f"{name}: line {number} needs two or more words, with commas between")
        groups += 1
        yield Synset(domain, members)
    if not groups:
        raise InputError(f"{name}: holds no synonyms")
