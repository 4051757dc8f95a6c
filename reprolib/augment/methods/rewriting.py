"""Language models made safe: shield the terms, check the result, and else keep the original.

Csányi and Orosz (2021) rule out translation and generation because neither can protect a word.
Each ``model`` is a name on Hugging Face, a folder, or a function of a list of sentences.
"""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress

from reprolib.augment.base import Augmenter, Draw
from reprolib.augment.edits import Change, apply
from reprolib.augment.methods import language_models
from reprolib.augment.methods.sentences import units
from reprolib.augment.methods.similarity import MIN_SIMILARITY, close_to_original
from reprolib.augment.methods.words import fits, in_name, replace_word
from reprolib.augment.protection import Scan
from reprolib.errors import InputError
from reprolib.text import split_sentences, stop_words

_CONTEXT = 12  # words on each side of a mask
_LONGEST_SENTENCE = 80  # words; small models ramble or stop short beyond this
_PLACEHOLDER = re.compile(r"\bX\d+\b")


@dataclass(kw_only=True)
class MaskedWords(Augmenter):
    """Replace words with what a masked language model expects in their place (Kobayashi, 2018).

    Args:
        model: A name, a folder, or a function from masked sentences to lists of guesses.
        neighbours: How many of the likeliest guesses to choose from.

    >>> MaskedWords(model=lambda masked: [["fraud", "ruse"]]).augment("It was a trick.")
    [It was a [-trick-]{+ruse+}.]
    """

    model: str | Callable[[list[str]], list[list[str]]] = "distilbert/distilbert-base-uncased"
    neighbours: int = 3

    attempts = 8

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        listed = stop_words(scan.language)
        content = [
            scan.words[index] not in listed
            and scan.words[index].isalpha()
            and not in_name(scan, index)
            for index in scan.editable.tolist()
        ]
        chosen = draw.choose(scan.editable[content], draw.count(len(scan.words))).tolist()
        if not chosen:
            return []
        masked = [_masked(scan, index) for index in chosen]
        model = self.model
        guesses = model(masked) if callable(model) else language_models.fill_masks(model, masked)
        changes = []
        for index, words in zip(chosen, guesses, strict=True):
            options = [word for word in words if word not in listed and fits(scan, index, word)]
            if options := options[: self.neighbours]:
                new = options[draw.random.integers(len(options))]
                changes.append(replace_word(scan, index, new))
        return changes


def _masked(scan: Scan, index: int) -> str:
    first, after = max(index - _CONTEXT, 0), index + _CONTEXT
    end = scan.starts[after] if after < len(scan.words) else len(scan.text)
    sides = scan.text[scan.starts[first] : scan.starts[index]], scan.text[scan.ends[index] : end]
    return language_models.MASK.join(side.replace(language_models.MASK, "") for side in sides)


@dataclass(kw_only=True)
class Rewriter(Augmenter):
    """Rewrite ``rate`` of the sentences. One whose rewrite loses a term, or strays, is kept.

    Args:
        model: A name, a folder, or a function.
        min_similarity: The cut-off of :func:`close_to_original`; 0 turns that filter off. The
            default is 0.95, and 0 if ``model`` is a function, which then needs no download.
    """

    model: str | Callable[[list[str]], list[str]]
    min_similarity: float | None = None

    attempts = 3
    whole_sentences = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= (self.min_similarity or 0) <= 1:
            raise InputError(f"the similarity is {self.min_similarity}; it must be from 0 to 1")

    def rewrite(self, sentences: Sequence[str]) -> list[str]:
        """Rewrite each of many sentences, in one batch."""
        return self._safely([self.protection.scan(text) for text in sentences], self.random_state)

    @abstractmethod
    def _drafts(self, sentences: list[Scan], seed: int) -> list[str]:
        """The model's version of each sentence, or "" where it has none."""

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        sentences = units(scan)
        order = draw.random.permutation(len(sentences))[: draw.count(len(sentences))]
        places = [sentences[index][:2] for index in sorted(order.tolist())]
        old = [scan.of(scan.text[start:end]) for start, end in places]
        new = self._safely(old, int(draw.random.integers(2**31)))
        return [
            (start, end, text)
            for (start, end), text in zip(places, new, strict=True)
            if text != scan.text[start:end]
        ]

    def _safely(self, sentences: list[Scan], seed: int) -> list[str]:
        usable = [old for old in sentences if 0 < len(old.words) <= _LONGEST_SENTENCE]
        drafts = zip(usable, self._drafts(usable, seed) if usable else [], strict=True)
        passed = {old: draft for old, draft in drafts if _passes(old, old.of(draft))}
        default = 0 if callable(self.model) else MIN_SIMILARITY
        if cut_off := default if self.min_similarity is None else self.min_similarity:
            originals = [old.text for old in passed]
            close = close_to_original(originals, list(passed.values()), min_similarity=cut_off)
            passed = dict(compress(passed.items(), close))
        return [passed.get(old, old.text) for old in sentences]


def _passes(old: Scan, new: Scan) -> bool:
    """Whether a draft is new, is about as long as the sentence, and has exactly its terms."""
    before, after = (
        Counter(scan.text[span.start : span.end] for span in scan.spans) for scan in (old, new)
    )
    similar_length = len(old.words) / 2 <= len(new.words) <= len(old.words) * 2 + 10
    return before == after and similar_length and new.words != old.words


@dataclass(kw_only=True)
class RoundTrip(Rewriter):
    """Translate English sentences to ``pivot`` and back, with X1, X2... standing in for the terms.

    Args:
        model: A name, a folder, or a function that makes the whole round trip.
        pivot: The other language's name, in English.

    >>> backwards = lambda sentences: [" ".join(text.split()[::-1]) for text in sentences]
    >>> RoundTrip(model=backwards).rewrite(["they sought judicial review"])
    ['judicial review sought they']
    """

    model: str | Callable[[list[str]], list[str]] = "google/flan-t5-base"
    pivot: str = "French"

    def _drafts(self, sentences: list[Scan], seed: int) -> list[str]:
        shields = [_shield(sentence) for sentence in sentences]
        texts = [text for text, _ in shields]
        if callable(self.model):
            translated = self.model(texts)
        else:
            translated = language_models.round_trip(self.model, texts, pivot=self.pivot, seed=seed)
        return [_restore(new, *shield) for new, shield in zip(translated, shields, strict=True)]


def _shield(sentence: Scan) -> tuple[str, dict[str, str]]:
    """The sentence with placeholders, and the term that each stands for."""
    text, spans = sentence.text, sentence.spans
    changes = [(span.start, span.end, f"X{number}") for number, span in enumerate(spans, start=1)]
    terms = {name: text[start:end] for start, end, name in changes}
    return " ".join(apply(text, changes).split()), terms


def _restore(translated: str, shielded: str, terms: dict[str, str]) -> str:
    if sorted(_PLACEHOLDER.findall(translated)) != sorted(_PLACEHOLDER.findall(shielded)):
        return ""
    return _PLACEHOLDER.sub(lambda found: terms.get(found[0], found[0]), translated).strip()


@dataclass(kw_only=True)
class Generate(Rewriter):
    """Let a language ``model`` finish each sentence, from its middle or else after its last term.

    >>> generate = Generate(model=lambda prompts: [" last spring. Then"])
    >>> generate.rewrite(["He sued for libel in town."])
    ['He sued for libel last spring.']
    """

    model: str | Callable[[list[str]], list[str]] = "distilbert/distilgpt2"

    def _drafts(self, sentences: list[Scan], seed: int) -> list[str]:
        prompts = [sentence.text[: _shielded_end(sentence)] for sentence in sentences]
        if callable(self.model):
            endings = self.model(prompts)
        else:
            endings = language_models.continue_texts(self.model, prompts, seed=seed)
        return [_finish(prompt, ending) for prompt, ending in zip(prompts, endings, strict=True)]


def _shielded_end(sentence: Scan) -> int:
    middle: int = sentence.ends.item((len(sentence.words) - 1) // 2)
    return max([middle, *(span.end for span in sentence.spans)])


def _finish(prompt: str, ending: str) -> str:
    """The prompt and its ending, up to the first stop. An ending that never stops gets one."""
    text = prompt + ending.partition("\n")[0]
    end = next((end for _, end in split_sentences(text) if end > len(prompt)), len(prompt))
    text = text[:end].rstrip(" ,;:")
    return text if text.endswith((".", "?", "!", '"', "”")) else f"{text}."
