"""The poster's linker, against the plain loop over pairs."""

from difflib import SequenceMatcher

import numpy as np
from nltk import ngrams
from sentence_transformers import SentenceTransformer

from benchmarks.timing import Calls
from reprolib.corpora.cmv import cmv
from reprolib.keypoints import Linker, every_sentence, texts_of
from reprolib.keypoints.segmenting.linking import comparable, nltk_tokens
from reprolib.pretrained import model_path
from reprolib.text.encoders import MINILM, SentenceEncoder

Sides = tuple[list[list[str]], list[list[str]]]
Links = list[list[tuple[str, str]]]


def matcher() -> Calls:
    # Both sides use MiniLM, since the loop would take minutes with the poster's MPNet.
    posts = [post for post in cmv() if post.meta["key_statements"]][:8]
    statements = [texts_of(post, post.meta["key_statements"]) for post in posts]
    segments = [texts_of(post, every_sentence(post)) for post in posts]
    model = SentenceTransformer(str(model_path(MINILM)), device="cpu")
    linker = Linker(encoder=SentenceEncoder(MINILM))

    def linked(statement: str, segment: str) -> bool:
        own, other = (list(ngrams(nltk_tokens(text), 3)) for text in (statement, segment))
        overlap = len(set(own) & set(other)) / len(own) if own else 0
        characters = SequenceMatcher(None, statement, segment).ratio()
        vectors = model.encode([statement, segment], normalize_embeddings=True)
        cosine = float(vectors[0] @ vectors[1])
        return round(overlap, 3) > 0.12 or round(characters, 3) > 0.5 or round(cosine, 3) > 0.9

    def plain(sides: Sides) -> Links:
        return [
            [(k, s) for k in ks for s in ss if linked(k, s)] for ks, ss in map(comparable, *sides)
        ]

    pairs = sum(len(gold) * len(found) for gold, found in map(comparable, statements, segments))
    return Calls(
        peer="a plain loop over pairs",
        size=f"{pairs} pairs in {len(posts)} posts",
        ours=lambda sides: [[link[:2] for link in own] for own in linker.link(*sides)],
        theirs=plain,
        data=(statements, segments),
        toy=([["Herons wade along the river."]], [["No otter swims in a dry ditch."]]),
        check=np.testing.assert_equal,
    )


ROWS = [matcher]
