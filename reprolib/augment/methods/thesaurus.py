"""Synonyms by lemma and part of speech, from WordNet or from a thesaurus of the user's own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

from reprolib.cache import cached
from reprolib.corpora.wordnet import Synset, parse_thesaurus, wordnet
from reprolib.errors import InputError
from reprolib.text.tokens import fold

# Penn tags. The first of each is the lemma's own.
_TAGS = {
    "noun": ("NN", "NNS"),
    "verb": ("VB", "VBZ", "VBD", "VBN", "VBG"),
    "adj": ("JJ", "JJR", "JJS"),
    "adv": ("RB",),
}
# The tags that a word most likely has after these words.
_CUES = {
    "a an the my your his her its our their any each every no some such of in on "
    "at by for with from under s": ("NN", "NNS", "JJ", "JJR", "JJS"),
    "to will would shall should can could may might must do does did cannot": ("VB",),
    "has have had having": ("VBN",),
    "is are was were be been being": ("VBN", "VBG", "JJ"),
    "i we you he she it they who which": ("VBD", "VBZ", "VB"),
}
_LIKELY_AFTER = {word: tags for words, tags in _CUES.items() for word in words.split()}
_DOMAIN_NAMES = {"place": "location"}


@dataclass(frozen=True, repr=False)
class Thesaurus:
    """Groups of synonyms.

    Args:
        synsets: The groups; by default, WordNet's.
        domains: Keep only the groups of these, such as ``time``, ``place`` or ``verb.motion``.

    >>> thesaurus = Thesaurus.from_text("noun: book, volume\\nverb: book, reserve")
    >>> thesaurus.synonyms("books", after="the"), thesaurus.synonyms("books", after="she")
    (['volumes'], ['reserves'])
    """

    synsets: tuple[Synset, ...] | None = None
    domains: Sequence[str] = ()

    @classmethod
    def from_text(cls, text: str, *, domains: Sequence[str] = ()) -> Self:
        """A group a line, with commas. It may start with ``verb:``, ``noun.time:`` or the like."""
        return cls(tuple(parse_thesaurus(text, name="the thesaurus")), domains)

    @classmethod
    def from_file(cls, path: str | Path, *, domains: Sequence[str] = ()) -> Self:
        """Read a file in the form of :meth:`from_text`."""
        from reprolib.readers.files import read_text

        return cls(tuple(parse_thesaurus(read_text(path), name=str(path))), domains)

    @classmethod
    def sample(cls, *, domains: Sequence[str] = ()) -> Self:
        """The small, model-written thesaurus that ships with the package."""
        return cls(tuple(wordnet(sample=True)), domains)

    def load(self) -> Self:
        """Fetch and index the synonyms now, and not at their first use."""
        _ = self._table
        return self

    def synonyms(self, word: str, after: str = "") -> list[str]:
        """A lower-case word's synonyms, in the inflection that it has ``after`` this other word."""
        if (entry := self._table.get(word)) is None:
            return []
        readings = entry.split("\n")
        likely = _LIKELY_AFTER.get(after, ())
        for reading in readings if likely else ():
            if reading.partition("\t")[0] in likely:
                return reading.split("\t")[1:]
        return readings[0].split("\t")[1:]

    @cached_property
    def _table(self) -> Mapping[str, str]:
        domains = [self.domains] if isinstance(self.domains, str) else self.domains
        return _index(self.synsets, tuple(domains))

    def __getstate__(self) -> dict[str, Any]:
        return {"synsets": self.synsets, "domains": self.domains}  # each process loads its table

    def __repr__(self) -> str:
        source = "WordNet" if self.synsets is None else f"{len(self.synsets)} groups"
        return f"Thesaurus(<{source}>, domains={self.domains!r})"


@lru_cache(maxsize=8)
@cached
def _index(synsets: tuple[Synset, ...] | None, domains: tuple[str, ...]) -> dict[str, str]:
    """For each form of a word, a line for each tag that it can have: the tag, then the synonyms.

    Plain strings load ten times sooner than nested lists, and every command loads this.
    """
    from textblob.en import lexicon as usual_tags

    groups = _in_domains(wordnet() if synsets is None else synsets, domains)
    found: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for (word, part), others in _synonyms_by_lemma(groups, strict=synsets is None).items():
        for tag, form in _forms(word, part).items():
            inflected = (_forms(other, part).get(tag, form) for other in others)
            found[form][tag].update(dict.fromkeys(new for new in inflected if new != form))
    table = {}
    for form, readings in found.items():
        # A reading without synonyms counts too: it stops a noun from getting a verb's.
        usual = usual_tags.get(form, "").replace("VBP", "VB")
        tags = [*readings, *(_tags_of(form) if "" not in readings else ())]
        tags = sorted(dict.fromkeys(tags), key=lambda tag: (tag != usual, tag[:2] != usual[:2]))
        if any(readings.values()):
            table[form] = "\n".join("\t".join([tag, *readings.get(tag, ())]) for tag in tags)
    return table


def _in_domains(synsets: Sequence[Synset], domains: Sequence[str]) -> Sequence[Synset]:
    names = {synset.domain: (synset.domain, *synset.domain.split(".")) for synset in synsets}
    known = sorted({name for spellings in names.values() for name in spellings if name})
    wanted = {_DOMAIN_NAMES.get(name, name) if name not in known else name for name in domains}
    if unknown := sorted(wanted.difference(known)):
        plain = ", ".join(name for name in known if "." not in name) or "none"
        raise InputError(f"the thesaurus has no domain {unknown[0]!r} (it has: {plain})")
    return [group for group in synsets if not wanted or wanted.intersection(names[group.domain])]


def _synonyms_by_lemma(
    synsets: Iterable[Synset], *, strict: bool
) -> dict[tuple[str, str], list[str]]:
    """Each lemma's synonyms in each part of speech.

    WordNet is full of rare words and remote senses. So with ``strict`` we keep the words that the
    inflection dictionary knows, and of a word's synonyms those that share several of its senses,
    or else those in the groups that it heads.
    """
    leading: dict[tuple[str, str], list[str]] = defaultdict(list)
    every: dict[tuple[str, str], list[str]] = defaultdict(list)
    for domain, members in synsets:
        stated = domain.partition(".")[0]
        if strict:
            words = [word for word in members if word.islower() and _listed(word, stated)]
            parts = [stated]
        else:
            words = [fold(word) for word in members]
            parts = [stated] if stated in _TAGS else _shared_parts(words)
        for part in parts if len(words) > 1 else ():
            for word in words:
                every[word, part] += words
            if strict and words[0] == members[0]:
                leading[words[0], part] += words
    for key, words in every.items() if strict else ():
        repeated = [word for word, senses in Counter(words).items() if senses > 1]
        every[key] = repeated if len(repeated) > 1 else leading.get(key, words)
    return every


def _shared_parts(words: Sequence[str]) -> list[str]:
    """The parts of speech that a group's known words all have, or else "" for "do not inflect"."""
    known = [word for word in words if any(_listed(word, part) for part in _TAGS)]
    shared = [part for part in _TAGS if known and all(_listed(word, part) for word in known)]
    return shared or [""]


@cache
def _listed(word: str, part: str) -> Mapping[str, Sequence[str]]:
    from lemminflect import getAllInflections

    return getAllInflections(word, upos=part.upper()) if word.isalpha() else {}


@cache
def _forms(lemma: str, part: str) -> dict[str, str]:
    """A lemma's form for each tag. A phrase inflects its first word if a verb, else its last."""
    from lemminflect import getAllInflectionsOOV

    if not part:
        return {"": lemma}
    words = lemma.split(" ")
    head = 0 if part == "verb" else len(words) - 1
    listed = _listed(words[head], part)
    if not listed and part in ("noun", "verb"):
        listed = getAllInflectionsOOV(words[head], upos=part.upper())
    forms = {tag: listed[tag][0] for tag in _TAGS[part] if tag in listed}
    if "VBD" in forms:
        forms.setdefault("VBN", forms["VBD"])
    if forms.get("NNS") == words[head]:
        del forms["NNS"]  # most such nouns have no plural
    forms[_TAGS[part][0]] = words[head]
    return {tag: " ".join([*words[:head], form, *words[head + 1 :]]) for tag, form in forms.items()}


def _tags_of(form: str) -> list[str]:
    from lemminflect import getAllLemmas

    return [
        tag
        for part, lemmas in getAllLemmas(form).items()
        if part.lower() in _TAGS
        for lemma in lemmas
        for tag, inflected in _forms(lemma, part.lower()).items()
        if inflected == form
    ]
