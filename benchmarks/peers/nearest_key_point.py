"""``nearest_key_point.py MODEL ARGUMENTS KEY_POINTS`` matches by sentence-transformers' cosine."""

import sys

import pandas as pd
from sentence_transformers import SentenceTransformer

model = SentenceTransformer(sys.argv[1], device="cpu")
arguments, key_points = pd.read_csv(sys.argv[2])["argument"], pd.read_csv(sys.argv[3])["key_point"]
cosines = model.similarity(model.encode(arguments.tolist()), model.encode(key_points.tolist()))
print(key_points[cosines.argmax(dim=1).numpy()].value_counts(normalize=True))
