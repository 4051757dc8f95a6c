"""Tell English from French, and both from the languages that the package cannot read."""

import re
import unicodedata
from collections import Counter

from reprolib.errors import InputError
from reprolib.text.tokens import stop_words, words

# Common words that other languages seldom use.
_OURS = """the of and that which with this not be from it has by is are would should
    est les une dans pour qui pas au aux été cette sont et sur du elle être à"""
# Common words of each language that are neither English nor French.
_OTHERS = {
    "German": "der die das und ist nicht ein eine von zu den dem mit auf für wird im ob",
    "Dutch": "het een van dat niet op te voor zijn wordt met aan bij heeft door ook",
    "Afrikaans": "die het van dat nie op te vir wat met aan deur ook hy sy om",
    "Spanish": "el los las del por con una para es al su lo como fue sin sobre está",
    "Catalan": "el els del per amb una és al dels com aquest aquesta va més",
    "Italian": "di che della del per con una è al dei nel alla sono delle da ha",
    "Portuguese": "o da em não uma os dos para com por ao é na pelo foi sobre das",
    "Romanian": "și şi în cu nu că din pe este prin pentru al fost să",
    "Polish": "w z na się nie że jest przez od po oraz który jak o",
    "Czech": "v na že je z o k jako podle nebo byl který však při",
    "Slovak": "v na že je z o k ako podľa alebo bol ktorý však pri",
    "Slovenian": "v na da je z o za ki tudi kot pri ker bi ali",
    "Croatian, Bosnian or Serbian": "u na da je za od su koji nije kao što ili o",
    "Swedish": "och att det som är av för på inte med till har den ett om",
    "Danish": "og det som er af på ikke med til har den ved efter blev om",
    "Norwegian": "og det som er av på ikke med til har den ved etter ble å om",
    "Finnish": "ja ei että oli ole tai mukaan sekä kuin myös ollut joka ovat",
    "Estonian": "ja ei oli ole või kui ning ka mis selle kohta tuleb",
    "Hungarian": "az és hogy nem egy meg volt szerint vagy által alapján",
    "Lithuanian": "ir kad dėl į yra buvo su iš ar pagal nėra tai",
    "Latvian": "ir ka ar uz nav vai kas lai tika arī pēc",
    "Turkish": "ve bir bu ile için olarak olduğu göre olan gibi karar",
    "Indonesian or Malay": "yang dan di dengan untuk tidak dari dalam ini pada oleh",
    "Swahili": "na ya wa kwa katika za kuwa hiyo kama cha kwamba",
    "Vietnamese": "của và các có là không được cho trong với về",
}
_SCRIPTS = {
    "CJK": "Chinese or Japanese",
    "HIRAGANA": "Japanese",
    "KATAKANA": "Japanese",
    "HANGUL": "Korean",
    "CYRILLIC": "Russian or another language in Cyrillic script",
    "DEVANAGARI": "Hindi or another language in Devanagari script",
}
_WINDOWS, _WINDOW = 5, 1000  # a cover page or a quotation may be in another language
_FEWEST_CLUES = 3
_ENOUGH_WORDS = 100


def guess_language(text: str) -> str:
    """``"en"`` or ``"fr"``, whichever is nearer. ``other_language`` finds that it is neither.

    >>> guess_language("Le pourvoi est rejeté.")
    'fr'
    """
    sample = words(_sample(text))
    return max(("en", "fr"), key=lambda code: sum(map(stop_words(code).__contains__, sample)))


def other_language(text: str) -> str | None:
    """The name of a text's language, or None if it is English, French, bilingual or too short.

    >>> other_language("Die Klage ist nicht begründet und wird abgewiesen.")
    'German'
    """
    sample = unicodedata.normalize("NFKC", _sample(text))
    scripts: Counter[str] = Counter()
    for character, count in Counter(filter(str.isalpha, sample)).items():
        scripts[re.split("[ -]", unicodedata.name(character, "LATIN"))[0]] += count
    # Names have capitals, and tell nothing about the language around them.
    tokens = re.findall(r"[^\W\d_]+", sample.lower() if sample.isupper() else sample)
    counts = Counter(filter(str.islower, tokens))
    ours = sum(counts[word] for word in _OURS.split())
    latin = scripts.pop("LATIN", 0)
    if scripts.total() > max(latin, 100 * ours):
        script = scripts.most_common(1)[0][0]
        return _SCRIPTS.get(script, script.title())
    clues = {
        name: [counts[word] for word in common.split() if word in counts]
        for name, common in _OTHERS.items()
    }
    name = max(clues, key=lambda name: (sum(clues[name]), len(clues[name])))
    found = sum(clues[name])
    if len(clues[name]) >= _FEWEST_CLUES and found > max(3 * ours, counts.total() / 15):
        return name
    unlisted = len(counts) >= _ENOUGH_WORDS and ours < counts.total() / 50
    return "an unrecognised language" if unlisted else None


def check_language(text: str, source: object) -> None:
    """Refuse a text that is in neither English nor French, naming its source and its language."""
    if language := other_language(text):
        raise InputError(f"{source}: the text is in {language}; only English and French are read")


def _sample(text: str) -> str:
    if len(text) <= _WINDOWS * _WINDOW:
        return text
    step = len(text) // _WINDOWS
    return " ".join(text[start : start + _WINDOW] for start in range(0, _WINDOWS * step, step))
