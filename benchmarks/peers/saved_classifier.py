"""``saved_classifier.py MODEL FILE ...`` labels each sentence with a scikit-learn pipeline."""

import sys
from pathlib import Path

import joblib
from nltk.tokenize.punkt import PunktSentenceTokenizer

model = joblib.load(sys.argv[1])
for name in sys.argv[2:]:
    sentences = PunktSentenceTokenizer().tokenize(Path(name).read_text(encoding="utf-8"))
    for label, sentence in zip(model.predict(sentences), sentences, strict=True):
        print(label, sentence)
