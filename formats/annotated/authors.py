"""Working out who annotated a file, where its format does not say."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations
from os.path import commonpath, commonprefix
from pathlib import Path, PurePath

from more_itertools import duplicates_everseen, map_reduce

from formats.annotated.documents import Document
from formats.annotated.files import recognise
from formats.annotated.inception import as_answer_file
from formats.errors import FormatError, errors_naming
from formats.tables import from_spreadsheet_cell, read_table

MANIFEST = "ANNOTATORS.csv"  # columns: folder, annotator
_SHARED_ENOUGH = 0.1  # of the smaller file's text; less is only a stock phrase
_MOST_PEOPLE = 50
_NO_PERSON = re.compile(r"all|unknown|train(ing)?|dev|val(id(ation)?)?|test", re.IGNORECASE)

Files = Mapping[PurePath, list[Document]]


def work_and_author(files: Files, root: Path) -> dict[PurePath, tuple[str, str]]:
    """For each file, the name of the annotated work and of its annotator, which is empty if unknown.

    Files that share their text are one work by several people, who are named by how the paths differ. The paths are
    relative to `root`.
    """
    names = {path: (path.stem, "") for path in files}
    anonymous = {}
    for path, documents in files.items():
        if answer_file := as_answer_file(root / path):
            names[path] = (PurePath(answer_file.document).stem, "")
        elif documents and not documents[0].annotator:
            anonymous[path] = documents
    folders_of_people: set[PurePath] = set()
    for paths in _groups_sharing_text(anonymous):
        stems = {path.stem for path in paths}
        if len({path.parent for path in paths}) == len(paths):
            folders_of_people.add(PurePath(commonpath(list(paths))))
            continue
        shared = re.sub(r"[^\W_]*$", "", commonprefix(list(stems)))  # noqa: RUF071 - names, not paths
        if len(stems) == len(paths) and (shared or _answers_differ([files[path] for path in paths])):
            work = shared.strip("-_. ") or min(stems)
            names |= {path: (work, path.stem.removeprefix(shared)) for path in paths}
    for path in _doccano_members(anonymous, names, root):
        names[path] = (path.parent.name or "doccano", path.stem)
    listed = _listed_folders(root)
    for path in files:
        for folder in path.parents[:-1]:
            if folder in listed or folder.parent in folders_of_people:
                names[path] = (path.stem, listed.get(folder, folder.name))
    return names


def _doccano_members(files: Files, names: Mapping[PurePath, tuple[str, str]], root: Path) -> list[PurePath]:
    """doccano exports a ZIP with a file for each member, named by their username."""
    exported = [path for path in files if not _NO_PERSON.fullmatch(path.stem) and _is_from_doccano(root / path)]
    members = []
    for paths in map_reduce(exported, lambda path: path.parent).values():
        # Files named by hand, such as Emma_ann, Emma_bob, Moby_ann and Moby_bob, are not named by username.
        in_several_works = duplicates_everseen(names[path][1] for path in paths if names[path][1])
        if len(paths) > 1 and not list(in_several_works):
            members += paths
    usernames = {path.stem for path in members}
    return [path for path in exported if path.stem in usernames]


def _is_from_doccano(path: Path) -> bool:
    try:
        return path.suffix.lower() in (".jsonl", ".json") and recognise(path) == "doccano"
    except FormatError:  # it was read as a format that the user named
        return False


def _listed_folders(root: Path) -> dict[PurePath, str]:
    listed = {}
    for manifest in root.rglob(MANIFEST):
        with errors_naming(MANIFEST):
            for _, row in read_table(manifest, {"folder": ["folder"], "annotator": ["annotator"]}, key="folder"):
                folder = PurePath(manifest.parent.relative_to(root), from_spreadsheet_cell(row["folder"]))
                listed[folder] = from_spreadsheet_cell(row["annotator"])
    return listed


def _groups_sharing_text(files: Files) -> list[frozenset[PurePath]]:
    files_with: dict[str, set[PurePath]] = defaultdict(set)
    for path, documents in files.items():
        for document in documents:
            files_with[document.text].add(path)
    sizes = {path: sum(len(document.text) for document in documents) for path, documents in files.items()}
    shared: Counter[tuple[PurePath, PurePath]] = Counter()
    for text, paths in files_with.items():
        if len(paths) <= _MOST_PEOPLE:
            for pair in combinations(sorted(paths), 2):
                shared[pair] += len(text)
    groups = {path: frozenset([path]) for path in files}
    for (first, second), size in shared.items():
        if size > _SHARED_ENOUGH * min(sizes[first], sizes[second]):
            joined = groups[first] | groups[second]
            groups |= dict.fromkeys(joined, joined)
    return [group for group in set(groups.values()) if len(group) > 1]


def _answers_differ(files: list[list[Document]]) -> bool:
    """Whether some text has two different answers. train.jsonl and all.jsonl share texts, but are not two people."""
    answers = {(each.text, each.page_label, *each.spans) for documents in files for each in documents}
    return len(answers) > len({text for text, *_ in answers})
