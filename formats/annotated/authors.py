"""Whose work a file is, where its format does not say."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations
from os.path import commonpath, commonprefix
from pathlib import Path, PurePath

from formats.annotated.documents import Document
from formats.errors import blaming
from formats.tables import from_spreadsheet_cell, read_table

MANIFEST = "ANNOTATORS.csv"  # columns: folder, annotator
_SHARED_ENOUGH = 0.1  # of the smaller file's text; less is only a stock phrase
_MOST_PEOPLE = 50

Files = Mapping[PurePath, list[Document]]


def work_and_author(files: Files, root: Path) -> dict[PurePath, tuple[str, str]]:
    """Files that share their text are one work by several people, named by how their paths differ.

    The author is empty where nothing tells. The paths are relative to `root`.
    """
    names = {path: (path.stem, "") for path in files}
    folders_of_people: set[PurePath] = set()
    for paths in _sharing_text({path: found for path, found in files.items() if not found[0].annotator}):
        stems = {path.stem for path in paths}
        if len({path.parent for path in paths}) == len(paths):
            folders_of_people.add(PurePath(commonpath(list(paths))))
            continue
        shared = re.sub(r"[^\W_]*$", "", commonprefix(list(stems)))  # noqa: RUF071 - names, not paths
        if len(stems) == len(paths) and (shared or _answers_differ([files[path] for path in paths])):
            names |= {path: (shared.strip("-_. ") or min(stems), path.stem.removeprefix(shared)) for path in paths}
    listed = _listed_folders(root)
    for path in files:
        for folder in path.parents[:-1]:
            if folder in listed or folder.parent in folders_of_people:
                names[path] = (path.stem, listed.get(folder, folder.name))
    return names


def _listed_folders(root: Path) -> dict[PurePath, str]:
    listed = {}
    for manifest in root.rglob(MANIFEST):
        with blaming(MANIFEST):
            for _, row in read_table(manifest, {"folder": ["folder"], "annotator": ["annotator"]}, key="folder"):
                folder = PurePath(manifest.parent.relative_to(root), from_spreadsheet_cell(row["folder"]))
                listed[folder] = from_spreadsheet_cell(row["annotator"])
    return listed


def _sharing_text(files: Files) -> list[frozenset[PurePath]]:
    holders: dict[str, set[PurePath]] = defaultdict(set)
    for path, documents in files.items():
        for document in documents:
            holders[document.text].add(path)
    sizes = {path: sum(len(document.text) for document in documents) for path, documents in files.items()}
    shared: Counter[tuple[PurePath, PurePath]] = Counter()
    for text, paths in holders.items():
        for pair in combinations(sorted(paths), 2) if len(paths) <= _MOST_PEOPLE else ():
            shared[pair] += len(text)
    groups = {path: frozenset([path]) for path in files}
    for (first, second), size in shared.items():
        if size > _SHARED_ENOUGH * min(sizes[first], sizes[second]):
            joined = groups[first] | groups[second]
            groups |= dict.fromkeys(joined, joined)
    return [group for group in set(groups.values()) if len(group) > 1]


def _answers_differ(files: list[list[Document]]) -> bool:
    """train.jsonl and all.jsonl share texts too, but are not two people."""
    answers = {(each.text, each.page_label, *each.spans) for documents in files for each in documents}
    return len(answers) > len({text for text, *_ in answers})
