"""Ask a language model for the key statements, as the poster asks PaLM and GPT-4."""

import json
import os
import re
from dataclasses import KW_ONLY, dataclass
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from rapidfuzz import fuzz

from reprolib.atomic import replacing
from reprolib.cache import cache_dir
from reprolib.errors import InputError, UnavailableError
from reprolib.keypoints.segmenting.clauses import split_clauses
from reprolib.keypoints.stems import content_stems
from reprolib.text import WORD, Document, Span, words

MAX_CHARACTERS = 50_000
KEY_VARIABLE = "REPROLIB_LLM_KEY"
_MOST_LINES = 200
_INSTRUCTION = (
    "List the key statements of the text: the main reasons that it gives for or against the "
    "topic. Leave out greetings, examples and evidence. Copy each statement word for word, one "
    "a line, and write nothing else. If there are none, write NONE."
)
_EXAMPLE = (
    "Topic: Libraries should abolish late fines\nText: Good evening. Fines keep poor families "
    "away. My neighbour stopped going last year. They also cost more to collect than they raise.",
    "Fines keep poor families away.\nThey also cost more to collect than they raise.",
)
_DECORATION = re.compile(r"""^\s*(?:[-*•]|\d+[.)])?[\s"'“*\[]*|[\s"'”*,\]]*$""")
_THINKING = re.compile(r"^\s*<think>.*?</think>", re.DOTALL)


@dataclass(frozen=True)
class LanguageModelSegmenter:
    """Send each text to the OpenAI-compatible ``endpoint`` that you name, and nowhere else.

    A key is read from ``REPROLIB_LLM_KEY`` only, so that one meant for OpenAI cannot reach
    another server.

    Args:
        endpoint: An address such as ``http://localhost:8080/v1``.
        model: The model's name there.
        answers: The folder of kept answers, which are never asked for again. By default, the cache.
        timeout: Seconds to wait for an answer.
        retries: How often to ask again after a failure.
    """

    endpoint: str
    model: str
    _: KW_ONLY
    answers: Path | None = None
    timeout: float = 120
    retries: int = 2

    def __post_init__(self) -> None:
        try:
            address = urlsplit(self.endpoint)
            valid = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except ValueError:
            valid = False
        if not valid or address.username or address.query:
            raise InputError(
                "the endpoint must be a plain address such as http://localhost:8080/v1, "
                f"with any key in {KEY_VARIABLE}"
            )
        if not self.model.strip():
            raise InputError("name the model that the endpoint is to use")

    def segment(self, document: Document, topic: str) -> list[Span]:
        """The spans of the source that the model's answer names."""
        return locate(self.answer(document, topic), document)

    def answer(self, document: Document, topic: str) -> str:
        """The model's own words."""
        if len(document.text) > MAX_CHARACTERS:
            raise InputError(
                f"{document.id}: the text is longer than the limit of {MAX_CHARACTERS:,} "
                "characters for a language model"
            )
        turns = [_INSTRUCTION, *_EXAMPLE, f"Topic: {topic}\nText: {document.text}"]
        roles = ["system", "user", "assistant", "user"]
        messages = [{"role": r, "content": turn} for r, turn in zip(roles, turns, strict=True)]
        request = json.dumps([self.endpoint.rstrip("/"), self.model, messages]).encode()
        path = (self.answers or cache_dir() / "answers") / f"{sha256(request).hexdigest()}.json"
        if not path.exists():
            with replacing(path) as partial:
                kept = {"model": self.model, "answer": self._ask(messages)}
                partial.write_text(json.dumps(kept, indent=1), encoding="utf-8")
        try:
            return str(json.loads(path.read_bytes())["answer"])
        except (ValueError, LookupError, TypeError):
            raise InputError(f"{path}: this kept answer is damaged; delete it") from None

    def _ask(self, messages: list[dict[str, str]]) -> str:
        import openai

        source = f"the model {self.model} at {self.endpoint}"
        client = openai.OpenAI(
            base_url=self.endpoint,
            api_key=os.environ.get(KEY_VARIABLE) or "none",
            timeout=self.timeout,
            max_retries=self.retries,
            default_headers=dict.fromkeys(["OpenAI-Organization", "OpenAI-Project"], openai.omit),
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        try:
            with client:
                reply = client.chat.completions.create(
                    model=self.model, messages=messages, temperature=0
                )
            answer, ending = reply.choices[0].message.content, reply.choices[0].finish_reason
        except openai.APIConnectionError:
            raise UnavailableError(f"{source} does not answer: is its server running?") from None
        except openai.APIStatusError as error:
            remedy = f"set {KEY_VARIABLE}" if error.status_code in (401, 403) else "see its log"
            raise UnavailableError(
                f"{source} refused with status {error.status_code}: check both names, and {remedy}"
            ) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise UnavailableError(f"{source} did not reply with a chat completion") from None
        if not isinstance(answer, str) or not answer.strip() or ending not in ("stop", None):
            raise UnavailableError(f"{source} gave an empty or unfinished answer")
        return answer


def locate(answer: str, document: Document) -> list[Span]:
    r"""Map each line of an answer to a span of the source. Lines that fit nowhere are dropped.

    A near-quotation keeps its own ends, and a paraphrase takes the clause or sentence that has
    most of its words. Where two spans overlap, the one that was named first stays.

    >>> post = Document.from_text("Hello. Fines keep poor families away. Bye.")
    >>> locate("1. Poor families are kept away by fines\n2. Cats purr", post)
    [Span(start=7, end=37, label='', annotator='')]
    """
    lines = dict.fromkeys(_THINKING.sub("", answer).splitlines()[:_MOST_LINES])
    units = [*split_clauses(document), *document.sentences]
    contents = {Span(start, end): content_stems(text) for text, start, end, *_ in units}
    spans: list[Span] = []
    for line in (_DECORATION.sub("", line[:2000]) for line in lines):
        if len(words(line)) < 3:
            continue
        span = _quoted(line, document.text) or _paraphrased(content_stems(line), contents)
        if span and all(span.end <= other.start or other.end <= span.start for other in spans):
            spans.append(span)
    return sorted(spans)


def _quoted(line: str, text: str) -> Span | None:
    found = fuzz.partial_ratio_alignment(line, text, score_cutoff=88)
    if not found:
        return None
    start, end = found.dest_start, found.dest_end
    touched = [word for word in WORD.finditer(text) if word.end() > start and word.start() < end]
    if not touched:
        return None
    end = touched[-1].end()
    return Span(touched[0].start(), end + text.startswith((".", "?", "!"), end))


def _paraphrased(wanted: set[str], contents: dict[Span, set[str]]) -> Span | None:
    def dice(span: Span) -> float:
        return 2 * len(wanted & contents[span]) / max(1, len(wanted) + len(contents[span]))

    best = max(contents, key=dice, default=None)
    return best if best and len(wanted & contents[best]) > len(wanted) / 2 else None
