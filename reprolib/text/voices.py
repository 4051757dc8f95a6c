"""Who is speaking: the judge who writes, or counsel, another court or a quoted source.

The patterns are for text as it is printed. The plain strings are pieces to build others.
"""

from operator import or_

from reprolib.lazy import late_pattern
from reprolib.text.document import Document, Span, label_spans
from reprolib.text.memo import once_per_document
from reprolib.text.quotations import quotations

# What a party does, in the present and the past.
ARGUES = (
    r"(?:submit(?:s|ted)?|(?:contend|assert|maintain|suggest)(?:s|ed)?|(?:argu|urg|alleg)e[sd]?"
    r"|says?)"
)
# How the nouns and participles start too: "submission", "arguing".
ARGUMENT_STEM = r"(?:submi[ts]|conten(?:d|tion)|argu|suggest)"
# What a court or a judge did.
DECIDED = (
    r"(?:held|found|concluded|observed|said|stated|wrote|considered|ruled|reasoned|thought"
    r"|decided|ordered)"
)

# The writer as the subject of a verb.
WRITER = late_pattern(r"\b(?:I|[Ww]e)\b")
# The same where it cannot be a numeral or a name, as in "Part I" and "We Buy Cars Ltd".
WRITER_SPEAKS = late_pattern(
    r"\b(?:I|[Ww]e|[Jj]e)\s+[a-z]{2}|\bMy Lords\b|\b(?:[Ii]n|to) (?:my|our) "
)
# "In my view", "we therefore conclude".
OWN_VIEW = late_pattern(
    r"\b[Ii]n (?:my|our) (?:view|opinion|judgment)"
    r"|\b(?:I|[Ww]e) (?:\w+ ){0,2}(?:conclude|hold|find|consider|satisfied|persuaded)\b"
)
SAYS_DISSENT = late_pattern(
    r"\bI\s+(?:(?:must|would|therefore|respectfully|accordingly),?\s+){0,3}dissent\b"
    r"(?!\s+from(?!\s+the\s+majority))"
    r"|\bI\s+(?:am|find\s+myself)\s+in\s+(?:a|the)\s+minority"
)

# "Counsel submits that ..."
REPORTS_ARGUMENT = late_pattern(rf"\b{ARGUES} that\b")

# These two are for a sentence's lower-cased words, each after a space, which is quick to find.
REPORTS_SPEECH = late_pattern(
    # With no "that", these forms are mostly adjectives or the writer's own: "the alleged breach".
    rf" (?:(?!(?:say|urge|suggest|maintain|(?:alleg|suggest|assert|maintain)ed)\b){ARGUES}"
    r"|soutien\w+|fai\w+ valoir|f\w+ grief"
    r"|selon le moyen|(?:l arrêt|le jugement) (?:retient|relève|énonce)"
    r"|(?:(?:high|district|trial|divisional|lower|that) court|court of appeals?"
    r"|courts? below|judge|tribunal|majority|house|he|she|they|l?j|ja"
    rf"|lord \w+|lady \w+)(?: \w+){{0,2}} {DECIDED})\b"
)
# A French court's "Pour rejeter la demande, l'arrêt retient ..."
RECOUNTS_RULING_BELOW = late_pattern(
    r" (?:(?:et |mais )?attendu )?(?:que )?pour (?:\w+ )?\w+(?:er|ir|re) "
    r".*\b(?:l arrêt|le jugement|l ordonnance)\b"
)
# A sentence that runs into a quotation, or is the last part of one.
# After a colon, "in my view" is the view of whoever is quoted. "2°/ que" is counsel's.
HOLDS_QUOTATION = late_pattern(
    r"""\w:\s+["“‘«]?\s?(?:[A-Z][a-z]|I\b)|^[^“]*[.;]”$|^\W*\d+°\W+(?i:qu|alors)"""
)
_ANNOUNCES_QUOTATION = late_pattern(rf"\b{DECIDED}\b[^.;:]*:")
_FOR_THE_COURT = late_pattern(r"(?i)\b(?:I|we|(?:it is|is hereby)(?: \w+){0,2} (?:ordered|held))\b")


def quoted(document: Document) -> list[bool]:
    r"""Whether each sentence of a ``document`` is indented, or is :func:`marked_as_quoted`.

    >>> quoted(Document.from_text("The judge said:\n\nIt is void.\n\nI disagree."))
    [False, True, False]
    """
    indents = [span for span in document.emphasis if span.label == "indent"]
    indented = _inside(document, indents, share=0.7, most=0.6)
    return list(map(or_, marked_as_quoted(document), indented))


@once_per_document
def marked_as_quoted(document: Document) -> list[bool]:
    """Whether each sentence is in quotation marks, or under "The judge concluded:"."""
    in_marks = _inside(document, quotations(document), share=0.9, most=0.95)
    announced = _announced_paragraphs(document)
    return list(map(or_, in_marks, (each.paragraph in announced for each in document.sentences)))


def _inside(document: Document, spans: list[Span], *, share: float, most: float) -> list[bool]:
    """The sentences in these spans. If ``most`` are, that is just how the text is laid out."""
    inside = [bool(label) for label in label_spans(document.sentences, spans, share=share)]
    return inside if sum(inside) < most * len(inside) else [False] * len(inside)


def _announced_paragraphs(document: Document) -> set[int]:
    """The unnumbered paragraphs that follow words such as "The judge concluded:"."""
    following = {
        sentence.paragraph + 1
        for sentence in document.sentences
        if sentence.text.endswith((":", ":-"))
        and _ANNOUNCES_QUOTATION.search(sentence.text[-120:])
        and not _FOR_THE_COURT.search(sentence.text)
    }
    return following - {index for index, each in enumerate(document.paragraphs) if each.number}
