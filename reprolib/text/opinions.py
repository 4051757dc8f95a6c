"""Find each judge's opinion in a decision, from the headings that courts print."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from reprolib.lazy import late_pattern
from reprolib.text.document import Document, Opinion
from reprolib.text.furniture import body_and_notes
from reprolib.text.tokens import words
from reprolib.text.voices import SAYS_DISSENT, WRITER_SPEAKS

_GAP = r"[^\S\r\n]{1,4}"
_CAPITALS = r"[A-ZÀ-Þ][A-ZÀ-Þ'’‑-]{0,25}[A-ZÀ-Þ](?![a-zß-ÿ])|M(?:a?c)[A-Z]{2,20}"
_NAME = r"(?:[A-ZÀ-Þ]\.){1,4}(?:[A-ZÀ-Þ]\w{1,25})?|[A-ZÀ-Þ][\w'’‑-]{0,30}|[DJS]r\."
_NAMES = rf"(?:{_NAME})(?:,?{_GAP}(?:(?:of the|of|and|et|de|van){_GAP})?(?:{_NAME})){{0,14}}?"
_TITLE = r"(?:Lord|Lady|Sir|Dame|Baroness|Viscount|(?:Mrs?|Ms|Madam)\.? Justice)"
_UPPER_TITLE = _TITLE.upper()
_SUFFIX = (
    r"(?:(?:A?D|V\.)?C\.?J\.?[A-Z]?|A?JJ?\.?A|[LP]\.?JJ?|A?JJ?|JC|JAD|[SI]J|[AD]?JP|M\.?R)\b\.?"
)
_NOTE = r"\((?:[^()]|\([^()]{0,40}\)){1,400}\)"
_NOTES = rf"(?:[:,]?\s{{0,3}}(?:{_NOTE}|(?i:dissenting|concurring)(?: in part)?))"
_END = r"[*_]{0,3}[^\S\r\n]*(?=[\r\n]|\Z)"  # Markdown closes its emphasis there
_DASH = r"[\s*_]{0,3}(?:--|[—–]|:-?|-(?=\s|[A-Z]))"
_US_OFFICE = (
    r"(?:(?:Chief|Senior|Circuit|District|Presiding|Associate|Magistrate|United States|U\.S\.) )"
    r"{0,3}(?:Judge|Justice)"
)
_US_ROLE = (
    r"(?:,\s+(?:with\s+whom|joined\s+by)\s(?:[^.]|(?<=[JC])\.){1,300}?)?(?: ?,\s+|(?<=[A-Z]{3}) )"
    r"(?:specially )?(?:concurring|dissenting)[a-z,\s]{0,90}?"
)
_SEPARATE = (
    r"(?:(?:JOINT|PARTLY) )*(?:(?:DISSENTING|CONCURRING|SEPARATE)(?: AND \w+)? OPINION"
    r"|OPINION (?:\w+ ){0,2}(?:DISSIDENTE|CONCORDANTE|S[EÉ]PAR[EÉ]E))"
)
_IN_CAPITALS = (
    rf"(?P<judge>(?:THE )?{_UPPER_TITLE}(?:,?{_GAP}(?:{_CAPITALS})){{1,24}}){_NOTES}{{0,3}}:?"
)

_STYLES = (
    # JUSTICE KAGAN delivered the opinion of the Court.    JUSTICE ALITO, dissenting.
    rf"(?P<judge>(?i:(?:mr\. )?(?:chief |presiding )?justice) {_NAMES})"
    rf"(?: (?:delivered|announced) the (?:opinion|judgment)[^.]{{0,300}}|{_US_ROLE})[.:]",
    # POSNER, Circuit Judge.    Wood, Chief Judge, dissenting:
    rf"(?P<judge>{_NAMES}), {_US_OFFICE}(?:{_US_ROLE})?{_NOTES}?[.:]",
    # LORD HOPE    LORD HODGE: (dissenting)    LORD WILSON AND LORD REED
    _IN_CAPITALS,
    # Lord Justice Bean:    Lady Simler (with whom Lord Reed agrees):
    rf"(?P<judge>{_TITLE} {_NAMES}(?:,? {_SUFFIX})?)"
    rf"(?:{_NOTES}{{0,3}}[ *_]{{0,3}}:{_NOTES}{{0,2}}|{_NOTES}{{1,3}}{_END}|(?=\s+My Lords,))",
    # Bastarache J. (dissenting) --    Chao Hick Tin JA (delivering the judgment of the court):
    rf"(?P<judge>{_NAMES},? {_SUFFIX}|(?i:the chief justice|the court(?= ?(?:--|[—–])))"
    rf"|(?i:l[ae] juge(?: en chef)?) {_NAMES}){_NOTES}{{0,2}}{_DASH}",
    # R. Banumathi, J.    THOMAS, J., dissenting
    rf"(?P<judge>{_NAMES}, ?{_SUFFIX}){_NOTES}{{0,2}}\.?{_END}",
    # Kirby, J., dissenting. The majority ...    GAGELER J. The appellant ...
    rf"(?P<judge>{_NAMES}, {_SUFFIX}){_US_ROLE}(?:[.:]|{_END})",
    rf"(?P<judge>(?:(?:{_CAPITALS}),? ){{1,8}}(?:C?J|JJ|JJ?A|L?J)\.){_NOTES}?\.?(?= +[A-Z][a-z ])",
    # ASH CJ, ELM AND BAY JJ    Ash JA (Elm and Bay JJA concurring)
    rf"(?P<judge>{_NAMES} {_SUFFIX})(?:\s{{1,4}}\((?i:given by)[^()]{{1,80}}\)"
    rf"|\s{{1,4}}\([^()]{{0,200}}(?:concurring|dissenting)\)){_END}",
    # JUDGMENT of Ms. Justice Ash delivered on ...
    rf"(?i:judgment of (?:the court delivered by )?)(?P<judge>{_TITLE} {_NAMES}),? delivered\b",
    # PARTLY DISSENTING OPINION OF JUDGE ASH    CONCURRING OPINION
    rf"(?P<judge>{_SEPARATE}(?: (?:(?:{_CAPITALS}),?|M\.)){{0,12}})(?! ?[a-z(])",
    # DISSENT    Dissenting opinion of Judge Ash
    rf"(?P<judge>DISSENT|(?:(?:JOINT|PARTLY) )*D(?i:issenting (?:opinion|reasons|judgment))"
    rf"(?: (?i:of|by) {_NAMES})?):?{_END}(?!\s*\(para)",
    # A bare name, straight above a numbered paragraph.
    rf"(?P<judge>{_TITLE} {_NAMES}|{_NAMES} {_SUFFIX}){_END}"
    r"(?=\s+(?:(?:\[?\d{1,3}[.\]]|¶ ?1)\s+[A-Z]|(?i:introduction|table of contents)))",
    r"(?P<judge>PER CURIAM|Per Curiam)(?:[.:]|" + _END + ")",
)
_HEADINGS = tuple(map(late_pattern, _STYLES))
_LINE_START = re.compile(
    r"[\r\n][ \t\xa0*#_]{0,80}(?:(?:\[\d{1,4}\]"
    r"|\[[A-Z]{6,12}\]|(?:¶ ?)?\d{1,4}\.?)[ \t\xa0]{1,40})?(?=[A-ZÀ-Þ])"
)
# A cheap look at a line's opening, which spares nearly every line the patterns above.
_MAY_HEAD = re.compile(
    rf"{_TITLE}|{_UPPER_TITLE}|THE |(?i:the c[ho]|per cur|l[ae] juge|(?:mr\. |chief "
    rf"|presiding )*justice)"
    r"|(?i:dissent|joint|partly|concurring|separate|opinion|judgment of)"
    rf"|(?:(?:[A-ZÀ-Þ]\S*|and|et|de|van) ){{1,9}}(?:{_SUFFIX}|Judge|Justice)"
)
# Text taken from a PDF can run a heading on from the line before it.
_RUN_ON = late_pattern(
    rf"(?:LORD|LADY) [A-Z -]{{3,40}}(?::|\((?i:with whom|dissenting))|{_SEPARATE} (?:OF|DE|DU|COMM)"
    r"|JUSTICE [\w'’ ]{3,40} delivered the opinion"
)
_FROM_CAPITALS = re.compile(r"[A-Z][A-Z]{3}.*")  # where that can be, and far quicker to find
# Where a text has lost its line breaks, any sentence or any title may start a heading.
_IN_ONE_LINE = late_pattern(
    rf"(?:[.?!][\"”]?|delivered by) +(?:\[?\d{{1,4}}[.\]]? )?| (?={_TITLE}|{_UPPER_TITLE})"
)
_NOT_A_JUDGE = late_pattern(
    r"(?i:per (?!curiam)|before\b|coram\b|present\b|see\b|in\b|held\b|cor\b|as\b|by\b)"
    r"|(?:Concurring|Dissenting),"
    r"|(?i:schedule|appendix|annex|exhibit|part|section)\b"
    r"|(?:THE )?LORD (?:ADVOCATE|ORDINARY)"
)
_PROSE = late_pattern(r"\b[a-zß-ÿ]{2,}[^\r\n]{0,40}[.;]|\b(?:AFFIRMED|REVERSED|DISMISSED|agree)\b")
_ONLY_AGREES = late_pattern(r"(?s).{0,150}\bagree\b.{0,80}")
_DELIVERED_FOR = late_pattern(
    r"The (?:judgment|reasons) of (.{1,250}?) w(?:as|ere) delivered by\W*\d*\W*$"
)
_DISSENT = late_pattern(r"(?i)dissent|dissident")
_OFFICES = frozenset(
    words("""lord lady sir dame baroness viscount mr mrs ms madam justice chief judge the la le juge
    jr sr j jj ja jc cj lj ljj scj jsc psc dpsc p c a dbe cbe obe master president chancellor""")
)
_CONCURRENCE = late_pattern(
    r"^[^(]*(?<!J)(?:[,.]\s*\(?|\s\(|(?<=[A-Z]{3}) )(?:specially )?concurring(?! *\w+ J)"
    r"|^(?:JOINT |PARTLY )*(?i:concurr|separate opinion|opinion (?:conc|sép))"
)
# A law report's "Held (Ash and Elm JJ. dissenting):" and "Appeal allowed, Ash J. dissenting."
_REPORTED_DISSENT = late_pattern(
    r"(?m)^\W{0,3}(?:Held\W{1,4}|Appeals? (?:allowed|dismissed)[a-z ]{0,40}, )"
    r"([^()\n:]{3,150}?J\.) dissenting"
)
# "Ash and Elm, JJ., concur.", which closes an American opinion.
VOTES = late_pattern(
    r"(?:[A-Z][^\n]{0,150}?\bJJ?\. ?,? (?:all )?(?i:concur(?:s|red)?)\b|(?:WE )?CONCUR:"
    r"|ALL (?:\w+ )?CONCUR\b)"
)
_FIRST_PARAGRAPH = late_pattern(r"(?m)^\W{0,3}1[.\]}\s]")
_LONGEST_FRONT_MATTER = 4000


class _Heading(NamedTuple):
    start: int
    end: int
    judge: str


def with_opinions(document: Document) -> Document:
    r"""The document with its ``opinions`` filled in. Each starts at its judge's heading.

    Text that no heading claims is an opinion of no named judge, unless it is only front matter.

    >>> text = "I would allow the appeal.\n\nLORD ASH: (dissenting)\n\nI would dismiss it."
    >>> with_opinions(Document.from_text(text)).opinions
    (Opinion(judge=None, start=0, end=27, dissenting=False),
     Opinion(judge='Lord Ash', start=27, end=70, dissenting=True))
    """
    if document.opinions or not document.text.strip():
        return document
    body, _ = body_and_notes(document.text)
    opinions = _opinions(body.text)
    starts = [each.start and body.in_source(each.start, each.start + 1)[0] for each in opinions]
    placed = zip(opinions, starts, [*starts[1:], len(document.text)], strict=True)
    return replace(document, opinions=tuple(o._replace(start=a, end=b) for o, a, b in placed))


def only_concurs(document: Document, opinion: Opinion) -> bool:
    """Whether an opinion is headed as a concurrence, and so does not speak for the court."""
    heading = _heading_at(document.text, opinion.start) if opinion.judge else None
    return bool(heading and _CONCURRENCE.search(document.text[heading.start : heading.end]))


def surnames(judges: str) -> list[str]:
    """The lower-cased surname of each judge named, so that two mentions can be compared.

    >>> surnames("Lord Keith of Kinkel and Lady Justice Nicola Davies")
    ['keith', 'davies']
    """
    found = []
    for judge in re.split(r",|\b(?:and|et)\b", judges.lower()):
        names = re.findall(r"[^\W\d_]+", re.sub(r"['’]s\b|\sof\s.*", "", judge))
        found += [name for name in names if name not in _OFFICES][-1:]
    return found


def judges_behind(document: Document, opinion: Opinion) -> int:
    """How many judges an opinion speaks for: its authors, and those who join in its heading."""
    heading = _heading_at(document.text, opinion.start)
    if heading is None:
        return 1
    printed = " ".join(document.text[heading.start : heading.end].split())
    joining = re.search(r"with whom (.+?) (?:agree|join|concur)", printed, re.IGNORECASE)
    # Canadian reports name them all in a line above the heading.
    above = " ".join(document.text[max(0, opinion.start - 300) : opinion.start].split())
    if delivered := _DELIVERED_FOR.search(above):
        return len(surnames(delivered[1]))
    return max(1, len(surnames(heading.judge))) + (len(surnames(joining[1])) if joining else 0)


def sentence_range(document: Document, opinion: Opinion) -> range:
    """The indices of an opinion's sentences. One that runs into the next heading is included."""
    first, last = (
        bisect_left(document.sentences, offset, key=lambda sentence: sentence.start)
        for offset in (opinion.start, opinion.end)
    )
    return range(first, last)


def _heading_at(text: str, start: int) -> _Heading | None:
    if _NOT_A_JUDGE.match(text, start):
        return None
    for style in _HEADINGS:
        if found := style.match(text, start, start + 900):
            # A name in capitals that a sentence goes on from is a mention, not a heading.
            goes_on = re.match(r",? [a-z]", text[found.end() : found.end() + 3])
            if goes_on and style.pattern == _IN_CAPITALS:
                return None
            return _Heading(start, found.end(), _in_title_case(found["judge"]))
    return None


def _in_title_case(judge: str) -> str:
    def recase(word: re.Match[str]) -> str:
        if word[0] in ("AND", "OF"):
            return word[0].lower()
        is_office = word.start() and re.fullmatch(rf"{_SUFFIX}|SCJ|D?[JP]SC|[DCO]BE", word[0])
        return word[0] if is_office else word[0].title()

    return re.sub(r"\b[A-ZÀ-Þ]{2,}\b", recase, " ".join(judge.split()))


def _line_starts(text: str, start: int, end: int) -> list[int]:
    """Where the words begin, on each line that starts in ``text[start:end]`` with a capital."""
    with_break = text[start - 1 : end] if start else "\n" + text[:end]
    return [start - 1 + line.end() for line in _LINE_START.finditer(with_break)]


def _headings(text: str) -> Iterator[_Heading]:
    lines = _line_starts(text, 0, len(text))
    if len(text.strip().splitlines()) == 1:
        lines += (gap.end() for gap in _IN_ONE_LINE.finditer(text))
    starts = {start for start in lines if _MAY_HEAD.match(text, start, start + 160)}
    for capitals in _FROM_CAPITALS.finditer(text):
        starts.update(found.start() for found in _RUN_ON.finditer(text, *capitals.span()))
    reached = 0
    for start in sorted(starts):
        found = start >= reached and not _continues(text, start) and _heading_at(text, start)
        if found and not _interrupts(text, found):
            reached = found.end
            yield found


def _interrupts(text: str, heading: _Heading) -> bool:
    """Whether "Ash, J., dissenting" stands inside a sentence, as a page's header or a citation."""
    before = text[max(0, heading.start - 8) : heading.start].rstrip()
    after = text[heading.end : heading.end + 8].lstrip()
    unpunctuated = text.endswith("ing", 0, heading.end)
    return unpunctuated and (before.endswith(",") or after[:1].islower())


def _continues(text: str, start: int) -> bool:
    """Whether a wrapped line carries on a sentence, as in "in the words of / Lord Reid:"."""
    if "delivered the opinion" in text[start : start + 60]:
        return False
    before = text[max(0, start - 12) : start]
    wrapped = re.search(r"\b(?:of|per|by|to|in|and|from|with) ?\r?\n\Z", before)
    return bool(wrapped) and not text[start : start + 4].isupper() and "ered by" not in before


def _opening_headings(text: str) -> list[_Heading]:
    """The headings that open an opinion: not the list of the bench, signatures or page headers."""
    found = list(_headings(text))
    last_heading = {tuple(surnames(heading.judge)): heading.start for heading in found}
    kept: list[_Heading] = []
    in_list = False
    for heading, following in pairwise([*found, _Heading(len(text), len(text), "")]):
        body = text[heading.end : following.start]
        names = surnames(heading.judge)
        # The bench is listed with no prose between its names, and each name comes again later.
        listed = following.judge and (in_list or last_heading[tuple(names)] > heading.start)
        front_matter = listed and not kept and len(body) < _LONGEST_FRONT_MATTER
        in_list = not _PROSE.search(body)
        if in_list or (front_matter and not WRITER_SPEAKS.search(body)):
            continue
        if not kept or surnames(kept[-1].judge) != names:
            kept.append(heading)
    return kept


def _opinions(text: str) -> list[Opinion]:
    headings = _opening_headings(text)
    ends = [*(heading.start for heading in headings), len(text)]
    reports = _REPORTED_DISSENT.findall(text) if " dissenting" in text else []
    reported = {name for found in reports for name in surnames(found)}
    opinions, answers = [], []
    for heading, end in zip(headings, ends[1:], strict=True):
        names = surnames(heading.judge)
        is_reported = bool(names) and reported.issuperset(names)
        dissenting = is_reported or bool(_DISSENT.search(text, heading.start, heading.end))
        opinions.append(Opinion(heading.judge, heading.start, end, dissenting))
        concurring = bool(_CONCURRENCE.search(text[heading.start : heading.end]))
        answers.append(opinions[-1]._replace(dissenting=dissenting or concurring))
    if not opinions or _is_opinion(text, ends[0], later=answers):
        opinions.insert(0, Opinion(None, 0, ends[0]))
    return list(_with_unheaded_dissents(text, opinions))


def _with_unheaded_dissents(text: str, opinions: list[Opinion]) -> Iterator[Opinion]:
    """Mark those who say "I dissent". In the court's opinion, a dissent has lost its heading."""
    for opinion in opinions:
        said = None if opinion.dissenting else SAYS_DISSENT.search(text, opinion.start, opinion.end)
        if said is None:
            yield opinion
            continue
        lines = _line_starts(text, opinion.start, said.end())
        votes = [start for start in lines[2:] if VOTES.match(text, start)]
        stands_alone = opinion is opinions[0] and all(other.dissenting for other in opinions[1:])
        if votes or (len(lines) > 2 and (stands_alone or opinion.judge is None)):
            start = (votes or lines)[-1]
            yield opinion._replace(end=start)
            yield Opinion(None, start, opinion.end, dissenting=True)
        else:
            yield opinion._replace(dissenting=opinion.judge is not None)


def _is_opinion(text: str, end: int, *, later: list[Opinion]) -> bool:
    """Judges write in the first person, and cover pages and headnotes do not."""
    # A synopsis may say "we" too, but then the numbers start after it.
    starts_later = _FIRST_PARAGRAPH.search(text, end, end + 300) and not later[0].dissenting
    if WRITER_SPEAKS.search(text, 0, end) and not (starts_later and end < later[0].end - end):
        return True
    # Dissents, concurrences and bare agreements must be answering something.
    replies = all(o.dissenting or _ONLY_AGREES.fullmatch(text, o.start, o.end) for o in later)
    return replies and bool(_PROSE.search(text, 0, end))
