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
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from reprolib.atomic import write_whole
from reprolib.downloads import host_of
from reprolib.errors import InputError, UnavailableError

SERVICE = "https://caselaw.nationalarchives.gov.uk"
LICENCE = f"{SERVICE}/re-use-find-case-law-records/licence-application-process"
INDEX = "find-case-law.json"
# The service allows 1,000 requests in any five minutes. An even pace keeps to that across runs.
SECONDS_A_REQUEST = 0.32
LONGEST_WAIT = 600
LARGEST_REPLY = 50 * 2**20
_RESUME = "the same command resumes later"
_TIMEOUT = (5, 60)
_REQUESTS_A_DOCUMENT = 5  # a redirect takes one, and so does a reply that breaks off
_NAMES = {"atom": "http://www.w3.org/2005/Atom", "tna": SERVICE}
_ENTRY_FIELDS = (
    "tna:uri",
    "atom:title",
    "atom:author/atom:name",
    "atom:published",
    "tna:contenthash",
    "atom:updated",
)
_URI = re.compile(r"[a-z0-9-]{1,60}(?:/[a-z0-9-]{1,30}){0,5}")
_XML_LINK = re.compile(r"(?:https?://[^/]+)?/?(?P<path>\w[\w.%-]*(?:/\w[\w.%-]*)*(?:\?[^#\s]*)?)")


class Entry(NamedTuple):
    """A judgment as the feed lists it. ``content_hash`` changes when its text does."""

    uri: str
    title: str
    court: str
    published: str
    content_hash: str
    updated: str
    xml_path: str = ""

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
    lists it but gives no XML). ``REPROLIB_FIND_CASE_LAW`` replaces the service's address.

    Args:
        folder: Where the judgments and their index go.
        licensed: Confirms that you hold the licence for computational analysis.
        courts: The service's codes, such as ``ewca/civ``.
        query: Words that the text must hold.
        party: A word of a party's name.
        judge: A word of a judge's name.
        limit: Only so many of the newest.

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
    entry = Entry(*(element.findtext(path, "", _NAMES).strip() for path in _ENTRY_FIELDS))
    # A newer judgment's URI is no address. Only the link's path is used, never its host.
    link = element.find("atom:link[@type='application/akn+xml']", _NAMES)
    linked = _XML_LINK.fullmatch("" if link is None else link.get("href", "").strip())
    return entry._replace(xml_path=linked["path"] if linked else f"{entry.uri}/data.xml")


def _save(entries: Iterator[Entry], client: "_Client", folder: Path) -> Iterator[tuple[Entry, str]]:
    index = _read_index(folder)
    try:
        for count, entry in enumerate(entries, start=1):
            version = "content_hash" if entry.content_hash else "updated"
            unchanged = index.get(entry.file, {}).get(version) == getattr(entry, version)
            if unchanged and (folder / entry.file).exists():
                yield entry, "kept"
                continue
            judgment = client.get(entry.xml_path)
            if _parse(judgment, root="akomaNtoso") is None:
                yield entry, "missing"
                continue
            write_whole(folder / entry.file, judgment)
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
    write_whole(folder / INDEX, json.dumps(index, indent=1) + "\n")


def _parse(reply: bytes, *, root: str) -> Element | None:
    try:
        element: Element = ElementTree.fromstring(reply)
    except (ParseError, DefusedXmlException):
        return None
    return element if element.tag.rpartition("}")[2] == root else None


class _PacedRetry(Retry):
    """urllib3 would repeat a request at once, and give up on a ``Retry-After`` it cannot read."""

    def get_backoff_time(self) -> float:
        return max(SECONDS_A_REQUEST, super().get_backoff_time())

    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return min(super().parse_retry_after(retry_after), LONGEST_WAIT)
        except InvalidHeader:
            return 0


# Waits of 10, 20, 40, 80 and 160 seconds outlast the five minutes for which a client is refused.
_RETRY = _PacedRetry(
    total=6,
    connect=2,
    read=2,
    other=2,
    status_forcelist=(429, *range(500, 600)),
    backoff_factor=5,
    backoff_max=160,
    raise_on_status=False,
)


class _Client:
    """Requests to one address, at the service's pace, tried again when that can help."""

    def __init__(self) -> None:
        self.address = (os.environ.get("REPROLIB_FIND_CASE_LAW") or SERVICE).rstrip("/") + "/"
        if not self.address.startswith(("http://", "https://")):
            raise InputError("REPROLIB_FIND_CASE_LAW must start with http:// or https://")
        self.host = host_of(self.address)
        self.session = requests.Session()
        self.session.headers["User-Agent"] = "reprolib"
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
        self.next_turn = 0.0

    def get(self, path: str) -> bytes:
        """The body of the reply, which is empty where there is no such document."""
        # A mirror's links repeat the folder that its address already names.
        url = self.address + path.removeprefix(urlsplit(self.address).path.lstrip("/"))
        for _ in range(_REQUESTS_A_DOCUMENT):
            try:
                reply, body = self._request(url)
            except requests.exceptions.ChunkedEncodingError:
                continue  # the body broke off, and Retry looks no further than the headers
            except requests.RequestException:
                raise UnavailableError(f"{self.host} does not answer; {_RESUME}") from None
            if reply.is_redirect:
                url = urljoin(url, reply.headers["Location"])
                if not url.startswith(self.address):
                    raise UnavailableError(f"{self.host} redirects to another address")
            elif reply.status_code in (200, 404, 410):
                return body if reply.ok else b""
            elif reply.status_code in _RETRY.status_forcelist:
                cause = f"keeps answering with HTTP {reply.status_code}"
                raise UnavailableError(f"{self.host} {cause}; {_RESUME}")
            else:
                raise UnavailableError(f"{self.host} answered {path} with HTTP {reply.status_code}")
        raise UnavailableError(f"{self.host} keeps redirecting or breaking off {path}")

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
