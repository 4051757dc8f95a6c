"""A stand-in for GitHub on loopback, and two small sources that it serves."""

import hashlib
import io
import tarfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reprolib.corpora import SOURCES, upstream
from reprolib.corpora.sources import Source


class GitHub(ThreadingHTTPServer):
    """Serves ``pages``. The first ``breaks`` downloads stop half-way, for ``pause`` s."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.downloads, self.breaks, self.pause = {}, [], 0, 0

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
    def do_GET(self):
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
    monkeypatch.setattr(upstream, "_silent", {})
    return tmp_path / "cache"


@pytest.fixture
def github(cache, monkeypatch):
    with GitHub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("REPROLIB_UPSTREAM", f"http://127.0.0.1:{server.server_port}/")
        yield server
        server.shutdown()


@pytest.fixture
def files(github, monkeypatch):
    """Pin and publish the sources ``tree`` and ``single``, and give each one's files."""
    contents = {
        "tree": {"data/B.txt": b"Allowed.\r\n", "data/a/é.txt": "Rejeté.\n".encode()},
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
