"""``nearest_sentences.py MODEL FILE TOPIC`` prints the fifth of a text nearest its topic."""

import sys
from pathlib import Path

from nltk.tokenize.punkt import PunktSentenceTokenizer
from sentence_transformers import SentenceTransformer

model = SentenceTransformer(sys.argv[1], device="cpu")
sentences = PunktSentenceTokenizer().tokenize(Path(sys.argv[2]).read_text(encoding="utf-8"))
cosines = model.similarity(model.encode(sys.argv[3]), model.encode(sentences))[0]
for index in sorted(cosines.topk(1 + len(sentences) // 5).indices):
    print(sentences[index])
