"""INCEpTION's project export: ``annotation/<document>/<user>``, as WebAnno TSV, JSON or XMI."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from string import digits

from reprolib.errors import InputError
from reprolib.readers.exports import uima, webanno
from reprolib.readers.exports.marking import Marking
from reprolib.readers.exports.members import Member

UNFINISHED = "Ratings missing because the annotator did not start or finish the document"
_NOT_ANNOTATORS = ("INITIAL_CAS", "CURATION_USER")
# Some versions leave the name of a temporary file: the user's, padded to three, and a long number.
_RANDOM_ENDING = re.compile(r"_{0,2}-?\d{12,19}$")
_NAMELESS_ZIP = re.compile(r"(?:webanno|inception|export)[-_]?\d{6,}(?:export)?")


def select(members: Sequence[Member]) -> list[Member]:
    """The annotators' files, without the curated and the source documents."""
    readable = [member for member in members if _is_readable(member)]
    in_project = [member for member in readable if _in_project(member)]
    loose = [member for member in readable if not _is_source_or_curated(member)]
    chosen = [m for m in in_project or loose if not _place(m).stem.startswith(_NOT_ANNOTATORS)]
    if chosen:
        return chosen
    for member in members:
        if member in readable or member.suffix == ".ser" or "_views" in member.first_record:
            raise InputError(
                f"{member.root}: this INCEpTION export has no annotators' files that can be read: "
                "export with WebAnno TSV 3, UIMA CAS JSON or UIMA CAS XMI as the secondary format"
            )
    return []


def read(chosen: Sequence[Member], members: Sequence[Member]) -> Iterator[Marking]:
    """Each annotator's file. One with no spans is a rating, unless the project says otherwise."""
    type_systems = {m.path.parent: m for m in members if m.path.name.lower() == "typesystem.xml"}
    states = _states(members)
    contents = [_content(member, type_systems) for member in chosen]
    names = [(Path(_place(m)).absolute().parent.name, _place(m).stem) for m in chosen]
    texts = [text for text, _, _ in contents]
    if _in_project(chosen[0]):
        names = _without_random_endings(names, list(states), chosen[0].root)
    elif _folder_an_annotator(names, texts):
        names = [(file, folder) for folder, file in names]
    for member, (name, user), content in zip(chosen, names, contents, strict=True):
        text, layers, sentences = content
        state = states.get((name, user))
        unfinished = state in ("NEW", "IGNORE") or (state == "IN_PROGRESS" and not layers)
        missing = UNFINISHED if unfinished else None
        yield Marking(name, name, text, user, layers, member.path, missing, sentences)


def _is_readable(member: Member) -> bool:
    return (
        member.suffix == ".xmi"
        or member.opening.startswith("#FORMAT=WebAnno TSV 3")
        or "%FEATURE_STRUCTURES" in member.first_record
    )


def _is_source_or_curated(member: Member) -> bool:
    folders_below_root = _place(member).parent.parts[len(member.root.parts) :]
    return "source" in folders_below_root or "curation" in folders_below_root


def _in_project(member: Member) -> bool:
    return _place(member).parts[-3:-2] == ("annotation",)


def _place(member: Member) -> PurePath:
    """An annotator's file may come in a zip of its own, and one of the two bears their name."""
    archive = member.path.parent
    is_own = archive != member.root or member.path.stem == member.root.stem
    may_be_zipped = member.suffix == ".xmi" or archive.parts[-3:-2] == ("annotation",)
    if not (archive.suffix.lower() == ".zip" and is_own and may_be_zipped):
        return member.path
    return archive.with_name(member.path.name) if _NAMELESS_ZIP.fullmatch(archive.stem) else archive


def _without_random_endings(
    names: Sequence[tuple[str, str]], listed: Sequence[tuple[str, str]], root: Path
) -> list[tuple[str, str]]:
    """Each file's document and user. Only the project's list can tell user1 from user12."""
    known = set(listed) | {("", user) for _, user in listed}

    def candidates(document: str, stem: str) -> set[str]:
        if ("", stem) in known or not (ending := _RANDOM_ENDING.search(stem)):
            return {stem}
        starts = {stem[:end] for end in range(len(stem)) if _RANDOM_ENDING.match(stem, end)}
        fitting = ({user for user in starts if (where, user) in known} for where in (document, ""))
        return next(filter(None, fitting), {stem[: ending.start()].rstrip(digits) or stem})

    options = {name: candidates(*name) for name in names}
    sure = {(name[0], *users) for name, users in options.items() if len(users) == 1}
    owners: dict[tuple[str, str], tuple[str, str]] = {}
    for (document, stem), users in options.items():
        user, *others = {user for user in users if (document, user) not in sure} or users
        if others or (document, user) in owners:
            raise InputError(
                f"{root}: cannot tell whose file {document}/{stem} is: name it after its annotator"
            )
        owners[document, user] = document, stem
    renamed = {name: owner for owner, name in owners.items()}
    return [renamed[name] for name in names]


def _content(member: Member, type_systems: dict[PurePath, Member]) -> uima.Content:
    with member.reading("an INCEpTION document"):
        if member.opening.startswith("{"):
            return uima.read_json(next(member.records()))
        if member.suffix != ".xmi":
            return webanno.read_tsv(member.text())
        above = (type_systems[folder] for folder in member.path.parents if folder in type_systems)
        if not (types := next(above, None) or member.beside("TypeSystem.xml")):
            raise InputError("its TypeSystem.xml is needed beside it")
        return uima.read_xmi(member.text(), types.text())


def _folder_an_annotator(names: Sequence[tuple[str, str]], texts: Sequence[str]) -> bool:
    """Documents exported one by one are often kept the other way round: ``<user>/<document>``."""
    folders, files = zip(*names, strict=True)
    # A document's folder would hold its text twice. An annotator's holds different ones.
    texts_differ_in_folders = len(set(zip(folders, texts, strict=True))) == len(names)
    names_go_with_texts = len(set(zip(files, texts, strict=True))) < len(names)
    several_in_a_folder = len(set(folders)) < len(names)
    return texts_differ_in_folders and (names_go_with_texts or several_in_a_folder)


def _states(members: Sequence[Member]) -> dict[tuple[str, str], str]:
    states = {}
    for member in members:
        if member.path.name.startswith("exportedproject") and member.suffix == ".json":
            with member.reading("an INCEpTION project"):
                for entry in member.first_record.get("annotation_documents") or ():
                    states[entry.get("name"), entry.get("user")] = entry.get("state")
    return states
