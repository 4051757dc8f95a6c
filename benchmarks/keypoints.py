"""The poster's linker, against the plain loop over pairs."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from nltk import ngrams

from benchmarks.timing import Result, compare
from reprolib.corpora.cmv import cmv
from reprolib.keypoints import Linker, every_sentence, texts_of
from reprolib.keypoints.segmenting import linking
from reprolib.pretrained import model_path
from reprolib.text.encoders import MINILM, SentenceEncoder, load_model


def run() -> Iterator[Result]:
    # Both sides use MiniLM, since the loop would take minutes with the poster's MPNet.
    posts = [post for post in cmv() if post.meta["key_statements"]][:8]
    statements = [texts_of(post, post.meta["key_statements"]) for post in posts]
    segments = [texts_of(post, every_sentence(post)) for post in posts]
    texts = [linking.comparable(*sides) for sides in zip(statements, segments, strict=True)]
    model, linker = load_model(model_path(MINILM)), Linker(encoder=SentenceEncoder(MINILM))
    linker.encoder(["Both models are loaded before the clock starts."])
    links = {}

    def linked(statement: str, segment: str) -> bool:
        own, other = (list(ngrams(linking.nltk_tokens(text), 3)) for text in (statement, segment))
        overlap = len(set(own) & set(other)) / len(own) if own else 0
        characters = SequenceMatcher(None, statement, segment).ratio()
        vectors = model.encode([statement, segment], normalize_embeddings=True)
        cosine = float(vectors[0] @ vectors[1])
        return round(overlap, 3) > 0.12 or round(characters, 3) > 0.5 or round(cosine, 3) > 0.9

    def plain() -> None:
        links["plain"] = [[(k, s) for k in ks for s in ss if linked(k, s)] for ks, ss in texts]

    def ours() -> None:
        linking._trigrams.cache_clear()
        links["ours"] = [[link[:2] for link in own] for own in linker.link(statements, segments)]

    size = f"{sum(len(gold) * len(found) for gold, found in texts)} pairs in {len(posts)} posts"
    yield compare("matcher", peer="a plain loop over pairs", size=size, ours=ours, theirs=plain)
    assert links["ours"] == links["plain"]
