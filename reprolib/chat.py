"""Ask a language model at an OpenAI-compatible endpoint, and keep its answers."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from reprolib.atomic import replacing
from reprolib.cache import cache_dir
from reprolib.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from requests import PreparedRequest, Response

KEY_VARIABLE = "REPROLIB_LLM_KEY"
_LONGEST_REASON = 300
# Servers have many names for a natural end ("stop", "eos", "end_turn"), and few for a forced one.
_CUT_SHORT = re.compile(r"(?i)length|max_|limit|filter|safety|recitation|error|abort|cancel|_call")
# Some models' templates open the reasoning themselves, so only its closing tag is sent.
_REASONING = re.compile(
    r"(?is)\A.*(?:</(?:think|thinking|thought|reasoning)>|\[/think]|<\|channel\|>final<\|message\|>)"
)
_UNCLOSED_REASONING = re.compile(r"(?i)<(?:think|thinking|thought|reasoning)>|\[think]")


@dataclass(frozen=True)
class Chat:
    """Send prompts to the OpenAI-compatible ``endpoint`` that you name, and nowhere else.

    A key is read from ``REPROLIB_LLM_KEY`` only, so that one meant for OpenAI cannot reach
    another server. No redirect is followed, and no proxy carries anything unencrypted.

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
        if not valid or "@" in address.netloc or address.query:
            raise InputError(
                "the endpoint must be a plain address such as http://localhost:8080/v1, "
                f"with any key in {KEY_VARIABLE}"
            )
        if not self.model.strip():
            raise InputError("name the model that the endpoint is to use")

    def ask(
        self, prompt: str, *, instruction: str = "", examples: Sequence[tuple[str, str]] = ()
    ) -> str:
        """The text of the model's answer, without its reasoning.

        Args:
            prompt: What to answer.
            instruction: The system message.
            examples: Earlier prompts, each with a good answer.
        """
        turns = [("system", instruction)] if instruction else []
        for question, reply in examples:
            turns += [("user", question), ("assistant", reply)]
        messages = [{"role": role, "content": text} for role, text in [*turns, ("user", prompt)]]
        request = json.dumps([self.endpoint.rstrip("/"), self.model, messages]).encode()
        path = Path(self.answers or cache_dir() / "answers", f"{sha256(request).hexdigest()}.json")
        try:
            return _without_reasoning(json.loads(path.read_bytes())["answer"])
        except (FileNotFoundError, ValueError, LookupError, TypeError):  # not kept, or damaged
            with replacing(path) as partial:
                answer = self._complete(messages)
                kept = {"model": self.model, "answer": answer}
                partial.write_text(json.dumps(kept, indent=1), encoding="utf-8")
        return answer

    def _complete(self, messages: list[dict[str, str]]) -> str:
        request = {"model": self.model, "messages": messages}
        reply = self._post(request | {"temperature": 0})
        if reply.status_code in (400, 422) and "temperature" in reply.text.lower():
            reply = self._post(request)
        if reply.status_code != 200:
            remedy = f" (the key is read from {KEY_VARIABLE})" * (reply.status_code in (401, 403))
            raise self._failure(
                f"refused with status {reply.status_code}: {_reason(reply)}{remedy}"
            )
        try:
            choice = reply.json()["choices"][0]
            answer = _without_reasoning(_text(choice["message"].get("content")))
            ending = str(choice.get("finish_reason"))
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self._failure(f"did not reply with a chat completion: {_reason(reply)}") from None
        if refusal := choice["message"].get("refusal"):
            raise self._failure(f"refused: {_printable(refusal)}")
        if not answer or _CUT_SHORT.search(ending) or _UNCLOSED_REASONING.match(answer):
            raise self._failure(f"gave an empty or unfinished answer (end: {_printable(ending)})")
        return answer

    def _post(self, request: dict[str, Any]) -> "Response":
        import requests
        from urllib3.util import Retry

        retry = Retry(
            self.retries,
            read=False,  # the model may still be at work on the first request
            allowed_methods=["POST"],
            status_forcelist=[408, 429, 500, 502, 503, 504],
            backoff_factor=0.5,
            respect_retry_after_header=False,
            raise_on_status=False,
        )
        url = f"{self.endpoint.rstrip('/')}/chat/completions"
        scheme = urlsplit(url).scheme
        with requests.Session() as session:
            session.trust_env = scheme == "https"  # a proxy could read plain HTTP
            session.mount(f"{scheme}://", requests.adapters.HTTPAdapter(max_retries=retry))
            try:
                return session.post(
                    url, json=request, auth=_add_key, timeout=self.timeout, allow_redirects=False
                )
            except requests.ReadTimeout:
                raise self._failure(f"gave no answer in {self.timeout:g} seconds") from None
            except requests.exceptions.SSLError:
                raise self._failure("has no certificate that this machine trusts") from None
            except requests.RequestException:
                raise self._failure("does not answer: is its server running?") from None

    def _failure(self, what: str) -> UnavailableError:
        return UnavailableError(f"the model {self.model} at {self.endpoint} {what}")


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{KEY_VARIABLE} holds a character that no key has")
    return key


def _add_key(request: "PreparedRequest") -> "PreparedRequest":
    """Given as ``auth``, this also stops ``requests`` from sending a password out of ``.netrc``."""
    request.headers["Authorization"] = f"Bearer {_key() or 'none'}"
    return request


def _text(content: Any) -> str:
    """A message's content is a string, or a list of parts of which some are reasoning."""
    if isinstance(content, list):
        return "".join(map(_text, content))
    if isinstance(content, dict):
        is_text = content.get("type", "text") in ("text", "output_text")
        return _text(content.get("text")) if is_text and not content.get("thought") else ""
    return content or ""


def _without_reasoning(answer: str) -> str:
    return _REASONING.sub("", answer).strip()


def _reason(reply: "Response") -> str:
    """The server's own words, wherever in its reply it puts them."""
    if reply.is_redirect:
        return _printable(f"it redirects to {reply.headers['Location']}, which is not followed")
    try:
        reason = reply.json()
    except ValueError:
        reason = re.sub(r"<[^<>]*>", " ", reply.text)
    if isinstance(reason, list) and reason:
        reason = reason[0]
    for field in ("error", "detail", "message"):
        if isinstance(reason, dict):
            reason = reason.get(field) or reason
    return _printable(reason or reply.reason)


def _printable(said: object) -> str:
    """One short line, without the key, which some servers repeat."""
    text = str(said).replace(_key(), "***") if _key() else str(said)
    return "".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST_REASON]
