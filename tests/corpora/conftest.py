"""A stand-in for GitHub on loopback, and two small sources that it serves."""

import gzip
import hashlib
import io
import os
import subprocess
import tarfile
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reprolib import downloads
from reprolib.corpora import SOURCES
from reprolib.corpora.sources import Source


class GitHub(ThreadingHTTPServer):
    """Serves ``pages``, and the repositories under ``root`` through git's own server.

    The first ``breaks`` downloads stop half-way, for ``pause`` s. ``to_git`` holds each request
    that git's server answered, with the answer's size, and ``status`` replaces its answers to POST.
    """

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.downloads, self.breaks, self.pause = {}, [], 0, 0
        self.root, self.to_git, self.status = root, [], 200
        self.environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}

    def git(self, source, *arguments, given=None):
        command = ["git", f"--git-dir={self.root / source.github}.git", *arguments]
        return subprocess.run(
            command, input=given, env=self.environment, capture_output=True, check=True
        ).stdout

    def commit(self, source, *trees):
        """Give the source a repository with these commits, and pin it to the last but one."""
        (self.root / source.github).parent.mkdir(parents=True, exist_ok=True)
        self.git(source, "init", "--bare")
        for setting in "allowFilter", "allowAnySHA1InWant":
            self.git(source, "config", f"uploadpack.{setting}", "true")
        script = []
        for tree in *trees, {"later.txt": b"The branch has moved on."}:
            script.append(b"commit refs/heads/main\ncommitter A <a@b> 0 +0000\ndata 0\ndeleteall\n")
            for path, data in tree.items():
                mode, data = (120000, data.encode()) if isinstance(data, str) else (100644, data)
                script.append(b"M %d inline %b\ndata %d\n" % (mode, path.encode(), len(data)))
                script.append(data + b"\n")
        self.git(source, "fast-import", "--force", given=b"".join(script))
        return replace(source, commit=self.git(source, "rev-parse", "main~").decode().strip())

    @staticmethod
    def pack(files, mode="w:gz"):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode=mode) as tar:
            for name, contents in files.items():
                member = tarfile.TarInfo(name)
                if isinstance(contents, str):
                    member.type, member.linkname = tarfile.SYMTYPE, contents
                    tar.addfile(member)
                else:
                    member.size = len(contents)
                    tar.addfile(member, io.BytesIO(contents))
        return packed.getvalue()

    def publish(self, source, files):
        if source.file:
            self.pages[f"/{source.github}/{source.commit}/{source.file}"] = files[source.file]
        else:
            tree = {f"repository-{source.commit}/{name}": data for name, data in files.items()}
            self.pages[f"/{source.github}/archive/{source.commit}.tar.gz"] = self.pack(tree)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        path, _, query = self.path.removeprefix("http://" + self.headers["Host"]).partition("?")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = gzip.decompress(body) if self.headers.get("Content-Encoding") else body
        request = {
            "GIT_PROJECT_ROOT": str(server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "PATH_INFO": path,
            "QUERY_STRING": query,
        }
        answer = subprocess.run(
            ["git", "http-backend"],
            input=body,
            env=server.environment | request,
            capture_output=True,
        )
        headers, _, page = answer.stdout.partition(b"\r\n\r\n")
        if b"Status: 404" in headers:
            self.send_error(404)
            return
        server.to_git.append((self.command, len(page)))
        has_files = b"packfile" in page and b"deepen" not in body
        server.breaks -= has_files
        broken = has_files and server.breaks >= 0
        self.send_response(server.status if body else 200)
        self.send_header("WWW-Authenticate", 'Basic realm="git"')
        self.send_header("Content-Length", str(len(page)))
        self.flush_headers()
        self.wfile.write(headers + b"\r\n\r\n" + (page[: len(page) // 2] if broken else page))
        time.sleep(server.pause * broken)

    def do_GET(self):
        if ".git/" in self.path:
            self.do_POST()
            return
        self.server.downloads.append(self.path)
        if (page := self.server.pages.get(self.path)) is None:
            self.send_error(404)
            return
        self.server.breaks -= 1
        broken = self.server.breaks >= 0
        self.send_response(200)
        if broken or "/archive/" not in self.path:  # GitHub gives no length for an archive
            self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        self.wfile.write(page[: len(page) // 2] if broken else page)
        time.sleep(self.server.pause)

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REPROLIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("REPROLIB_MIRROR", raising=False)
    monkeypatch.setattr(downloads, "_silent", {})
    return tmp_path / "cache"


@pytest.fixture
def github(cache, monkeypatch, tmp_path_factory):
    with GitHub(tmp_path_factory.mktemp("github")) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("REPROLIB_UPSTREAM", f"http://127.0.0.1:{server.server_port}/")
        yield server
        server.shutdown()


@pytest.fixture
def files(github, monkeypatch):
    """Pin and publish the sources ``tree`` and ``single``, and give each one's files.

    They are published as a proxy of files and archives has them, with no git.
    """
    contents = {
        "tree": {
            "data/B.txt": b"Allowed.\r\n",
            "data/[a] b.txt": b"$Format:%H$ $Id$\n",
            "data/a/é.txt": "Rejeté.\n".encode(),
            "data/empty.txt": b"",
            "data/same.txt": b"Allowed.\r\n",
        },
        "single": {"data/cases.json": b'{"cases": []}'},
    }
    for name, where in (
        ("tree", {"paths": r"data/.+\.txt"}),
        ("single", {"file": "data/cases.json"}),
    ):
        listing = "".join(
            f"{hashlib.sha256(data).hexdigest()}  {path}\n" for path, data in contents[name].items()
        )
        source = Source(
            name=name,
            **dict.fromkeys(("about", "makers", "licence"), "made up"),
            github=f"someone/{name}",
            commit="c0ffee",
            size=sum(map(len, contents[name].values())),
            digest=hashlib.sha256(listing.encode()).hexdigest(),
            **where,
        )
        monkeypatch.setitem(SOURCES, name, source)
        github.publish(source, contents[name] | {"README.md": b"not wanted"})
    return contents
