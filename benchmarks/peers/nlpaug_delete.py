"""``nlpaug_delete.py TABLE TERMS`` deletes a tenth of each text's words, but for the terms."""

import sys
from pathlib import Path

import pandas as pd
from nlpaug.augmenter.word import RandomWordAug

terms = Path(sys.argv[2]).read_text(encoding="utf-8").splitlines()
augmenter = RandomWordAug("delete", aug_p=0.1, aug_max=None, stopwords=terms)
table = pd.read_csv(sys.argv[1])
table.assign(text=augmenter.augment(table["text"].tolist())).to_csv(sys.stdout, index=False)
