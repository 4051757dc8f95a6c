import io
import textwrap
import zipfile
from contextlib import suppress
from pathlib import Path

import docx
import pypdfium2 as pdfium
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from reprolib.errors import InputError
from reprolib.readers import decisions
from reprolib.readers.decisions import parse_decision, read_decision
from reprolib.readers.records import Source
from reprolib.text.rulings import court_ruling

# Model-written. Each paragraph has its number, or None, and its sentences.
FACTS = [
    (
        str(number),
        [
            f"The tenant of flat {number} was served with a notice to quit under s. 21 of the Act, "
            f"and says that it came {number + 1} days too late to have any effect on her tenancy.",
            f"The landlord of flat {number} relies on Alder Ltd. v. Birch Inc. at para. 12.",
        ],
    )
    for number in range(1, 31)
]
JUDGMENT = [
    (None, ["LORD ASH:"]),
    (None, ["The facts"]),
    *FACTS,
    ("31", ["I would allow the appeal."]),
    (None, ["LADY BEECH: (dissenting)"]),
    ("32", ["I would dismiss the appeal."]),
]
COVER = ["Tenant v Landlord", "Jo Elm KC (instructed by Fir LLP) for the Appellant"]
PRINTED = [f"{n}. " * bool(n) + " ".join(sentences) for n, sentences in JUDGMENT]
AKN = '<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0">{}</akomaNtoso>'
W = nsdecls("w")


def as_akoma_ntoso():
    body = "".join(
        f"<paragraph><num>{n}.</num><content><p>{' '.join(sentences)}"
        "<authorialNote><p>A footnote.</p></authorialNote></p></content></paragraph>"
        if n
        else f"<level><heading>{sentences[0]}</heading></level>"
        for n, sentences in JUDGMENT
    )
    cover = "".join(f"<p>{line}</p>" for line in COVER)
    return AKN.format(
        f"<meta>Data.</meta><header>{cover}</header><judgmentBody>{body}</judgmentBody>"
    )


def as_html():
    body = "".join(
        f"<li value={n}>{'<br>'.join(textwrap.wrap(' '.join(sentences)))}</li>"
        if n
        else f"<p><b>{sentences[0]}</b></p>"
        for n, sentences in JUDGMENT
    )
    return (
        "<html><script>run()</script><nav>Go home.</nav><p>"
        + "<p>".join(COVER)
        + f"<ol>{body}</ol><p>[<a href=/>Home</a>] [<a href=/h>Help</a>]<footer>All ours.</footer>"
    )


def word_file(paragraphs, numbering=""):
    """Each paragraph is text, or the XML inside a w:p."""
    document, data = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Approved judgment."
    if numbering:
        document.part.numbering_part.element[:] = parse_xml(f"<w:n {W}>{numbering}</w:n>")
    for content in paragraphs:
        inner = content if content.startswith("<") else run(content)
        document.element.body.insert(-1, parse_xml(f"<w:p {W}>{inner}</w:p>"))
    document.save(data)
    return data.getvalue()


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def numbered(text, level=0, instance=1):
    number = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{instance}"/></w:numPr>'
    return f"<w:pPr>{number}</w:pPr>{run(text)}"


NUMBERING = """<w:abstractNum w:abstractNumId="0">
  <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
  <w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerRoman"/>
    <w:lvlText w:val="(%2)"/></w:lvl>
</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/>
  <w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>"""


def as_word():
    body = [numbered(" ".join(sentences)) if n else sentences[0] for n, sentences in JUDGMENT]
    return word_file([*COVER, *body], NUMBERING)


class Report(FPDF):
    def header(self):
        self.set_font("Times", size=12)
        self.cell(text="Approved judgment: Tenant v Landlord", new_x="LMARGIN")
        self.ln(15)

    def footer(self):
        self.set_y(-15)
        self.cell(text=f"Page {self.page_no()}")


def as_pdf(*, gap=4, columns=1, password=None, paragraphs=(*COVER, *PRINTED)):
    pdf = Report()
    if password:
        pdf.set_encryption(owner_password="owner", user_password=password)
    pdf.add_page()
    with pdf.text_columns(ncols=columns, line_height=1.5) as flow:
        for text in paragraphs:
            with flow.paragraph(bottom_margin=gap) as paragraph:
                paragraph.write(text)
    return bytes(pdf.output())


def scanned(text_pages=0):
    pdf = FPDF()
    pdf.set_font("Times")
    for page in range(text_pages):
        pdf.add_page()
        pdf.multi_cell(0, text=PRINTED[2 + page])
    pdf.add_page()
    pdf.image(Image.new("L", (20, 28)), x=0, y=0, w=200)
    pdf.text(10, 10, "Filed 3 May")
    return bytes(pdf.output())


@pytest.fixture
def read(tmp_path):
    def read(content, suffix=".txt", **options):
        path = tmp_path / f"case{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_decision(path, **options)

    return read


def structure(document):
    found = [(paragraph.number, []) for paragraph in document.paragraphs]
    for sentence in document.sentences:
        assert document.text[sentence.start : sentence.end] == sentence.text
        found[sentence.paragraph][1].append(" ".join(sentence.text.split()))
    return found


FORMATS = {
    "text": (".txt", lambda: "\n".join(PRINTED)),
    "wrapped": (".txt", lambda: "\n\n".join(map(textwrap.fill, PRINTED)).replace("\n", "\r\n")),
    "UTF-16": (".TXT", lambda: "\n\n".join(PRINTED).encode("utf-16")),
    "Akoma Ntoso": (".xml", as_akoma_ntoso),
    "HTML": (".html", as_html),
    "HTML, misnamed": (".txt", as_html),
    "DOCX": (".docx", as_word),
    "PDF": (".pdf", as_pdf),
    "PDF without gaps": (".pdf", lambda: as_pdf(gap=0)),
    "PDF in columns": (".pdf", lambda: as_pdf(columns=2)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_judgment(read, name):
    suffix, write = FORMATS[name]
    document = read(write(), suffix)
    assert structure(document) == JUDGMENT
    assert [p.heading for p in document.paragraphs] == [number is None for number, _ in JUDGMENT]
    assert [(opinion.judge, opinion.dissenting) for opinion in document.opinions] == [
        ("Lord Ash", False),
        ("Lady Beech", True),
    ]


def test_plain_text_is_kept_whole_and_its_cover_is_no_prose(read):
    text = "Held: the notice was late.\r\n\r\n" + "\r\n\r\n".join(PRINTED) + " Fin de l’arrêt.\r\n"
    document = read(text.encode("cp1252"))
    assert document.text == text
    assert document.texts[0] == "Held: the notice was late." and document.paragraphs[0].heading


def test_unsigned_reasons_are_not_taken_for_a_cover(read):
    text = "\n\n".join([*PRINTED[2:5], "LADY BEECH:", "4. I agree.", "5. " + PRINTED[9][3:] * 5])
    document = read("<p>" + text.replace("\n\n", "<p>"), ".html")
    assert [paragraph.number for paragraph in document.paragraphs] == [
        "1",
        "2",
        "3",
        None,
        "4",
        "5",
    ]


def test_lines_are_sentences_on_request(read):
    assert read("It was late. It is void.\nCosts\n", lines=True).texts == [
        "It was late. It is void.",
        "Costs",
    ]
    assert read("<p>Late. Void.<p>Costs", ".html", lines=True).texts == ["Late. Void.", "Costs"]


@pytest.mark.parametrize(
    ("paragraphs", "numbers", "reason"),
    [
        (["1 It was late.", "2 It is void."], ["1", "2"], "bare numbers in sequence"),
        (["[1] It was late.", "12 May was a Sunday."], ["1", None], "a date is no number"),
        (["4. He said:", "29. It was late.", "5. I agree."], ["4", None, "5"], "a quoted number"),
        (
            ["8. She asks for:", "8.1 an order;", "3.5.06 Served."],
            ["8", "8.1", None],
            "sub-numbers",
        ),
        (["1. I agree.", "1. So do I.", "2. It is void."], ["1", "1", "2"], "a restart"),
    ],
)
def test_paragraph_numbers(read, paragraphs, numbers, reason):
    assert [p.number for p in read("\n\n".join(paragraphs)).paragraphs] == numbers, reason


LONG = "The notice was served on the tenant at her flat on the third of May and"


@pytest.mark.parametrize(
    ("html", "sentences"),
    [
        ("<p>It is v<i>oi</i>d.<style>p{}</style><p hidden>No.", ["It is void."]),
        ("<p>It is void.<sup>3</sup> It is 9 m<sup>2</sup>.", ["It is void.", "It is 9 m2."]),
        ('<p>Void.<a href="#_ftn1">[1]</a><p><a name="_ftn1">[1]</a> A note.', ["Void."]),
        ('<p>See <a href="#p2">[2]</a>.<p id="p2">[2] Void.', ["See [2].", "Void."]),
        ('<p>It is void indeed.<div class="footnotes"><p>A note.</div>', ["It is void indeed."]),
        ('<div class="has-sidebar"><p>It is void.</div><div id="menu">Go.</div>', ["It is void."]),
        ('<p>See <a href="/c">Alder Ltd v Birch Inc</a>.', ["See Alder Ltd v Birch Inc."]),
        ("<p>Sign in.</p><main><p>The notice is void.</main>", ["The notice is void."]),
        (f"<p>{LONG}<p>- 2 -<p>Ms Elm read it.", [f"{LONG} Ms Elm read it."]),
        ("<table><tr><td>1<td>Late.<tr><td>2<td>Void.</table>", ["Late.", "Void."]),
        ("<p>The facts<br><br>It was<br>late.", ["The facts", "It was late."]),
        ("<pre>It was\nlate.\n\nIt is void.</pre>", ["It was late.", "It is void."]),
        ("<body><p>Late.</body></html><p>Void.", ["Late.", "Void."]),
        ("<p>" + "<font>" * 400 + "Late.<p>Void.", ["Late.", "Void."]),
        ("<p>a &lt;b&gt; is&nbsp;not&shy;ed.", ["a <b> is noted."]),
        ('<meta charset="iso-8859-1"><p>L’arrêt.'.encode("cp1252"), ["L’arrêt."]),
        ('<meta charset="iso-8859-7"><p>Η έφεση.'.encode("iso-8859-7"), ["Η έφεση."]),
    ],
    ids=range(17),
)
def test_web_pages(read, html, sentences):
    assert read(html, ".html").texts == sentences


def styled_pdf():
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Times", size=12)
    pdf.multi_cell(0, text="It is **late** and __void__ and --spent-- now.", markdown=True)
    pdf.text(40, 30, "So it was said.")
    return bytes(pdf.output())


STYLED = (
    '<p>It is <b>late</b> and <span style="font-style: italic">void</span> and <u>spent</u> now.'
    '</p><p style="margin-left:0.5in">So it was said.</p>'
)
STYLED_RUNS = [
    ("It is ", ""),
    ("late", "<w:b/>"),
    (" and ", '<w:b w:val="0"/>'),
    ("void", "<w:i/>"),
    (" and ", ""),
    ("spent", '<w:u w:val="single"/>'),
    (" now.", ""),
]


@pytest.mark.parametrize("suffix", [".html", ".xml", ".docx", ".pdf"])
def test_emphasis(read, suffix):
    quoted = '<w:pPr><w:ind w:left="720"/></w:pPr>' + run("So it was said.")
    content = {
        ".html": STYLED,
        ".xml": AKN.format(STYLED),
        ".docx": word_file(["".join(run(*styled) for styled in STYLED_RUNS), quoted]),
        ".pdf": styled_pdf(),
    }
    document = read(content[suffix], suffix)
    assert {span.label: document.text[span.start : span.end] for span in document.emphasis} == {
        "bold": "late",
        "italic": "void",
        "underline": "spent",
        "indent": "So it was said.",
    }


def test_an_indent_is_measured_from_the_bodys_margin(read):
    html = f'<blockquote><p>{LONG} left.<p style="margin-left:1cm">So it was said.</blockquote>'
    document = read(html, ".html")
    assert [document.text[start:end] for start, end, *_ in document.emphasis] == ["So it was said."]


def test_word_counts_as_word_shows(read):
    items = [(0, 1), (1, 1), (1, 1), (0, 1), (1, 1), (0, 0), (0, 2), (0, 2)]
    document = read(word_file([numbered("Void.", *item) for item in items], NUMBERING), ".docx")
    shown = ["1. ", "(i) ", "(ii) ", "2. ", "(i) ", "", "7. ", "8. "]
    assert document.text.split("\n\n") == [f"{number}Void." for number in shown]


def test_word_accepts_tracked_changes_and_reads_inside_tags(read):
    changed = (
        run("The appeal in ")
        + f"<w:smartTag>{run('Leeds')}</w:smartTag><w:del>{run(' fails')}</w:del>"
        + f"<w:ins>{run(' succeeds.')}</w:ins>{run(' Secret.', '<w:vanish/>')}"
    )
    assert read(word_file([changed]), ".docx").texts == ["The appeal in Leeds succeeds."]


def test_pdf_drops_footnotes_and_keeps_small_quotations(read):
    pdf = FPDF()
    pdf.set_font("Times", size=12)
    pdf.add_page()
    pdf.write_html(f"<p>{LONG} was late.<sup>1</sup> {LONG} is void. {LONG} is spent.</p>")
    pdf.set_font_size(9)
    pdf.text(30, 60, "2 days is enough, said the judge.")
    pdf.text(10, 270, "1 See the Act.")
    assert read(bytes(pdf.output()), ".pdf").texts == [
        *(f"{LONG} {end}." for end in ("was late", "is void", "is spent")),
        "2 days is enough, said the judge.",
    ]


def test_pdf_mends_only_the_hyphens_of_line_breaks(read):
    pdf = FPDF()
    pdf.set_font("Times", size=12)
    pdf.add_page()
    for line, text in enumerate(
        ["The landlord says that the land-", "lord may cross-", "appeal that appeal."]
    ):
        pdf.text(10, 20 + 5 * line, text)
    assert read(bytes(pdf.output()), ".pdf").text == (
        "The landlord says that the landlord may cross-appeal that appeal."
    )


def test_a_scanned_page_among_others_is_reported(read, caplog):
    assert len(read(scanned(text_pages=3), ".pdf").paragraphs) == 3
    assert "scanned pages were not read: 4" in caplog.text


def zipped(name, content):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


REFUSALS = {
    "empty": (".txt", lambda: b"", "empty"),
    "blank": (".html", lambda: "<html><script>run()</script></html>", "holds no words"),
    "page number": (".txt", lambda: "Page 2", "holds no words"),
    "binary": (".txt", lambda: b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    "scanned": (".pdf", scanned, "scanned"),
    "encrypted PDF": (".pdf", lambda: as_pdf(password="x", paragraphs=COVER), "encrypted"),
    "cut PDF": (".pdf", lambda: as_pdf(paragraphs=COVER)[:300], "damaged"),
    "error page": (".pdf", lambda: "<html>Not found", "no PDF at all"),
    "encrypted DOCX": (".docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", "encrypted"),
    "cut DOCX": (".docx", lambda: word_file(COVER)[:-99], "damaged"),
    "hollow DOCX": (".docx", lambda: zipped("word/document.xml", "<"), "damaged"),
    "other zip": (".docx", lambda: zipped("a.txt", "Void."), "no Word document"),
    "zip that swells": (".docx", lambda: zipped("word/x", bytes(21_000_000)), "times its size"),
    "RTF": (".doc", lambda: r"{\rtf1 Void.}", "RTF"),
    "cut XML": (".xml", lambda: as_akoma_ntoso()[:-99], "damaged at line 1"),
    "other XML": (".xml", lambda: "<feed><p>Void.</p></feed>", "not Akoma Ntoso"),
    "deep HTML": (".html", lambda: "<p>Late." + "<div>" * 5000 + "Void.", "nested too deeply"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusals_name_file_and_cause(read, name):
    suffix, write, cause = REFUSALS[name]
    with pytest.raises(InputError, match=f"case{suffix}: .*{cause}"):
        read(write(), suffix)


def test_xml_loads_nothing_from_outside(read, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("Secret.")
    (rules := tmp_path / "rules.dtd").write_text('<!ENTITY x "Secret.">')
    body = AKN.format("<p>Void. &x;</p>")
    with pytest.raises(InputError, match="declares entities"):
        read(f'<!DOCTYPE a [<!ENTITY x SYSTEM "{secret.as_uri()}">]>{body}', ".xml")
    assert read(f'<!DOCTYPE a SYSTEM "{rules.as_uri()}">{body}', ".xml").text == "Void."


def test_limits_and_missing_files(read, monkeypatch, tmp_path):
    for path, cause in [(tmp_path, "is a folder"), (tmp_path / "gone.txt", "no such file")]:
        with pytest.raises(InputError, match=cause):
            read_decision(path)
    monkeypatch.setattr(decisions, "MAX_CHARACTERS", 100)
    for suffix in (".txt", ".html"):
        with pytest.raises(InputError, match="limit of 100 characters"):
            read("<i>Void.</i> " * 50, suffix)
    monkeypatch.setattr(decisions, "MAX_DECISION_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read("Void. " * 50)


def check_result_or_refusal(read, content, suffix):
    with suppress(InputError):
        document = read(content, suffix)
        assert document.sentences
        structure(document)
        ends = [end for s in document.sentences for end in (s.start, s.end)]
        assert ends == sorted(ends)
        assert all(0 <= s.start < s.end <= len(document.text) for s in document.emphasis)


PIECES = """<p> </p> <b> </b> <br> <ol> </ol> <li> <pre> <sup> </sup> <td> <num> </num> <h1> <main>
    <a\thref=#fn1> <a\tname=fn1> </a> 1 1. [2] (a) ² Void. LORD\tASH: é &#0; - \x0c""".split(" ")  # noqa: SIM905


@given(
    st.lists(st.sampled_from([*PIECES, " ", "\n"]), max_size=25).map("".join),
    st.sampled_from([".txt", ".html", ".xml"]),
)
def test_any_markup_gives_a_document_or_a_clear_error(read, text, suffix):
    check_result_or_refusal(read, AKN.format(text) if suffix == ".xml" else text, suffix)


WHOLE = {".pdf": styled_pdf(), ".docx": word_file([numbered("Void.")], NUMBERING), ".txt": b"Void."}


@given(st.sampled_from(list(WHOLE)), st.floats(0, 1), st.binary(max_size=8))
def test_any_damage_gives_a_document_or_a_clear_error(read, suffix, where, damage):
    data = WHOLE[suffix]
    at = int(where * len(data))
    check_result_or_refusal(read, data[:at] + damage + data[at + len(damage) :], suffix)


@pytest.mark.parametrize(
    "name", ["uksc-2013-32.docx", "uksc-2021-12.docx", "ewca-civ-2023-657.docx", "uksc-2025-13.pdf"]
)
def test_real_judgments_read_alike_in_two_formats(shared, name):
    path = shared / "formats" / name
    one, other = read_decision(path), read_decision(path.with_suffix(".xml"))
    both = set(one.texts) & set(other.texts)
    assert len(both) >= 0.98 * len(set(one.texts) | set(other.texts))
    assert [p.number for p in one.paragraphs if p.number] == [
        p.number for p in other.paragraphs if p.number
    ]
    assert [o.judge for o in one.opinions] == [o.judge for o in other.opinions]


@pytest.mark.parametrize(
    ("name", "judges"),
    [("bailii-ukhl-1983-5", 5), ("bailii-ukhl-1991-5", 5), ("canlii-scc-1998-838", 2)],
)
def test_real_pages_lose_the_site_and_the_headnote(shared, name, judges):
    document = read_decision(shared / "formats" / f"{name}.html")
    assert len(document.opinions) == judges
    assert document.sentences[0].start == document.opinions[0].start
    for site in ("Privacy Policy", "You are here", "function(", "\ufffd"):
        assert site not in document.text


def with_line_numbers(*, every=1, x=12, apart=False, restart=True):
    """Pleading paper. Its numbers are drawn with their lines, or ``apart`` as a column."""
    lines = [line for paragraph in PRINTED for line in textwrap.wrap(paragraph, 80)]
    pdf = FPDF()
    pdf.set_font("Times", size=11)
    for first in range(0, len(lines), 28):
        pdf.add_page()
        marks = []
        for row, line in enumerate(lines[first : first + 28], start=1):
            number = row if restart else first + row
            if number % every == 0:
                marks.append((x + 2 * (number < 10), 20 + 8 * row, str(number)))
            marks.append((30, 20 + 8 * row, line))
        for mark in sorted(marks, key=lambda mark: mark[0] == 30) if apart else marks:
            pdf.text(*mark)
    return bytes(pdf.output())


@pytest.mark.parametrize(
    "layout",
    [{}, {"apart": True}, {"every": 5}, {"restart": False}, {"x": 190}, {"x": 190, "every": 5}],
    ids=str,
)
def test_line_numbers_in_a_margin_are_not_read(read, layout):
    document = read(with_line_numbers(**layout), ".pdf")
    assert document.text.split() == " ".join(PRINTED).split()
    assert [p.number for p in document.paragraphs if p.number] == [str(n) for n in range(1, 33)]


def test_bare_paragraph_numbers_in_a_margin_are_kept(read):
    pdf = FPDF()
    pdf.set_font("Times", size=9)
    pdf.add_page()
    for row, (number, sentences) in enumerate(FACTS[:14]):
        pdf.text(12, 20 + 18 * row, number)
        for step, line in enumerate(textwrap.wrap(" ".join(sentences), 100)):
            pdf.text(30, 20 + 18 * row + 4 * step, line)
    numbers = [p.number for p in read(bytes(pdf.output()), ".pdf").paragraphs]
    assert numbers == [number for number, _ in FACTS[:14]]


@pytest.mark.parametrize("mark", ["{}.", "[{}]"])
def test_one_long_line_keeps_its_paragraphs(read, mark):
    text = " ".join(f"{mark.format(n)} {' '.join(sentences)}" for n, sentences in FACTS)
    document = read(text.encode(), ".txt")
    assert [p.number for p in document.paragraphs] == [number for number, _ in FACTS]
    assert document.texts == [sentence for _, sentences in FACTS for sentence in sentences]


def test_a_table_is_no_decision(read):
    with pytest.raises(InputError, match="this is a table"):
        read(b"item,text\n1,The appeal is dismissed.\n", ".csv")


def test_a_list_in_one_long_line_numbers_no_paragraph(read):
    text = "It has two parts: 1. The notice. 2. The rent. " + "The rent was paid late. " * 200
    assert [p.number for p in read(text.encode(), ".txt").paragraphs] == [None]


def test_no_sentence_runs_on_into_the_next_judges_opinion(read):
    text = (
        "1 ASH J. -- I would dismiss the appeal.\nThe reasons of Elm and Oak JJ. were delivered by"
        "\n2 ELM J. (dissenting) -- I would allow the appeal.\n"
    )
    document = read(text.encode(), ".txt")
    assert document.sentences[-1].start == document.opinions[-1].start
    assert document.paragraphs[-1].number == "2"


def test_the_days_in_a_list_of_dates_number_no_paragraph(read):
    dates = ["3 May", "4 May 2020", "5 October"]
    assert read("\n\n".join(dates).encode(), ".txt").texts == dates


@pytest.mark.parametrize("sentences", [0, 1, 100])
def test_a_stray_null_character_is_a_space(read, sentences):
    document = read("The notice was late. " * sentences + "See pages 31\x0034.")
    assert document.texts[-1] == "See pages 31 34."


@pytest.mark.parametrize("lines", [False, True])
def test_colour_codes_change_no_sentence_particular_or_ruling(tmp_path, lines):
    coloured = (
        "<Ash> v <Elm> [2031] UKSC <4>\n\n<LORD ASH:>\n\n<1.> The notice was late.1 It came <too>\n"
        "<- 2 ->\nlate. <It is void.>\n\n<2.> I would <<allow>> the appeal.\n\n1 See <the Act>.\n"
    )

    def found(opens, closes):
        path = tmp_path / "case.txt"
        path.write_text(coloured.replace("<", opens).replace(">", closes))
        document = Source(path).read(lines=lines, particulars=True)
        pieces = (document.pieces(sentence) for sentence in document.sentences)
        assert ["".join(document.text[p.start : p.end] for p in each) for each in pieces] == (
            document.texts
        )
        assert court_ruling(document).outcome == "allow"
        assert document.meta["name"] == "Ash v Elm"
        return document.texts, [each[2:5] for each in document.paragraphs], document.meta

    assert found("\x1b[1;31m", "\x1b[m") == found("", "")


@pytest.mark.parametrize(
    "text",
    [
        "1. It is late.\n\n2. The appeal is dismissed.",
        "<p>1. It is late.</p><p>2. The appeal is dismissed.</p>",
        "<section><p>1. It is late.</p><p>2. The appeal is dismissed.</p></section>",
        '<opinion type="lead"><p>1. It is late.</p><p>2. The appeal is dismissed.</p></opinion>',
    ],
)
def test_text_in_memory_is_read_as_a_file_is(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    document = parse_decision(text, id="a")
    assert document == read_decision(tmp_path / "a.txt")
    assert document.text == "1. It is late.\n\n2. The appeal is dismissed."
    assert parse_decision(text, id="uksc/2031/2.1").id == "uksc/2031/2.1"


REASONS = f"<p>1. {LONG} was late.</p><p>2. {LONG} was bad.</p>"
RULING = "The appeal is dismissed."


@pytest.mark.parametrize(
    "html",
    [
        f'<section id="share-purchase-agreement"><h2>Shares</h2><p>3. {RULING}</p></section>',
        f'<div id="consent"><p>{RULING}</p></div>',
        f'<p class="social-security-benefits">{RULING}</p>',
        f'<div id="rights-of-navigation"><p>3. {RULING}</p></div>',
        f'<div id="the-sidebar"><h2>The sidebar</h2><p>{RULING}</p></div>',
        f'<p class="has-footnote">{RULING}</p>',
        f"<article><footer><p>{RULING}</p></footer></article>",
        f'<p>{RULING}<div class="share"><a href="/x">Post</a> or print</div>',
        f'<p>{RULING}<div id="consent"><p>We use cookies. Do you agree?</div>',
        f'<p>{RULING}<div class="sidebar"><h2>Latest</h2><p>1. An appeal is allowed.</div>',
        "<p>The appeal is <del>allowed</del> <ins>dismissed</ins>.",
        "<p>The appeal is <s>allowed</s> <strike>struck</strike> dismissed.",
        '<p>The appeal is <span style="text-decoration: line-through">allowed</span> dismissed.',
        "<style>.x{text-decoration:line-through}</style><p>The appeal is <b class=x>not</b> "
        "dismissed.",
        f"<style>/* old */ .a, #b {{display: none}}</style><p>{RULING}<p class=a>No.<p id=b>No.",
        f"<style>.a p {{display:none}}</style><p>{RULING}</p><div class=a><p>No.</div>",
        f"<style>.a .b {{display:none}}</style><p class=b>{RULING}",
        f"<style>.a.on {{display:block}} .a {{display:none}}</style><p class='a on'>{RULING}",
        f"<style>@media print {{ .a {{display:none}} }}</style><p class=a>{RULING}",
        f"<style>.a {{display:none}}</style><p class=a style='display:block'>{RULING}",
    ],
)
def test_a_page_loses_no_part_of_the_decision_and_gains_none(read, html):
    assert read(REASONS + html, ".html").texts[-1] == RULING


def test_a_page_that_a_script_would_show(read):
    html = f"<style>#all {{display:none}}</style><div id=all>{REASONS}<p>{RULING}</div>"
    assert len(read(html, ".html").texts) == 3


@pytest.mark.parametrize("tags", ['<font face="Times">', "<span><font size=2><i>"])
def test_tags_that_are_never_closed(read, tags):
    texts = read(f"<p>{tags}It was late." * 2100 + f"<p>{RULING}", ".html").texts
    assert texts == ["It was late."] * 2100 + [RULING]


def blank_pdf():
    pdf = FPDF(unit="pt")
    pdf.set_font("Times", size=12)
    pdf.add_page()
    return pdf


def test_struck_words_in_other_formats(read):
    struck = run("The appeal is ") + run("allowed ", "<w:strike/>") + run("dismissed.")
    assert read(word_file([struck]), ".docx").text == RULING
    assert read(AKN.format("<p>The appeal is <del>allowed</del> dismissed.</p>")).text == RULING
    pdf = blank_pdf()
    pdf.multi_cell(0, text="The appeal is ~~allowed~~ dismissed.", markdown=True)
    assert read(bytes(pdf.output()), ".pdf").text == RULING


def test_a_text_box_is_read_after_its_paragraph(read):
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run(RULING)}</w:p></w:txbxContent></w:pict></w:r>"
    content = word_file([run("It was ") + box + run("late.")])
    assert read(content, ".docx").texts == ["It was late.", RULING]


@pytest.mark.parametrize("shown", [0, 90, 180, 270])
@pytest.mark.parametrize("drawn", [0, 90, 180, 270])
def test_a_turned_page(read, drawn, shown):
    pdf = blank_pdf()
    with pdf.rotation(drawn, 300, 400):
        for row, line in enumerate([f"1. {LONG}", "was late.", f"2. {RULING}"]):
            pdf.text(100, 300 + 14 * row, line)
    document = pdfium.PdfDocument(bytes(pdf.output()))
    document[0].set_rotation(shown)
    document.save(data := io.BytesIO())
    assert read(data.getvalue(), ".pdf").texts == [f"{LONG} was late.", RULING]


def test_a_ligature_that_the_font_does_not_name(caplog):
    text = read_decision(Path(__file__).with_name("unmapped-ligature.pdf")).text
    assert "harbour office after the first storm. The officer gave" in text
    assert "does not name some letters" in caplog.text


def test_a_broken_word_that_occurs_once(read):
    pdf = blank_pdf()
    for row, line in enumerate(["She was en-", "forcing a well-", "known rule."]):
        pdf.text(72, 72 + 14 * row, line)
    assert read(bytes(pdf.output()), ".pdf").text == "She was enforcing a well-known rule."


@pytest.mark.parametrize(("size", "rule"), [(12, True), (9, True), (9, False)])
def test_a_footnote_that_runs_over_the_page_splits_no_sentence(read, size, rule):
    pdf = blank_pdf()
    pages = [
        ([f"{LONG} was late.", LONG], "1 See the Act, which"),
        (["was bad, and so", f"{LONG.lower()} again"], "says so."),
    ]
    for body, note in pages:
        for row, line in enumerate(body):
            pdf.text(72, 600 + 14 * row, line)
        if pdf.page == 1:
            end = 72 + pdf.get_string_width(body[0])
            pdf.set_font_size(7)
            pdf.text(end, 596, "1")
        if rule:
            pdf.line(72, 680, 216, 680)
        pdf.set_font_size(size)
        pdf.text(72, 696, note)
        pdf.set_font_size(12)
        pdf.add_page()
    pdf.text(72, 72, "was void.")
    assert read(bytes(pdf.output()), ".pdf").texts == [
        f"{LONG} was late.",
        f"{LONG} was bad, and so {LONG.lower()} again was void.",
    ]


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("stray", [b"\xe9", b"\x81", b"\xc3"])
def test_one_stray_byte_garbles_no_accent(read, mark, stray):
    with pytest.raises(InputError, match="stray byte in line 2"):
        read(mark + "La société.\nRejet".encode() + stray)


def test_windows_text_that_is_partly_valid_utf8(read):
    text = "Le moyen est «\xa0rejeté\xa0»."
    assert read(text.encode("cp1252")).text == text


@pytest.mark.parametrize("text", ["No.\n\n" * 9, "It is so. " * 9, "<p>No" * 9])
def test_the_limit_on_sentences(read, monkeypatch, text):
    monkeypatch.setattr(decisions, "MAX_SENTENCES", 8)
    with pytest.raises(InputError, match="limit of 8 sentences"):
        read(text)
