import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from reprolib.chat import Chat
from reprolib.cli.keystatements import commands
from reprolib.errors import InputError, UnavailableError
from reprolib.keypoints import LanguageModelSegmenter, texts_of
from reprolib.keypoints.segmenting.language_model import locate
from reprolib.text import Document

FIRST, SECOND = "Fines keep poor families away.", "They cost more to collect than they raise."
POST = Document.from_text(f"Good evening to you all. {FIRST} I see it weekly.\r\n\r\n{SECOND}")


def completion(content, ending="stop"):
    return {"choices": [{"finish_reason": ending, "message": {"content": content}}]}


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            own.requests.append((self.path, self.headers, body))
            refuses = own.fixed_temperature and "temperature" in body
            reply = {"error": {"param": "temperature"}} if refuses else own.reply
            self.send_response(400 if refuses else own.status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Location", f"{own.url}/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.requests, own.status, own.reply = [], 200, completion(f"{FIRST}\n{SECOND}")
        own.fixed_temperature = False
        own.url = f"http://127.0.0.1:{own.server_port}/v1"
        threading.Thread(target=own.serve_forever, args=[0.01], daemon=True).start()
        yield own
        own.shutdown()


def test_an_answer_is_asked_for_once_and_kept(server, tmp_path):
    for _ in range(2):
        spans = LanguageModelSegmenter(server.url, "small", answers=tmp_path).segment(POST, "Fines")
        assert texts_of(POST, spans) == [FIRST, SECOND]
    [(path, _, body)] = server.requests
    assert (path, body["model"], body["temperature"]) == ("/v1/chat/completions", "small", 0)
    assert POST.text in body["messages"][-1]["content"]
    LanguageModelSegmenter(server.url, "large", answers=tmp_path).segment(POST, "Fines")
    assert len(server.requests) == 2


def test_only_our_own_key_is_sent_and_it_is_not_kept(server, tmp_path, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "meant-for-another")
    monkeypatch.setenv("REPROLIB_LLM_KEY", "made-up")
    LanguageModelSegmenter(server.url, "small", answers=tmp_path).segment(POST, "Fines")
    headers = server.requests[0][1]
    assert headers["Authorization"] == "Bearer made-up"
    assert "meant-for-another" not in str(headers)
    assert "made-up" not in next(tmp_path.iterdir()).read_text()


@pytest.mark.parametrize(
    ("status", "reply", "message"),
    [
        (401, {}, "REPROLIB_LLM_KEY"),
        (500, {}, "status 500"),
        (307, {}, "status 307: it redirects"),
        (429, {"error": {"message": "No credit\nleft."}}, "429: No credit left.$"),
        (404, {"error": "model 'm' not found"}, "404: model 'm' not found"),
        (400, [{"error": {"message": "Too long"}}], "400: Too long"),
        (422, {"detail": "No such role"}, "422: No such role"),
        (200, {"error": {"message": "Overloaded"}}, "Overloaded"),
        (200, {"choices": [{"message": {"refusal": "I cannot."}}]}, "refused: I cannot."),
        (200, completion("<think>Perhaps fines"), "unfinished"),
        (200, completion("Fines keep", "content_filter"), "content_filter"),
        (200, {"hello": 1}, "chat completion"),
        (200, [], "chat completion"),
        (200, completion(None), "empty"),
        (200, completion("Fines keep", "length"), "unfinished"),
    ],
)
def test_a_failure_is_explained_and_not_kept(server, tmp_path, status, reply, message):
    server.status, server.reply = status, reply
    with pytest.raises(UnavailableError, match=message):
        LanguageModelSegmenter(server.url, "m", answers=tmp_path, retries=0).segment(POST, "Fines")
    assert len(server.requests) == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "reply",
    [
        completion(FIRST, "eos"),
        completion(FIRST, "end_turn"),
        completion(FIRST, None),
        completion([{"type": "thinking", "text": SECOND}, {"type": "text", "text": FIRST}]),
        completion(f"<think>{SECOND}</think>\n{FIRST}"),
        completion(f"{SECOND}\n</think>\n{FIRST}"),
        completion(f"[THINK]{SECOND}[/THINK]{FIRST}"),
    ],
)
def test_servers_differ_in_how_they_answer(server, tmp_path, reply):
    server.reply, server.fixed_temperature = reply, True
    assert Chat(server.url, "m", answers=tmp_path).ask("Why?") == FIRST


def test_no_proxy_is_given_the_text_and_no_message_shows_the_key(server, tmp_path, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    monkeypatch.setenv("REPROLIB_LLM_KEY", "made-up")
    server.status, server.reply = 401, {"error": "made-up is wrong"}
    with pytest.raises(UnavailableError, match=r"401: \*\*\* is wrong"):
        Chat(server.url, "m", answers=tmp_path).ask("Why?")
    assert server.requests[0][0] == "/v1/chat/completions"  # a proxy is sent the whole address


def test_a_damaged_answer_is_asked_for_again(server, tmp_path):
    chat = Chat(server.url, "m", answers=tmp_path)
    answer = chat.ask("Why?")
    next(tmp_path.iterdir()).write_text("{")
    assert chat.ask("Why?") == answer


def test_a_server_that_has_stopped(server, tmp_path):
    server.shutdown()
    server.server_close()
    with pytest.raises(UnavailableError, match="does not answer"):
        LanguageModelSegmenter(server.url, "m", answers=tmp_path, retries=0).segment(POST, "Fines")


@pytest.mark.parametrize("endpoint", ["", "127.0.0.1:80", "http://", "http://a:b@127.0.0.1/v1"])
def test_there_is_no_default_endpoint(endpoint):
    with pytest.raises(InputError, match="plain address"):
        LanguageModelSegmenter(endpoint, "small")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (f'1. "{SECOND}"\n- **{FIRST}**', [FIRST, SECOND]),
        (json.dumps([FIRST, SECOND], indent=1), [FIRST, SECOND]),
        ("fines keep poor familes away", [FIRST]),
        ("Collecting costs more than is raised", [SECOND]),
        (f"{FIRST}\n{FIRST}.\nkeep poor families", [FIRST]),
        (f"Here are the statements:\n{FIRST}", [FIRST]),
        ("Parking is too dear in town.", []),
        ("NONE", []),
    ],
)
def test_answers_map_back_to_the_source(answer, expected):
    assert texts_of(POST, locate(answer, POST)) == expected


def test_the_command(server, tmp_path):
    (tmp_path / "post.txt").write_bytes(POST.text.encode())
    given = [str(tmp_path / "post.txt"), "--topic", "Fines", "--endpoint", server.url]
    assert "both" in str(CliRunner().invoke(commands, given).exception)
    assert not server.requests
    result = CliRunner().invoke(commands, [*given, "--model", "m", "--answers", str(tmp_path)])
    assert result.stdout.splitlines() == [FIRST, SECOND]
