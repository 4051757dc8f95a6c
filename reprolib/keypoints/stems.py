"""What two texts are compared by, where their wording counts."""

from reprolib.text import stem, stop_words, words


def content_stems(text: str) -> set[str]:
    """The stems of a text's words, stop words aside."""
    return {stem(word) for word in words(text) if word not in stop_words()}
