"""``sumy_lexrank.py FILE ...`` prints three sentences of each file, on every core."""

import re
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from nltk.tokenize.punkt import PunktSentenceTokenizer
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words


class Tokenizer:
    """sumy's own needs a download from NLTK. This one does less work."""

    to_sentences = PunktSentenceTokenizer().tokenize
    to_words = re.compile(r"[^\W\d_]+").findall


def lexrank(text: str, sentences: int = 3) -> str:
    summariser = LexRankSummarizer(Stemmer("english"))
    summariser.stop_words = get_stop_words("english")
    document = PlaintextParser.from_string(text, Tokenizer()).document
    return "\n".join(map(str, summariser(document, sentences)))


if __name__ == "__main__":
    texts = [Path(name).read_text(encoding="utf-8") for name in sys.argv[1:]]
    if len(texts) == 1:
        print(lexrank(texts[0]))
    else:
        with ProcessPoolExecutor() as workers:
            print(*workers.map(lexrank, texts), sep="\n\n")
