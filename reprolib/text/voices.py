"""Who is speaking: the judge who writes, or counsel, another court or a quoted source.

The patterns are for text as it is printed. ``ARGUES`` and ``DECIDED`` are pieces to build others.
"""

import re

from reprolib.text.document import Document, label_spans
from reprolib.text.quotations import quotations

# What a party does, in the present and the past.
ARGUES = (
    r"(?:submit(?:s|ted)?|(?:contend|assert|maintain|suggest)(?:s|ed)?|(?:argu|urg|alleg)e[sd]?"
    r"|says?)"
)
# What a court or a judge did.
DECIDED = (
    r"(?:held|found|concluded|observed|said|stated|wrote|considered|ruled|reasoned|thought"
    r"|decided|ordered)"
)

# The writer as the subject of a verb, and in any form.
WRITER = re.compile(r"\b(?:I|[Ww]e)\b")
FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me|us)\b")
# The same where it cannot be a numeral or a name, as in "Part I" and "We Buy Cars Ltd".
WRITER_SPEAKS = re.compile(
    r"\b(?:I|[Ww]e|[Jj]e)\s+[a-z]{2}|\bMy Lords\b|\b(?:[Ii]n|to) (?:my|our) "
)
# "In my view", "we therefore conclude".
OWN_VIEW = re.compile(
    r"\b[Ii]n (?:my|our) (?:view|opinion|judgment)"
    r"|\b(?:I|[Ww]e) (?:\w+ ){0,2}(?:conclude|hold|find|consider|satisfied|persuaded)\b"
)
SAYS_DISSENT = re.compile(
    r"\bI\s+(?:(?:must|would|therefore|respectfully|accordingly),?\s+){0,3}dissent\b(?!\s+from)"
    r"|\bI\s+(?:am|find\s+myself)\s+in\s+(?:a|the)\s+minority"
)

# "Counsel submits that ..."
REPORTS_ARGUMENT = re.compile(rf"\b{ARGUES} that\b")
# The same, or "the judge held that ..."
REPORTED_SPEECH = re.compile(rf"\b(?:{ARGUES}|{DECIDED}) that\b")
# An argument, whether it is reported or answered: "this submission", "her case is".
MENTIONS_ARGUMENT = re.compile(
    rf"\b(?:{ARGUES}\b|submi[ts]|conten(?:d|tion)|argu|suggest|reli(?:es|ed|ance)|sought"
    r"|case (?:is|was))"
)

_ANNOUNCES_QUOTATION = re.compile(rf"\b{DECIDED}\b[^.;:]*:")
_FOR_THE_COURT = re.compile(r"(?i)\b(?:I|we|(?:it is|is hereby)(?: \w+){0,2} (?:ordered|held))\b")


def quoted(document: Document, *, by_indent: bool = True) -> list[bool]:
    r"""Whether each sentence is in quotation marks, indented, or under "The judge concluded:".

    Args:
        document: The decision.
        by_indent: Whether an indent is enough. Courts also indent their own orders.

    >>> quoted(Document.from_text("The judge said:\n\nIt is void.\n\nI disagree."))
    [False, True, False]
    """
    marks = label_spans(document.sentences, quotations(document), share=0.9)
    indents = [span for span in document.emphasis if by_indent and span.label == "indent"]
    indented = label_spans(document.sentences, indents, share=0.7)
    # Past these shares of the sentences, that is just how the whole text is laid out.
    marks_tell = sum(map(bool, marks)) < 0.95 * len(marks)
    indents_tell = sum(map(bool, indented)) < 0.6 * len(indented)
    announced = _announced_paragraphs(document)
    return [
        bool((mark and marks_tell) or (indent and indents_tell)) or sentence.paragraph in announced
        for sentence, mark, indent in zip(document.sentences, marks, indented, strict=True)
    ]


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
