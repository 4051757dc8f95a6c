import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprolib.text import Document, Span, label_spans, split_sentences, words

# A bar marks each boundary; the text under test has a space there.
SENTENCES = [
    "See Alder Ltd. v. Birch Inc. at para. 12.|Leave is needed under s. 72(1).|It is refused.",
    "File No. 41 was closed.|Costs follow.",
    "The claim rests on Schedule A.|Costs follow.",
    "The claim rests on Exhibit B.|Damages follow.",
    "Vu l'art. L. 2314-1 du code du travail.|M. X a saisi le tribunal.|Le pourvoi est rejeté.",
    "Mme Y... épouse Z... a saisi la cour.|Elle a été déboutée.",
    "Il a dit : « Je refuse. »|La cour l'a suivi.",
    "Sur le rapport de M. Le Goff, la cour a statué.",
    "So said Lord Wilberforce at p.\n755.|The duty is owed.",
    "The motion (Dkt. 37) is DENIED.",
    "The notice was\nlate.|It is void.",
    "The appeal from the\nCourt of Appeal is allowed.",
    "The appellant relied on what Lord\nHope said.",
    "It was heard by Mr.\nJ. K. Rao on 3 Jan. 2020.|He ruled.",
    "See 38 U.S.C.A. § 5107; Gray v. Brown, 1 Vet. App. 49 (Fed. Cir. 1990).|It fails.",
    "He sued Birch Inc.|Judgment followed.",
    "He sued Birch Co. Ltd. (the seller) in the U.S.|The claim failed.",
    'Was it late?|She said "It was."|We agree.',
    "The answer is no.|Reasons follow.",
    "It cost $1,250.50.|That is, i.e. Plenty.",
    "the notice was late.|it is void under s. 4 of the act.",
]


@pytest.mark.parametrize("marked", SENTENCES)
def test_boundaries(marked):
    text = marked.replace("|", " ")
    assert [text[start:end] for start, end in split_sentences(text)] == marked.split("|")


@pytest.mark.parametrize("mark", ["[12] ", "12. ", "12.\t", "¶ 12 ", "12.\n\n", "[12]\n"])
def test_a_paragraph_number_is_no_sentence(mark):
    document = Document.from_text(f"It began in 2019.\n\n{mark}The notice was late. It is void.")
    assert document.texts == ["It began in 2019.", "The notice was late.", "It is void."]
    assert [paragraph.number for paragraph in document.paragraphs] == [None, "12"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_hard_wrapped_text_with_headings(newline):
    lines = [
        "THE FACTS",
        "The tenant received a notice to quit from Alder Estates",
        "Limited in March, and she applied for relief on day",
        "31. The judge refused it.",
        "Discussion",
        "The notice named the wrong day, and for that reason the",
        "",
        "judge should have set it aside.",
    ]
    document = Document.from_text(newline.join(lines))
    assert [paragraph.heading for paragraph in document.paragraphs] == [True, False, True, False]
    assert len(document.sentences) == 5


@given(st.text(alphabet=" \n\r.?[]()12AvsMr«»é", max_size=80))
def test_sentences_are_ordered_slices_that_lose_no_letter(text):
    document = Document.from_text(text)
    offsets = [offset for s in document.sentences for offset in (s.start, s.end)]
    assert offsets == sorted(offsets)
    assert all(s.text == text[s.start : s.end] == s.text.strip() for s in document.sentences)
    assert [c for c in "".join(document.texts) if c.isalpha()] == [c for c in text if c.isalpha()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Η έφεση", ["η", "έφεση"]),
        ("de\u0301cision", ["décision"]),
        ("अपील खारिज", ["अपील", "खारिज"]),
        ("驳回 x_1", ["驳", "回", "x", "1"]),
    ],
)
def test_words_in_any_script(text, expected):
    assert words(text) == expected


def test_overlapping_spans_of_one_label_count_once():
    assert label_spans([Span(0, 10)], [Span(0, 3, "a"), Span(0, 3, "a"), Span(1, 4, "a")]) == [None]
    assert label_spans([Span(0, 10)], [Span(0, 3, "a"), Span(5, 9, "a")]) == ["a"]


def test_the_items_of_an_order_are_paragraphs():
    order = Document.from_text("1. the appeal is dismissed; and\n2. no question is certified.")
    assert order.texts == ["the appeal is dismissed; and", "no question is certified."]


@pytest.mark.parametrize("text", ["3°/ à M. A... L..., domicilié ici,", "Il a vu M. [A] [Y] hier."])
def test_a_withheld_french_name_ends_no_sentence(text):
    assert Document.from_text(text).texts == [text]
