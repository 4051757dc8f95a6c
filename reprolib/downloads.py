"""What corpora and models share: giving up quickly on a silent host, and saying a size."""

import time
from contextlib import suppress
from threading import Event, Thread
from urllib.parse import urlsplit

from reprolib.errors import UnavailableError

ANSWER_SECONDS = 5.0

# Until when each failed host is left alone, so that the other downloads do not each wait for it.
_silent: dict[str, float] = {}


def megabytes(size: int) -> str:
    """A number of bytes, for messages.

    >>> megabytes(91_567_913), megabytes(425_485)
    ('91.6 MB', '0.4 MB')
    """
    return f"{size / 1e6:,.1f} MB"


def host_of(url: str) -> str:
    """A URL's host, for messages: without the password that a proxy's address may hold."""
    return urlsplit(url).netloc.rpartition("@")[2]


def require_answer(url: str) -> None:
    """Raise ``UnavailableError`` unless the URL's host gives some reply in time.

    A thread sets the deadline, since a socket's timeout leaves out looking the name up and starts
    afresh for each of the host's addresses.
    """
    import requests

    if (asked := time.monotonic()) < _silent.get(host_of(url), 0):
        raise UnavailableError(f"{host_of(url)} does not answer")
    replied = Event()

    def ask() -> None:
        with suppress(requests.RequestException):
            requests.head(urlsplit(url)._replace(path="/").geturl(), timeout=ANSWER_SECONDS)
            replied.set()

    asking = Thread(target=ask, daemon=True)
    asking.start()
    asking.join(ANSWER_SECONDS)
    if not replied.is_set():
        raise give_up(url, "does not answer", waited=time.monotonic() - asked)


def give_up(url: str, cause: str, *, waited: float) -> UnavailableError:
    """The error for a host that kept us waiting, which is then left alone for a while."""
    # A host that refuses at once costs nothing to ask again, as when the network has come back.
    _silent[host_of(url)] = time.monotonic() + 12 * waited
    return UnavailableError(f"{host_of(url)} {cause}")
