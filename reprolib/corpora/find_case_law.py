"""Collect judgments from Find Case Law, in the place of the paper's scraper.

Written from The National Archives' description of its API, version 0.6.0.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit
from xml.etree.ElementTree import Element, ParseError

import requests
from defusedxml import DefusedXmlException, ElementTree
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from reprolib.atomic import replacing
from reprolib.errors import InputError, UnavailableError

SERVICE = "https://caselaw.nationalarchives.gov.uk"
LICENCE = f"{SERVICE}/re-use-find-case-law-records/licence-application-process"
INDEX = "find-case-law.json"
# The service allows 1,000 requests in any five minutes. An even pace keeps to that across runs.
SECONDS_A_REQUEST = 0.32
# Together these outlast the five minutes, after which a refused client has a clean slate.
WAITS_WHEN_REFUSED = (10, 20, 40, 80, 160)
WAITS_WHEN_FAILING = (1, 4)
LONGEST_WAIT = 600
LARGEST_REPLY = 50 * 2**20
_TIMEOUT = (5, 60)
_REDIRECTS = 5
_NAMES = {"atom": "http://www.w3.org/2005/Atom", "tna": SERVICE}
_URI = re.compile(r"[a-z0-9-]{1,60}(?:/[a-z0-9-]{1,30}){0,5}")


class Entry(NamedTuple):
    """A judgment as the feed lists it. ``content_hash`` changes when its text does."""

    uri: str
    title: str
    court: str
    published: str
    content_hash: str
    updated: str

    @property
    def file(self) -> str:
        """The name under which it is saved."""
        return f"{self.uri.replace('/', '_')}.xml"


def collect(
    folder: str | Path,
    *,
    licensed: bool = False,
    courts: Sequence[str] = ("uksc",),
    query: str | None = None,
    party: str | None = None,
    judge: str | None = None,
    limit: int | None = None,
) -> Iterator[tuple[Entry, str]]:
    """Save matching judgments in ``folder``, newest first, and yield each with what became of it.

    That is ``saved``, ``kept`` (an earlier run saved the same text) or ``missing`` (the service
    lists it but gives no XML). ``licensed`` confirms that you hold the licence for computational
    analysis. ``REPROLIB_FIND_CASE_LAW`` replaces the service's address.

    >>> collect("judgments")
    Traceback (most recent call last):
    reprolib.errors.InputError: collecting in bulk needs Find Case Law's licence ...
    """
    if not licensed:
        raise InputError(
            "collecting in bulk needs Find Case Law's licence for computational analysis, which is "
            f"free: apply at {LICENCE}, then confirm that you hold it with `licensed=True`"
        )
    courts = [courts] if isinstance(courts, str) else courts
    filters = {"court": courts, "query": query, "party": party, "judge": judge, "order": "-date"}
    search = urlencode({name: value for name, value in filters.items() if value}, doseq=True)
    client = _Client()
    return _save(islice(_entries(client, search), limit), client, Path(folder))


def _entries(client: "_Client", search: str) -> Iterator[Entry]:
    """Each judgment once, though one published meanwhile pushes others onto the next page."""
    pages, listed = set(), set()
    while search not in pages:
        pages.add(search)
        feed = _parse(client.get(f"atom.xml?{search}"), root="feed")
        if feed is None:
            raise UnavailableError(f"{client.host} gave no Atom feed for {search}")
        for element in feed.findall("atom:entry", _NAMES):
            entry = _entry(element)
            if not _URI.fullmatch(entry.uri):
                raise UnavailableError(f"{client.host} lists a malformed URI: {entry.uri[:80]!r}")
            if entry.uri not in listed:
                listed.add(entry.uri)
                yield entry
        following = feed.find("atom:link[@rel='next']", _NAMES)
        if following is None:
            return
        search = urlsplit(following.get("href", "")).query  # the feed cannot send us elsewhere
    raise UnavailableError(f"{client.host} leads back to a page that it gave before")


def _entry(element: Element) -> Entry:
    paths = ("tna:uri", "atom:title", "atom:author/atom:name", "atom:published")
    paths += ("tna:contenthash", "atom:updated")  # type: ignore[assignment]
    return Entry(*(element.findtext(path, "", _NAMES).strip() for path in paths))


def _save(entries: Iterator[Entry], client: "_Client", folder: Path) -> Iterator[tuple[Entry, str]]:
    index = _read_index(folder)
    try:
        for count, entry in enumerate(entries, start=1):
            version = "content_hash" if entry.content_hash else "updated"
            unchanged = index.get(entry.file, {}).get(version) == getattr(entry, version)
            if unchanged and (folder / entry.file).exists():
                yield entry, "kept"
                continue
            judgment = client.get(f"{entry.uri}/data.xml")
            if _parse(judgment, root="akomaNtoso") is None:
                yield entry, "missing"
                continue
            with replacing(folder / entry.file) as partial:
                partial.write_bytes(judgment)
            index[entry.file] = entry._asdict()
            if count % 20 == 0:  # so that a killed run has little to fetch again
                _write_index(folder, index)
            yield entry, "saved"
    finally:
        if index:
            _write_index(folder, index)


def _read_index(folder: Path) -> dict[str, dict[str, str]]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, and judgments are saved in a folder")
    try:
        return {k: dict(v) for k, v in json.loads((folder / INDEX).read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError, AttributeError):
        raise InputError(f"{folder / INDEX}: is damaged; delete it to collect afresh") from None


def _write_index(folder: Path, index: dict[str, dict[str, str]]) -> None:
    with replacing(folder / INDEX) as partial:
        partial.write_text(json.dumps(index, indent=1) + "\n", encoding="utf-8")


def _parse(reply: bytes, *, root: str) -> Element | None:
    try:
        element: Element = ElementTree.fromstring(reply)
    except (ParseError, DefusedXmlException):
        return None
    return element if element.tag.rpartition("}")[2] == root else None


class _Client:
    """Requests to one address, at the service's pace, tried again when that can help."""

    def __init__(self) -> None:
        self.address = (os.environ.get("REPROLIB_FIND_CASE_LAW") or SERVICE).rstrip("/") + "/"
        if not self.address.startswith(("http://", "https://")):
            raise InputError("REPROLIB_FIND_CASE_LAW must start with http:// or https://")
        self.host = urlsplit(self.address).netloc.rpartition("@")[2]
        self.session = requests.Session()
        self.session.headers["User-Agent"] = "reprolib"
        self.next_turn = 0.0

    def get(self, path: str) -> bytes:
        """The body of the reply, which is empty where there is no such document."""
        url = self.address + path
        for _ in range(_REDIRECTS):
            reply, body = self._persist(url)
            if reply.is_redirect:
                url = urljoin(url, reply.headers["Location"])
                if not url.startswith(self.address):
                    raise UnavailableError(f"{self.host} redirects to another address")
            elif reply.status_code in (200, 404, 410):
                return body if reply.ok else b""
            else:
                raise UnavailableError(f"{self.host} answered {path} with HTTP {reply.status_code}")
        raise UnavailableError(f"{self.host} redirects {path} without end")

    def _persist(self, url: str) -> tuple[requests.Response, bytes]:
        refused, failing = iter(WAITS_WHEN_REFUSED), iter(WAITS_WHEN_FAILING)
        while True:
            try:
                reply, body = self._request(url)
            except requests.RequestException:
                cause, wait = "does not answer", next(failing, None)
            else:
                if reply.status_code != 429 and reply.status_code < 500:
                    return reply, body
                cause = f"keeps answering with HTTP {reply.status_code}"
                wait = next(refused if reply.status_code == 429 else failing, None)
                wait = wait and (_asked_to_wait(reply) or wait)
            if wait is None or wait > LONGEST_WAIT:
                raise UnavailableError(f"{self.host} {cause}; the same command resumes later")
            sleep(wait)

    def _request(self, url: str) -> tuple[requests.Response, bytes]:
        sleep(max(0.0, self.next_turn - monotonic()))
        self.next_turn = monotonic() + SECONDS_A_REQUEST
        with self.session.get(url, timeout=_TIMEOUT, stream=True, allow_redirects=False) as reply:
            body = bytearray()
            for chunk in reply.iter_content(2**16):
                body += chunk
                if len(body) > LARGEST_REPLY:
                    raise UnavailableError(
                        f"{self.host} sent over {LARGEST_REPLY >> 20} MB at once"
                    )
        return reply, bytes(body)


def _asked_to_wait(reply: requests.Response) -> int:
    try:
        return round(Retry().parse_retry_after(reply.headers.get("Retry-After", "0")))
    except InvalidHeader:
        return 0
