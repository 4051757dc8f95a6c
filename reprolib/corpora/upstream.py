"""Download a source from GitHub, and give up quickly where GitHub cannot be reached."""

import os
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from urllib.parse import quote, urlsplit

from reprolib.corpora.sources import Source
from reprolib.errors import InputError, UnavailableError

ANSWER_SECONDS = 4.0
STALL_SECONDS = 30.0
_REMEMBER_SECONDS = 60.0
_ATTEMPTS = 3

# Hosts that failed, and when, so that thirteen sources do not each wait for the same host.
_silent: dict[str, float] = {}


def address(source: Source) -> str:
    """The URL of the source's one file, or of its commit's archive.

    ``REPROLIB_UPSTREAM`` stands in for both of GitHub's hosts.
    """
    upstream = os.environ.get("REPROLIB_UPSTREAM", "").rstrip("/")
    if upstream and not upstream.startswith(("http://", "https://")):
        raise InputError("REPROLIB_UPSTREAM must start with http:// or https://")
    if source.file:
        host = upstream or "https://raw.githubusercontent.com"
        return f"{host}/{source.github}/{source.commit}/{quote(source.file)}"
    return f"{upstream or 'https://github.com'}/{source.github}/archive/{source.commit}.tar.gz"


def host_of(url: str) -> str:
    """A URL's host, for messages: without the password that a proxy's address may hold."""
    return urlsplit(url).netloc.rpartition("@")[2]


def download(source: Source, target: Path) -> None:
    """Write the file or archive to ``target``, with a progress bar on standard error."""
    import pooch
    import requests
    from tqdm import tqdm

    url = address(source)
    host = host_of(url)
    if time.monotonic() < _silent.get(host, 0):
        raise UnavailableError(f"{host} does not answer")
    if not _answers(url):
        raise _give_up(host, "does not answer")
    for _ in range(_ATTEMPTS):
        # An archive comes with no length, and the bar has to be truthy for pooch even then.
        with tqdm(desc=source.name, total=1, unit="B", unit_scale=True, leave=False) as bar:
            get = pooch.HTTPDownloader(progressbar=bar, timeout=STALL_SECONDS, chunk_size=1 << 16)
            try:
                get(url, str(target), None)
                return
            except requests.HTTPError as error:
                status = error.response.status_code
                raise UnavailableError(f"{host} answered with HTTP {status}") from error
            except requests.RequestException:
                if time.time() - bar.last_print_t >= STALL_SECONDS:
                    raise _give_up(host, "stopped sending") from None
    raise UnavailableError(f"the download from {host} broke off {_ATTEMPTS} times")


def _give_up(host: str, cause: str) -> UnavailableError:
    _silent[host] = time.monotonic() + _REMEMBER_SECONDS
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
