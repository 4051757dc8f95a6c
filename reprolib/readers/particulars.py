"""A case's name, court, date, citation and judges, where its source states them.

A record's fields come first, then the markup's metadata, then the cover. Nothing is taken from the
reasons, where the names and citations are other cases'.
"""

import html
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from reprolib.lazy import late_pattern
from reprolib.readers.files import ZIP, decode
from reprolib.text import Document, Opinion
from reprolib.text.invisible import TERMINAL_CODE

_FIELDS = {
    "id": "id _id case_id decision_id opinion_id item_id celex_id",
    "name": """case_name name_abbreviation name case_title style_of_cause case_name_full title titre
        doc_name""",
    "court": "court_name court.name court.full_name court juridiction tribunal court_id",
    "date": """decision_date date_decision date_decided judgment_date judgement_date date_filed
        document_date date""",
    "citation": "neutral_citation citation cite citations ecli",
    "judges": "judges coram panel bench juges judge author_str author",
}
_WRAPPERS = ("", "metadata", "meta", "cluster")
# Judilibre's "jurisdiction" is a court. Other sources' is a country or a state.
_FRENCH_COURTS = {"cc": "Cour de cassation", "ca": "Cour d'appel", "tj": "Tribunal judiciaire"}
_COURTS = {
    "UKSC": "Supreme Court of the United Kingdom",
    "UKHL": "House of Lords",
    "UKPC": "Privy Council",
    "EWCA": "Court of Appeal of England and Wales",
    "EWHC": "High Court of England and Wales",
    "SCC": "Supreme Court of Canada",
    "CSC": "Cour suprême du Canada",
    "HCA": "High Court of Australia",
}
_MONTHS = "jan f[eé][bv] mar a[pv]r ma[yi] jun|juin jul|juil aug|ao[uû] sep oct nov d[eé]c"
_DATE = (
    r"\d{4}-\d\d-\d\d|\d{1,2}(?:st|nd|rd|th|er)? [^\W\d]{3,9}\.?,? \d{4}"
    r"|[A-Za-z]{3,9}\.? \d{1,2},? \d{4}|\d\d?/\d\d?/\d{4}"
)
_CITATION = late_pattern(
    r"\[\d{4}\] (?!(?:AC|QB|KB|WLR|SCR|ICR|IRLR|ECR)\b)(?P<a>[A-Z]{2,8}[a-z]{0,4})"
    r"(?: Civ| Crim)? \d+(?: \([A-Z][A-Za-z]+\))?|\b\d{4} CanLII \d+ \((?P<b>[A-Z ]+)\)"
    r"|\b(?:19|20)\d\d (?!WL|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)"
    r"(?:(?P<c>[A-Z]{3,7})|[A-Z]{2}(?: App(?: \(\w+\))?)?) \d+(?:-U)?\b|ECLI(?::[A-Z0-9.]+){4}"
)
_OWN_CITATION = late_pattern(
    r"(?i)(?:(?P<label>(?:medium )?neutral citation(?: number| no\.?)?|référence neutre)\W*"
    r"|(?:citation|référence) ?:.{0,200}?|\w+ term )?"
)
_OWN_DATE = late_pattern(
    r"(?i)(?:judgment (?:given|delivered|date)|date(?: of (?:judgment|decision))?|decided|delivered"
    rf"|decision date|(?:opinion )?filed|date du jugement)(?: on)? ?:? ?({_DATE})\.?"
)
_OWN_COURT = late_pattern(
    r"(?:IN THE|In the) (?=.*(?i:court|tribunal))(?!(?i:matter))[^.,:]{8,90}(?<! OF)(?<! of)"
    r"|(?:THE )?(?:SUPREME|HIGH|FEDERAL|CONSTITUTIONAL) COURT OF [A-Z ]{4,40}"
    r"|COUR SUPRÊME DU CANADA"
)
_VERSUS = late_pattern(r"\S (?:vs?\.?|c\.|versus) \S|^(?:In re|Re|Reference re|Renvoi|CASE OF) ")
_BELOW = late_pattern(r"(?i)\b(?:appeal|certiorari|review) (?:from|to)\b|\ben appel d|\bbelow\b")
_OTHER_CASES = late_pattern(
    r"(?i)\b(?:cited|referred to|considered|applied|followed|authorities|jurisprudence|see|related"
    r"|under appeal|history|cases?:|cited by)(?!\w)"
)
_NOTICE = late_pattern(r"(?i)court ordered|\bpubli(?:sh|cation)|reporting restriction|^notice\b")
_NO_PARTY = late_pattern(r"(?i)\d|court|judgment|before|syllabus|opinion|certiorari|appeal|:")
_DOCKET = late_pattern(r", (?:Misc\. |Case )?Nos?\. ")
_JUDGE = r"(?i:(?:(?:Lord|Lady|Mrs?\.?|Ms\.?) Justice|Lord|Lady|Sir|Dame) )"
_COVER = 3000
_HEAD = 200_000
_LONGEST = 1000
_LONGEST_NAME = 250


def field_key(name: str) -> str:
    """A field's name without the capitals, spaces and underscores in which sources differ."""
    return re.sub(r"[\s_\ufeff-]+", "", name).lower().replace("é", "e")


_KEYS = {name: list(map(field_key, fields.split())) for name, fields in _FIELDS.items()}


def from_fields(record: Mapping[str, Any], text_field: str) -> dict[str, str]:
    """The ``id`` and particulars among a record's fields, whose nested names are dotted.

    >>> from_fields({"name_en": "Ash v. Oak", "name_fr": "Ash c. Oak"}, "unofficial_text_fr")
    {'name': 'Ash c. Oak'}
    """
    fields = {field_key(name): value for name, value in record.items() if name != text_field}
    parents = [field_key(text_field.rpartition(".")[0]), *_WRAPPERS]
    language = "fr" if text_field.endswith("_fr") else "en"
    cites = fields.pop("citations", None)
    if isinstance(cites, list) and any("casebody" in name for name in record):  # or others' cases
        fields["citations"] = [each.get("cite") for each in cites if isinstance(each, dict)]
    found = {}
    for name, keys in _KEYS.items():
        values = (
            fields.get(f"{parent}.{key}{ending}".lstrip("."))
            for key in keys
            for parent in parents
            for ending in ("", language)
        )
        found[name] = next(filter(None, map(_cell, values)), "")
    found["court"] = found["court"] or _FRENCH_COURTS.get(str(fields.get("jurisdiction")), "")
    if "unofficialtext" in field_key(text_field):  # A2AJ names each court's collection after it
        found["court"] = found["court"] or _cell(fields.get("dataset"))
    body = record.get("casebody")
    body = body.get("data", body) if isinstance(body, dict) else None
    if isinstance(body, dict):
        found["judges"] = found["judges"] or _cell(body.get("judges"))
    if not re.search(r"\d", found["citation"]):  # only a reporter's name
        found["citation"] = ""
    if re.match(r"(?i)per curiam", found["judges"]):
        found["judges"] = ""
    return _tidy(found)


def find_particulars(document: Document, source: str | Path) -> dict[str, str]:
    """What a ``document``'s cover states, and the metadata of its ``source``: markup, or a file."""
    if isinstance(source, Path):
        data = b""
        if source.is_file():  # a pipe cannot be read again
            with source.open("rb") as file:
                data = file.read(_HEAD)
        is_markup = b"<" in data[:200] and not data.startswith((ZIP, b"%PDF"))
        source = decode(data[: data.rfind(b"<") // 2 * 2], source) if is_markup else ""
    head = source[:_HEAD] if source.lstrip("\ufeff \r\n\t").startswith("<") else ""
    marked = _from_akoma_ntoso(head) if "akomaNtoso" in head[:4096] else _from_page(head)
    cover = _tidy(_from_cover(TERMINAL_CODE.sub("", document.text[:_COVER])))
    found = cover | _tidy(marked)
    if cover.get("judges", "").count(";") > found.get("judges", "").count(";"):
        found["judges"] = cover["judges"]  # the markup may tag only some of them
    if cited := _CITATION.fullmatch(found.get("citation", "")):
        code = cited["a"] or cited["b"] or cited["c"] or ""
        found.setdefault("court", _COURTS.get(code, code))
    authors = dict.fromkeys(filter(None, map(_author, document.opinions)))
    return _tidy({"judges": "; ".join(authors)} | found)


def _author(opinion: Opinion) -> str:
    """Who wrote an opinion. A separate one is marked, since the court's own may be unsigned."""
    heading = re.fullmatch(r"(?i)(?:(.+) opinion of )?(.*)", opinion.judge or "", re.DOTALL)
    if not heading or heading[2].lower() in ("", "per curiam", "the court", "la cour"):
        return ""
    kind = (heading[1] or "").lower() or "dissenting" * opinion.dissenting
    return f"{heading[2]} ({kind})" if kind else heading[2]


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(_cell(each) for each in value if each and isinstance(each, str))
    is_value = isinstance(value, str | int) and not isinstance(value, bool)
    text = " ".join(str(value).split()) if is_value else ""
    is_missing = text.lower() in ("nan", "none", "null", "na", "n/a", "[]")
    return "" if is_missing or text.startswith(("http://", "https://")) else text


def _tidy(found: Mapping[str, str]) -> dict[str, str]:
    tidy = {
        name: " ".join(value.split())[:_LONGEST].encode(errors="replace").decode()
        for name, value in found.items()
        if value.strip()
    }
    return tidy | ({"date": _iso(tidy["date"])} if "date" in tidy else {})


def _iso(stated: str) -> str:
    """A date as year-month-day. One that could be read in two ways stays as it is written.

    >>> _iso("Feb. 12, 1973"), _iso("1er août 2020"), _iso("01/02/2024")
    ('1973-02-12', '2020-08-01', '01/02/2024')
    """
    if re.match(r"\d{4}-\d\d-\d\d[T ]", stated):
        return stated[:10]
    if re.fullmatch(_DATE, stated):
        for month, name in enumerate(_MONTHS.split(), start=1):
            if re.search(rf"(?i)\b(?:{name})", stated):
                day, year = map(int, re.findall(r"\d+", stated))
                with suppress(ValueError):
                    return date(year, month, day).isoformat()
    return stated


def _first(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return html.unescape(found[1]) if found else ""


def _from_akoma_ntoso(markup: str) -> dict[str, str]:
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    root = etree.fromstring(markup.lstrip().encode(errors="replace"), parser)
    work = root.find(".//{*}FRBRWork") if root is not None else None
    if work is None:
        return {}

    def attribute(tag: str, name: str) -> str:
        return next((str(element.get(name, "")) for element in work.iterfind(f"{{*}}{tag}")), "")

    author = attribute("FRBRauthor", "href").lstrip("#")
    courts = (
        e.get("showAs", "") for e in root.iter("{*}TLCOrganization") if e.get("eId") == author
    )
    is_decided = re.search("(?i)judg|decision|^$", attribute("FRBRdate", "name"))
    judges = ("".join(each.itertext()) for each in root.iterfind(".//{*}header//{*}judge"))
    return {
        "name": attribute("FRBRname", "value"),
        "court": next(courts, ""),
        "date": attribute("FRBRdate", "date") if is_decided else "",
        "citation": root.findtext(".//{*}proprietary/{*}cite") or "",
        "judges": "; ".join(dict.fromkeys(judges)),
    }


def _from_page(markup: str) -> dict[str, str]:
    """A page's title counts only where it names a case."""
    title = " ".join(_first(r"(?i)<title[^<>]*>([^<]{1,500})</title", markup).split())
    cited = _CITATION.search(title)
    dated = _first(rf"\(({_DATE})\)$", title)
    parts = re.split(rf" [|:] |\((?:{_DATE})\)$| - (?!.* vs?\.? )", _CITATION.sub(" | ", title))
    names = [part.strip(" ,|") for part in parts if _VERSUS.search(part)]
    if not names and cited and cited.start() and dated:  # as the legal information institutes do
        names = [title[: cited.start()]]
    if len(names) != 1:
        return {}
    dated = dated or _first(r'(?i)<meta name="DC\.Date" content="([^"]+)"', markup)
    return {"name": names[0], "citation": cited[0] if cited else "", "date": dated}


def _is_prose(line: str) -> bool:
    small = re.findall(r"(?<!\S)(?!(?:and|the|of|de|la|des|others?)\b)[a-zà-ÿ]{2,}", line)
    return len(small) >= 4 or (len(small) >= 1 and bool(re.match(r"\[\d{1,3}\]|\d\. |In ", line)))


def _cover_lines(cover: str) -> Iterator[str]:
    """The lines above the first prose, or the first word of other cases."""
    for line in cover.splitlines()[:-1]:
        line = " ".join(line.split())
        if line and not _NOTICE.search(line):
            is_prose = _is_prose(line) and not _BELOW.match(line.removeprefix("On "))
            if _OTHER_CASES.search(line) or (is_prose and not _OWN_COURT.fullmatch(line)):
                return
            yield line


def _from_cover(cover: str) -> dict[str, str]:
    lines = list(_cover_lines(cover))
    found: dict[str, str] = {}
    below = False  # from the mention of the court below, a bare citation, court or name may be its
    for index, line in enumerate(lines):
        before = lines[index - 1] if index else ""
        own = _BELOW.split(line)[0].removesuffix("On ").strip()
        cited = _CITATION.search(own)
        if cited and re.match(r"\W*[a-z]", own[cited.end() :]):  # a sentence about that case
            break
        label = cited and _OWN_CITATION.fullmatch(own[: cited.start()])
        name = re.sub(r"(?i)^[\w ]{1,30} ?: ?| before$", "", own[: cited.start()] if cited else own)
        is_title = own == line and (not below or before == "JUDGMENT") and _VERSUS.search(name)
        is_another = cited and found.get("citation", cited[0]) != cited[0]
        if is_title and len(name) < _LONGEST_NAME and not is_another:
            is_whole = cited or not _is_wrapped(line, cover)
            found.setdefault("name", _DOCKET.split(name)[0].strip(" ,") if is_whole else "")
        if cited and (not below or (label and label["label"])) and (label or is_title):
            found.setdefault("citation", cited[0])
        if not below and _OWN_COURT.fullmatch(line):
            found.setdefault("court", re.sub("(?i)^in the ", "", line))
        if dated := _OWN_DATE.fullmatch(line) or _OWN_DATE.fullmatch(f"{before} {line}"):
            found.setdefault("date", dated[1])
        if re.search(r"(?i)(?:^|\) )before ?:?$", line):
            found.setdefault("judges", "; ".join(_panel(lines[index + 1 :])))
        below = below or own != line
    return found


def _is_wrapped(line: str, cover: str) -> bool:
    """Whether a case's name may start on the line above, or go on in the line below."""
    lines = ["", *(" ".join(each.split()) for each in cover.splitlines()), ""]
    above, _, under = lines[lines.index(line) - 1 :][:3]
    neighbours = [above] if line.endswith((".", ")")) else [above, under]
    return any(each and not _NO_PARTY.search(each) for each in neighbours)


def _panel(lines: list[str]) -> Iterator[str]:
    for line in lines:
        if not re.match(_JUDGE, line):
            if line.lower() == "and" or line.startswith("("):
                continue
            return
        for judge in re.split(rf" (?={_JUDGE})", line):
            yield re.split(r",| \(| and$", judge)[0]
