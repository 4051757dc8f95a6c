import unicodedata

from reprolib.text import word_pattern, words


def test_the_quick_way_finds_the_same_words_as_the_pattern():
    for character in map(chr, range(0x2100)):
        text = f"Ré{character}e {character}"
        expected = word_pattern().findall(unicodedata.normalize("NFC", text).lower())
        assert words(text) == expected, hex(ord(character))
