"""Download from GitHub, or from the server that stands in for it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import IO
from urllib.parse import quote

from reprolib.corpora import git
from reprolib.corpora.sources import Source
from reprolib.downloads import give_up, host_of, require_answer
from reprolib.errors import InputError, UnavailableError

STALL_SECONDS = 30.0
_ATTEMPTS = 3


def repository_url(source: Source, host: str = "https://github.com") -> str:
    """The source's place on a host. ``REPROLIB_UPSTREAM`` stands in for both of GitHub's."""
    upstream = os.environ.get("REPROLIB_UPSTREAM", "").rstrip("/")
    if upstream and not upstream.startswith(("http://", "https://")):
        raise InputError("REPROLIB_UPSTREAM must start with http:// or https://")
    return f"{upstream or host}/{source.github}"


def file_url(source: Source, path: str) -> str:
    """The URL of one of the source's files."""
    repository = repository_url(source, "https://raw.githubusercontent.com")
    return f"{repository}/{source.commit}/{quote(path)}"


def archive_url(source: Source) -> str:
    """The URL of every file of the source's commit."""
    return f"{repository_url(source)}/archive/{source.commit}.tar.gz"


def download_with_git(
    source: Source, keep: Callable[[str, int, IO[bytes]], None], work: Path
) -> None:
    """Hand the source's files to ``keep``. ``GitError`` means that another way may succeed."""
    url = f"{repository_url(source)}.git"
    require_answer(url)
    if lack := git.lack():
        raise git.GitError(lack)
    if not git.can_filter(url, patience=STALL_SECONDS):
        raise git.GitError(f"{host_of(url)} does not serve parts of it to git")
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            git.fetch_files(
                url,
                source.commit,
                source.wants,
                keep,
                work=work,
                label=source.name,
                patience=STALL_SECONDS,
            )
            return
        except git.GitError as error:
            if "too slow" in str(error):
                raise give_up(url, "stopped sending", waited=STALL_SECONDS) from error
            if attempt == _ATTEMPTS:
                raise


def download(url: str, target: Path, *, label: str) -> None:
    """Write one file or archive to ``target``, with a progress bar."""
    import requests
    from tqdm import tqdm

    target.parent.mkdir(parents=True, exist_ok=True)
    for _ in range(_ATTEMPTS):
        try:
            with requests.get(url, stream=True, timeout=STALL_SECONDS) as reply:
                if not reply.ok:
                    raise UnavailableError(f"{host_of(url)} answered with HTTP {reply.status_code}")
                size = int(reply.headers.get("Content-Length", 0))
                bar = tqdm(desc=label, total=size, unit="B", unit_scale=True, leave=False)
                with bar, target.open("wb") as file:
                    for chunk in reply.iter_content(1 << 16):
                        bar.update(file.write(chunk))
            return
        except requests.RequestException as error:
            if "timed out" in str(error):  # half-way through, requests raises no Timeout
                raise give_up(url, "stopped sending", waited=STALL_SECONDS) from error
    raise UnavailableError(f"the download from {host_of(url)} broke off {_ATTEMPTS} times")
