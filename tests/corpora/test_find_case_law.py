"""The collector, against a stand-in for Find Case Law on loopback, with a clock of its own."""

import json
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
from typer.testing import CliRunner

from reprolib.cli.collect import commands
from reprolib.corpora import find_case_law
from reprolib.errors import InputError, UnavailableError

JUDGMENT = b'<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"/>'


class Service(HTTPServer):
    """Two entries a page. ``replies`` holds what a path answers before it answers well."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.hashes = dict.fromkeys(["d-f11e", "uksc/2024/2", "uksc/2024/1", "ukhl/1999/7"], "one")
        self.replies, self.asked, self.times, self.now = {}, [], [], 0.0

    def feed(self, page):
        entries = "".join(
            f"<entry><title>Alder v Birch</title><tna:uri>{uri}</tna:uri>"
            f"<tna:contenthash>{digest}</tna:contenthash></entry>"
            for uri, digest in list(self.hashes.items())[2 * page - 2 : 2 * page]
        )
        link = f'<link rel="next" href="{self.address}/atom.xml?page={page + 1}"/>'
        return (
            f'<feed xmlns="http://www.w3.org/2005/Atom" xmlns:tna="{find_case_law.SERVICE}">'
            f"{link * (2 * page < len(self.hashes))}{entries}</feed>"
        ).encode()

    def sleep(self, seconds):
        self.now += seconds


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        service, url = self.server, urlsplit(self.path)
        service.asked.append(self.path)
        service.times.append(service.now)
        page = int(parse_qs(url.query).get("page", [1])[0])
        usual = (200, {}, service.feed(page) if url.path == "/atom.xml" else JUDGMENT)
        status, headers, body = (service.replies.get(url.path) or [usual]).pop(0)
        if status is None:  # hang up
            return
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def service(monkeypatch):
    with Service() as server:
        monkeypatch.setenv("REPROLIB_FIND_CASE_LAW", server.address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(find_case_law, "sleep", server.sleep)
        monkeypatch.setattr(find_case_law, "monotonic", lambda: server.now)
        clock = SimpleNamespace(sleep=server.sleep, time=time.time)
        monkeypatch.setattr("urllib3.util.retry.time", clock)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fates(folder, **options):
    return [fate for _, fate in find_case_law.collect(folder, licensed=True, **options)]


def test_nothing_is_asked_without_the_licence(service, tmp_path):
    result = CliRunner().invoke(commands, [str(tmp_path / "new")])
    assert "licence for computational analysis" in str(result.exception)
    assert not service.asked
    assert not (tmp_path / "new").exists()


def test_the_command_follows_every_page(service, tmp_path):
    options = ["--i-hold-the-licence", "--court", "uksc", "--court", "ewca/civ", "--json"]
    result = CliRunner().invoke(commands, [str(tmp_path), *options])
    assert json.loads(result.stdout) == {"saved": 4, "kept": 0, "missing": 0}
    assert parse_qs(urlsplit(service.asked[0]).query)["court"] == ["uksc", "ewca/civ"]
    assert (tmp_path / "uksc_2024_1.xml").read_bytes() == JUDGMENT
    assert len(json.loads((tmp_path / find_case_law.INDEX).read_text())) == 4


def test_the_pace_keeps_under_a_thousand_requests_in_five_minutes(service, tmp_path):
    fates(tmp_path)
    assert min(b - a for a, b in zip(service.times, service.times[1:], strict=False)) > 300 / 1000


def test_a_limit_asks_for_no_more_than_it_needs(service, tmp_path):
    assert fates(tmp_path, limit=2) == ["saved", "saved"]
    assert len(service.asked) == 3


@pytest.mark.parametrize(
    ("reply", "waits"),
    [
        ((429, {"Retry-After": "77"}, b""), [77, 77]),
        ((429, {"Retry-After": "86400"}, b""), [600, 600]),
        ((429, {"Retry-After": "soon"}, b""), [0.32, 10]),
        ((429, {}, b""), [0.32, 10]),
        ((503, {}, b""), [0.32, 10]),
        ((None, {}, b""), [0.32, 10]),
        ((200, {"Content-Length": 999}, b"<akoma"), [0.32, 0.32]),
    ],
)
def test_a_failure_is_tried_again_after_a_wait(service, tmp_path, reply, waits):
    service.replies["/d-f11e/data.xml"] = [reply, reply]
    assert fates(tmp_path) == ["saved"] * 4
    first, second, third = service.times[1:4]
    assert [second - first, third - second] == pytest.approx(waits)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [((None, {}, b""), "does not answer"), ((200, {"Content-Length": 999}, b"<"), "breaking off")],
)
def test_a_broken_connection_is_named_and_saves_nothing(service, tmp_path, reply, cause):
    service.replies["/d-f11e/data.xml"] = [reply] * 9
    with pytest.raises(UnavailableError, match=cause):
        fates(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_run_that_gives_up_is_resumed(service, tmp_path):
    service.replies["/uksc/2024/1/data.xml"] = [(429, {}, b"")] * 7
    with pytest.raises(UnavailableError, match="HTTP 429"):
        fates(tmp_path)
    assert service.now > 300
    assert fates(tmp_path) == ["kept", "kept", "saved", "saved"]


def test_only_changed_and_lost_judgments_are_fetched_again(service, tmp_path):
    fates(tmp_path)
    service.hashes["uksc/2024/2"] = "two"
    (tmp_path / "ukhl_1999_7.xml").unlink()
    assert fates(tmp_path) == ["kept", "saved", "kept", "saved"]


@pytest.mark.parametrize("reply", [(404, {}, b"Gone"), (200, {}, b"<html>Maintenance</html>")])
def test_what_is_no_judgment_is_not_saved(service, tmp_path, reply):
    service.replies["/d-f11e/data.xml"] = [reply]
    assert fates(tmp_path) == ["missing", "saved", "saved", "saved"]
    assert not (tmp_path / "d-f11e.xml").exists()


def test_redirects_are_followed_within_the_address_only(service, tmp_path, monkeypatch):
    monkeypatch.setenv("REPROLIB_FIND_CASE_LAW", f"{service.address}/mirror")
    service.replies["/mirror/atom.xml"] = [(301, {"Location": "new.xml"}, b"")]
    service.replies["/mirror/new.xml"] = [(301, {"Location": "/elsewhere"}, b"")]
    with pytest.raises(UnavailableError, match="another address"):
        fates(tmp_path)
    assert service.asked[-1] == "/mirror/new.xml"


@pytest.mark.parametrize("folder", ["", "/mirror"])
@pytest.mark.parametrize("host", ["", "http://127.0.0.1:{port}", "https://127.0.0.1:{port}"])
def test_the_path_of_the_feeds_link_is_followed(service, tmp_path, monkeypatch, host, folder):
    monkeypatch.setenv("REPROLIB_FIND_CASE_LAW", service.address + folder)
    service.hashes = {"d-f11e": "one"}
    href = f"{host.format(port=service.server_port)}{folder}/uksc/2031/2/data.xml"
    link = f'<link href="{href}" type="application/akn+xml"/></entry>'.encode()
    service.replies[f"{folder}/atom.xml"] = [(200, {}, service.feed(1).replace(b"</entry>", link))]
    assert fates(tmp_path) == ["saved"]
    assert service.asked[-1] == f"{folder}/uksc/2031/2/data.xml"


def test_a_uri_cannot_name_a_file_outside_the_folder(service, tmp_path):
    service.hashes = {"../outside": "one"}
    with pytest.raises(UnavailableError, match="malformed URI"):
        fates(tmp_path / "judgments")
    assert not list(tmp_path.iterdir())


def test_pages_that_go_in_a_circle_end(service, tmp_path):
    service.replies["/atom.xml"] = [(200, {}, service.feed(1))] * 9
    with pytest.raises(UnavailableError, match="leads back"):
        fates(tmp_path)


def test_a_damaged_index_is_named_and_left_alone(service, tmp_path):
    (tmp_path / find_case_law.INDEX).write_text("[1")
    with pytest.raises(InputError, match="damaged"):
        fates(tmp_path)
    assert (tmp_path / find_case_law.INDEX).read_text() == "[1"


def test_a_real_page_of_the_feed_is_read(service, shared, tmp_path):
    page = (shared / "formats/find-case-law-feed.xml").read_bytes()
    service.replies["/atom.xml"] = [(200, {}, page)]
    entries = [entry for entry, _ in find_case_law.collect(tmp_path, licensed=True)]
    assert entries[1][1:4] == (
        "R v Perry",
        "United Kingdom Supreme Court",
        "2025-04-30T00:00:00+00:00",
    )
    assert len(entries) == page.count(b"<entry>") + 2  # then the stand-in's second page
