"""``reprolib digest``, the report page's places, and a language model on loopback."""

import csv
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from openpyxl import load_workbook

from reprolib.chat import Chat
from reprolib.errors import InputError
from reprolib.summaries import from_triple
from reprolib.summaries.language_model import pick_triple
from reprolib.summaries.places import find_place
from reprolib.summaries.report import report_page
from reprolib.text import Document

SENTENCES = [
    "The issue in this appeal is whether a notice served two days late is valid.",
    "Counsel submits that the appeal should be dismissed.",
    "In my view a late notice is void, because the Act allows no extension.",
    "I would allow the appeal.",
]
DECISION = "\n\n".join(f"{n}. {text}" for n, text in enumerate(SENTENCES, start=1))
RECORD = {"id": "x1", "name": "=Ash <b> v. Oak", "date": "3 June 2020", "text": DECISION}


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Gives its ``answers`` in turn, and then status 404."""
    monkeypatch.setenv("REPROLIB_CACHE", str(tmp_path / "cache"))

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            own.asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200 if own.answers else 404)
            self.end_headers()
            message = {"content": own.answers.pop(0) if own.answers else ""}
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.answers, own.asked, own.url = [], [], f"http://127.0.0.1:{own.server_port}/v1"
        threading.Thread(target=own.serve_forever, args=[0.01], daemon=True).start()
        yield own
        own.shutdown()


def test_a_row_has_the_case_and_its_triple_as_text(tmp_path, reprolib_command):
    (tmp_path / "a.json").write_text(json.dumps([RECORD]))
    reprolib_command("digest", "a.json", "-o", "cases.xlsx", cwd=tmp_path)
    header, cells = load_workbook(tmp_path / "cases.xlsx").active.rows
    row = {name.value: cell.value for name, cell in zip(header, cells, strict=True)}
    assert [row[key] for key in ("record", "id", "name", "court", "date", "outcome")] == [
        *(1, "x1", RECORD["name"], None, "2020-06-03", "allow")
    ]
    assert (row["reason"], row["reason_place"]) == (SENTENCES[2], "para 3")
    assert "check" in row and all(cell.data_type != "f" for cell in cells)


def test_the_four_commands_agree(tmp_path, reprolib_command):
    (tmp_path / "a.json").write_text(json.dumps(RECORD))
    digest, summary, roles, outcome = (
        json.loads(reprolib_command(name, "a.json", "--json", cwd=tmp_path).stdout)
        for name in ("digest", "summarize", "roles", "outcome")
    )
    assert digest["outcome"] == summary["outcome"] == outcome["outcome"] == "allow"
    assert digest["check"] == summary["check"]
    labels = {each["text"]: each["role"] for each in roles["sentences"]}
    assert len(summary["sentences"]) == 3
    for each in summary["sentences"]:
        assert (digest[each["section"]], labels[each["text"]]) == (each["text"], each["section"])


def test_the_page_names_the_case(tmp_path, reprolib_command):
    (tmp_path / "a.json").write_text(json.dumps(RECORD))
    reprolib_command("summarize", "a.json", "--report", "a.html", cwd=tmp_path)
    page = (tmp_path / "a.html").read_text()
    assert "<h1>Summary of =Ash &lt;b&gt; v. Oak</h1>" in page and "2020-06-03" in page


def test_the_page_numbers_only_paragraphs(shared, tmp_path, reprolib_command):
    reprolib_command(
        "summarize", shared / "formats/uksc-2025-13.pdf", "--report", tmp_path / "a.html"
    )
    numbers = re.findall(r'class="number">\[(\d+)\]', (tmp_path / "a.html").read_text())
    assert len(numbers) > 50 and list(map(int, numbers)) == list(range(1, len(numbers) + 1))


def test_an_unnumbered_sentence_can_be_found():
    document = Document.from_text("{}\n\n{} {}\n\n{}".format(*SENTENCES))
    summary = from_triple(document, {"reason": 2}, check=["it is a test"])
    assert find_place(document, summary.sentences[0]).endswith(
        "“Counsel submits that the appeal should”"
    )
    page = report_page(summary)
    assert "block 2</a>" in page and 'data-block="2">Counsel' in page and "it is a test" in page


@pytest.mark.parametrize(
    ("answers", "chosen", "check"),
    [
        (['```json\n{"issue": 2, "reason": "3", "conclusion": [4]}\n```'], [2, 3, 4], "language"),
        (['{"issue": "none", "reason": 3, "conclusion": 4}'], [3, 4], "found no issue"),
        (["None."], [], "found no conclusion"),
        (['{"issue": 0, "reason": 9, "conclusion": 4}'], [4], "reason was sentence 9, of 4"),
        (['{"issue": 1, "reason": 4, "conclusion": 4}'], [1, 4], "reason repeated"),
        (["The tenant won.", "Issue: 1\nReason: 3\nConclusion: 4."], [1, 3, 4], "language"),
    ],
)
def test_a_language_model_chooses_by_number(server, answers, chosen, check):
    server.answers += answers
    summary = pick_triple(Document.from_text(DECISION), Chat(server.url, "m"))
    assert [each.text for each in summary.sentences] == [SENTENCES[n - 1] for n in chosen]
    assert check in "; ".join(summary.check)


def test_an_unusable_answer_and_a_long_decision_are_refused(server):
    with pytest.raises(InputError, match="300,000: nothing was sent"):
        pick_triple(Document.from_sentences([SENTENCES[0]] * 4000), Chat(server.url, "m"))
    assert not server.asked
    server.answers += ["The tenant won.", '{"issue": 1.5, "reason": [2, 3], "conclusion": 4}']
    with pytest.raises(InputError, match="no sentence numbers"):
        pick_triple(Document.from_text(DECISION), Chat(server.url, "m"))


@pytest.mark.parametrize("command", ["digest", "summarize"])
def test_the_commands_use_an_endpoint(server, tmp_path, reprolib_command, command):
    (tmp_path / "a.txt").write_text(DECISION)
    server.answers.append('{"issue": 2, "reason": null, "conclusion": 4}')
    options = "--endpoint", server.url, "--model", "m"
    done = reprolib_command(command, "a.txt", *options, cwd=tmp_path, REPROLIB_CACHE=str(tmp_path))
    assert f"Issue: {SENTENCES[1]} [para 2]" in done.stdout and "Check this:" in done.stdout
    assert [request["model"] for request in server.asked] == ["m"]


def test_a_server_that_stops_answering_ends_the_run(server, tmp_path, reprolib_command):
    records = [{"text": f"{DECISION} It took {n} days."} for n in range(20)]
    (tmp_path / "a.json").write_text(json.dumps(records))
    server.answers.append('{"issue": 1, "reason": 3, "conclusion": 4}')
    options = "--endpoint", server.url, "--model", "m"
    done = reprolib_command(
        "digest", "a.json", *options, cwd=tmp_path, REPROLIB_CACHE=str(tmp_path)
    )
    assert len(list(csv.DictReader(done.stdout.splitlines()))) == 1
    assert (done.returncode, len(server.asked)) == (1, 6)
