"""Which of a decision's sentences another text repeats, nearly word for word."""

from collections.abc import Iterable

from reprolib.text.tokens import words


def repeated(sentences: Iterable[str], passages: Iterable[str]) -> list[bool]:
    """Whether at least half of each of the ``sentences``' word trigrams are in the ``passages``.

    >>> repeated(["So the notice was late.", "It is void."], ["The notice was late, and bad."])
    [True, False]
    """
    said = {trigram for passage in passages for trigram in _trigrams(passage)}
    return [bool(own) and 2 * len(own & said) >= len(own) for own in map(_trigrams, sentences)]


def _trigrams(text: str) -> set[tuple[str, str, str]]:
    tokens = words(text)
    return set(zip(tokens, tokens[1:], tokens[2:], strict=False))
