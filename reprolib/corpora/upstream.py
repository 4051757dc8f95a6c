"""Download a source from GitHub, and give up quickly where GitHub cannot be reached."""

import os
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from urllib.parse import quote, urlsplit

from reprolib.corpora.sources import Source
from reprolib.errors import InputError, UnavailableError

ANSWER_SECONDS = 5.0
STALL_SECONDS = 30.0
_ATTEMPTS = 3

# Until when each failed host is left alone, so that the other sources do not each wait for it.
_silent: dict[str, float] = {}


def address(source: Source, path: str = "") -> str:
    """The URL of one of the source's files, or of its commit's archive.

    ``REPROLIB_UPSTREAM`` stands in for both of GitHub's hosts.
    """
    upstream = os.environ.get("REPROLIB_UPSTREAM", "").rstrip("/")
    if upstream and not upstream.startswith(("http://", "https://")):
        raise InputError("REPROLIB_UPSTREAM must start with http:// or https://")
    if source.listed:
        host = upstream or "https://raw.githubusercontent.com"
        return f"{host}/{source.github}/{source.commit}/{quote(path or source.file)}"
    return f"{upstream or 'https://github.com'}/{source.github}/archive/{source.commit}.tar.gz"


def host_of(url: str) -> str:
    """A URL's host, for messages: without the password that a proxy's address may hold."""
    return urlsplit(url).netloc.rpartition("@")[2]


def download(source: Source, target: Path, path: str = "") -> None:
    """Write the file at ``path``, or else the archive, to ``target``, with a progress bar."""
    import pooch
    import requests
    from tqdm import tqdm

    url = address(source, path)
    host = host_of(url)
    if (asked := time.monotonic()) < _silent.get(host, 0):
        raise UnavailableError(f"{host} does not answer")
    if not _answers(url):
        raise _give_up(host, "does not answer", waited=time.monotonic() - asked)
    for _ in range(_ATTEMPTS):
        # pooch sets the real total, but takes a bar without one for no bar.
        with tqdm(desc=source.name, total=1, unit="B", unit_scale=True, leave=False) as bar:
            get = pooch.HTTPDownloader(progressbar=bar, timeout=STALL_SECONDS, chunk_size=1 << 16)
            try:
                get(url, str(target), None)
                return
            except requests.HTTPError as error:
                status = error.response.status_code
                raise UnavailableError(f"{host} answered with HTTP {status}") from error
            except requests.RequestException as error:
                if "timed out" in str(error):  # half-way through, requests raises no Timeout
                    raise _give_up(host, "stopped sending", waited=STALL_SECONDS) from error
    raise UnavailableError(f"the download from {host} broke off {_ATTEMPTS} times")


def _give_up(host: str, cause: str, *, waited: float) -> UnavailableError:
    # A host that refuses at once costs nothing to ask again, as when the network has come back.
    _silent[host] = time.monotonic() + 12 * waited
    return UnavailableError(f"{host} {cause}")


def _answers(url: str) -> bool:
    """Whether the host gives any reply in time.

    A thread sets the deadline, since a socket's timeout leaves out looking the name up and starts
    afresh for each of the host's addresses.
    """
    import requests

    replied = Event()

    def ask() -> None:
        with suppress(requests.RequestException):
            root = urlsplit(url)._replace(path="/").geturl()
            requests.head(root, timeout=ANSWER_SECONDS)
            replied.set()

    asking = Thread(target=ask, daemon=True)
    asking.start()
    asking.join(ANSWER_SECONDS)
    return replied.is_set()
