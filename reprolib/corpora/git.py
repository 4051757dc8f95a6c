"""Take some files of one commit from a git server, and download no others.

One fetch brings the commit's folders without any file's contents, and a second the wanted files.
Nothing is checked out, so no attribute, filter or setting changes a byte, and no unwanted name has
to be legal on this system.
"""

import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

_OLDEST = (2, 31)  # the first to take settings from the environment
# The user's ways to reach a server. Git's other variables, as in a hook, name another repository.
_KEPT = re.compile(r"GIT_(SSL_|(HTTP_)?PROXY_|EXEC_PATH|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))")
_FETCH = ("fetch", "origin", "--filter=blob:none", "--no-tags", "--no-auto-gc", "--progress")


class GitError(Exception):
    """Why git could not deliver the files."""


@cache
def lack() -> str:
    """What is wrong with this machine's git, if anything."""
    try:
        printed = subprocess.run(["git", "--version"], capture_output=True).stdout
    except OSError:
        printed = b""
    version = tuple(map(int, re.findall(rb"\d+", printed)[:2]))
    return "" if version >= _OLDEST else "git {}.{} or later is not installed".format(*_OLDEST)


def can_filter(url: str, *, patience: float) -> bool:
    """Whether this is a repository that can leave files out. Another would send them all."""
    import requests

    try:
        with requests.get(
            f"{url}/info/refs?service=git-upload-pack",
            headers={"Git-Protocol": "version=2"},
            timeout=patience,
        ) as reply:
            from_git = "x-git-upload-pack" in reply.headers.get("Content-Type", "")
            return from_git and b" filter" in reply.content
    except requests.RequestException:
        return False


def fetch_files(
    url: str,
    commit: str,
    wants: Callable[[str], bool],
    keep: Callable[[str, int, IO[bytes]], None],
    *,
    work: Path,
    label: str,
    patience: float,
) -> None:
    """Call ``keep`` with each wanted file's path and size, and a stream that starts with it."""
    with TemporaryDirectory(dir=work, ignore_cleanup_errors=True) as folder:
        git = _Repository(Path(folder).resolve(), url, label, patience)
        git.run("init", "--bare", "--template=", "--object-format=sha1")
        git.run(*_FETCH, "--depth=1", commit)
        listing = git.run("ls-tree", "-r", "-z", commit).decode(errors="replace")
        regular = re.findall(r"(?:^|\0)100\d{3} blob (\w+)\t([^\0]+)", listing)
        blobs = {path: blob for blob, path in regular if wants(path)}
        if not blobs:
            raise GitError("the commit has none of the files")
        git.run(*_FETCH, "--stdin", lines=list(blobs.values()))
        with git.start("cat-file", "--batch", lines=list(blobs.values())) as process:
            stream = cast(IO[bytes], process.stdout)
            for path in blobs:
                if not (header := re.fullmatch(rb"\w+ blob (\d+)\n", stream.readline())):
                    raise GitError("a file did not arrive")
                keep(path, int(header[1]), stream)
                stream.readline()


class _Repository:
    """A bare repository, in which git asks no questions and shows its progress as our bar."""

    def __init__(self, folder: Path, url: str, label: str, patience: float) -> None:
        from requests.utils import get_environ_proxies, select_proxy

        settings = {
            "remote.origin.url": url,
            "remote.origin.promisor": "true",
            f"url.{url}.insteadOf": url,  # outranks a user's rule that turns GitHub's URLs to SSH
            "protocol.version": "2",
            "fetch.negotiationAlgorithm": "noop",  # having the commit would pass for having all
            "fetch.fsckObjects": "false",  # the digest is the check
            "fetch.unpackLimit": "1",
            "credential.helper": "",
            "core.hooksPath": os.devnull,
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": str(max(1, round(patience))),
        }
        if proxy := select_proxy(url, get_environ_proxies(url)):  # git misses the system's own
            settings["http.proxy"] = proxy
        self.folder, self.label = folder, label
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or _KEPT.match(name)
        }
        self.environment.update(GIT_DIR=str(folder), GIT_CONFIG_COUNT=str(len(settings)))
        self.environment.update(GIT_TERMINAL_PROMPT="0", GIT_ASKPASS="", LC_ALL="C")
        for i, (key, value) in enumerate(settings.items()):  # a command line would show a password
            self.environment |= {f"GIT_CONFIG_KEY_{i}": key, f"GIT_CONFIG_VALUE_{i}": value}

    @contextmanager
    def start(
        self, *arguments: str, lines: list[str] | None = None
    ) -> Iterator["subprocess.Popen[bytes]"]:
        """Start a command on these lines of input. It does not outlive the block."""
        (given := self.folder / "input").write_bytes("\n".join([*(lines or ()), ""]).encode())
        with (
            given.open("rb") as stdin,
            subprocess.Popen(
                ["git", *arguments],
                env=self.environment,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if arguments[0] == "fetch" else subprocess.DEVNULL,
            ) as process,
        ):
            try:
                yield process
            finally:
                process.kill()

    def run(self, *arguments: str, lines: list[str] | None = None) -> bytes:
        """What a command prints. With ``lines``, a bar counts how many of them have arrived."""
        from tqdm import tqdm

        printed = b""
        with (
            self.start(*arguments, lines=lines) as process,
            tqdm(lines, desc=self.label, unit="file", leave=False, disable=not lines) as bar,
        ):
            while more := os.read(cast(IO[bytes], process.stdout).fileno(), 1 << 16):
                printed += more
                if counts := re.findall(rb"Receiving objects: +\d+% \((\d+)/", more):
                    bar.update(int(counts[-1]) - bar.n)
            if process.wait():
                cause = re.search(r"(?:error|fatal): (.+)", printed.decode(errors="replace"))
                raise GitError(f"git {arguments[0]} failed" + (f" ({cause[1]})" if cause else ""))
        return printed
