"""Queries, runs and judgments, as retrieval's tools read and write them."""

import html
import math
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote

from formats.annotated.records import Record, optional_text, records
from formats.errors import FormatError
from formats.tables import NoHeader, OnUnread, table_rows

Ranking = dict[str, list[str]]  # by query's key, the documents' names, the best first
Grades = dict[str, dict[str, int]]  # by query's key, then by document's name

_QUERY_COLUMNS = {
    "text": ("query", "title", "text", "queries", "topic"),
    "key": ("id", "key", "qid", "queryid", "number", "num"),
    "description": ("description", "desc", "question"),
    "category": ("category", "categories", "type"),
}
_LONGEST_QUERIES = 1_000_000
_TOPIC = re.compile(r"<top(?:ic)?\b([^<>]*)>((?:(?!</?top(?:ic)?\b).)*)", re.DOTALL | re.IGNORECASE)
_TOPIC_FIELD = re.compile(r"<(\w+)>\s*(?:(?:Number|Topic|Description|Narrative):)?([^<]*)", re.IGNORECASE)
_UNCLEAR = [
    (r"(?=[^|\t]*$).*[,;]\S", "every line has a comma or semicolon, so it may be a table"),
    (r"\d+[ :.][^|\t]*$", "every line begins with a number, which may be its id"),
]


@dataclass(frozen=True)
class Query:
    text: str
    key: str = ""
    description: str = ""
    category: str = ""


def document_name(book: str, leaf: int, line: int = 0, lines: int = 0) -> str:
    """The id, without spaces, of a page or of a poem. A poem also gives its first line and its number of lines."""
    page = f"{quote(book, safe='')}/{leaf}"
    return f"{page}/{line}+{lines}" if lines else page


def poem_place(name: str) -> tuple[str, int, int, int]:
    """The book, leaf, first line and number of lines in a poem's `document_name`."""
    book, leaf, lines = name.split("/")
    first_line, line_count = lines.split("+")
    return unquote(book), int(leaf), int(first_line), int(line_count)


def read_queries(text: str, on_unread: OnUnread | None = None) -> list[tuple[int, Query]]:
    """The queries, each with its line number.

    The text may be a table with a header, TREC topics, JSON Lines, or a query on each line with a description after a
    tab.
    """
    if len(text) > _LONGEST_QUERIES:
        raise FormatError(f"there may be at most {_LONGEST_QUERIES:,} characters of them")
    if topics := list(_TOPIC.finditer(text)):
        line_ends = [found.start() for found in re.finditer("\n", text)]
        return [(bisect(line_ends, topic.start()) + 1, _topic(topic[2], topic[1])) for topic in topics]
    if text.lstrip().startswith("{"):
        return [(line, _record(record)) for line, record in records(text)]
    try:
        rows = table_rows(text, _QUERY_COLUMNS, "text", on_unread=on_unread)
        return [(line, Query(**{"text": ""} | row)) for line, row in rows]
    except NoHeader:
        lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    for pattern, cause in _UNCLEAR:
        if len(lines) > 1 and all(re.match(pattern, line) for _, line in lines):
            raise FormatError(f"{cause}; add a header row such as id,query,description, or put | before a description")
    if markup := next((number for number, line in lines if re.match(r"<|\[|\.[IW]\b", line)), None):
        raise FormatError("this is markup, not a query; give a table, TREC topics or a query on each line", line=markup)
    if lines and lines[0][1].casefold() in ("query", "queries"):  # a heading
        del lines[0]
    return [(number, _typed(line)) for number, line in lines]


def _topic(text: str, attributes: str) -> Query:
    fields = {tag.lower(): " ".join(html.unescape(words).split()) for tag, words in _TOPIC_FIELD.findall(text)}
    key = fields.get("num") or next(iter(re.findall(r"number=.(\w+)", attributes)), "")
    description = " ".join(fields[tag] for tag in ("desc", "description", "narr", "narrative") if fields.get(tag))
    return Query(fields.get("title") or fields.get("query", ""), key, description)


def _record(record: Record) -> Query:
    """A query as BEIR and ir_datasets write it."""
    plain = {key.replace("_", "").lower(): " ".join(optional_text(value).split()) for key, value in record.items()}
    return Query(**{name: next(filter(None, map(plain.get, keys)), "") for name, keys in _QUERY_COLUMNS.items()})


def _typed(line: str) -> Query:
    cells = [" ".join(cell.split()) for cell in re.split(r"[\t|]", line)]
    key = cells.pop(0) if "\t" in line and re.fullmatch(r"[A-Za-z]{0,3}\d+", cells[0]) else ""
    return Query(cells[0], key, *cells[1:3])


def read_runs(text: str) -> dict[str, Ranking]:
    """The runs, by tag. As in trec_eval, results are ordered by score and then by name, both descending."""
    runs: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for line, content in enumerate(text.split("\n"), 1):
        cells = content.split()
        if not cells or cells[0].startswith("#"):
            continue
        if len(cells) != 6:
            cause = f"a run has 6 columns with spaces between (query Q0 document rank score tag), not {len(cells)}"
            raise FormatError(cause, line=line)
        query, _, name, _, score, tag = cells
        if name in runs[tag][query]:
            raise FormatError(f"query {query} has the document {name} twice", line=line)
        runs[tag][query][name] = _score(score, line)
    if not runs:
        raise FormatError("it holds no results")
    return {
        tag: {query: sorted(found, key=lambda name: (found[name], name), reverse=True) for query, found in run.items()}
        for tag, run in runs.items()
    }


def _score(cell: str, line: int) -> float:
    try:
        score = float(cell)
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise FormatError(f"the fifth column must be a score, not {cell[:30]!r}", line=line)
    return score


def rank_scores(names: Sequence[str]) -> dict[str, float]:
    """A score for each name in a ranking. There are no ties, so that every tool sees the same order."""
    return {name: float(len(names) - place) for place, name in enumerate(names)}


def run_lines(tag: str, ranking: Mapping[str, Sequence[str]]) -> Iterator[bytes]:
    for query, names in ranking.items():
        rows = enumerate(rank_scores(names).items(), 1)
        yield "".join(f"{query} Q0 {name} {rank} {score:g} {tag}\n" for rank, (name, score) in rows).encode()


def qrels_lines(grades: Grades) -> Iterator[bytes]:
    for query, judged in grades.items():
        yield "".join(f"{query} 0 {name} {grade}\n" for name, grade in sorted(judged.items())).encode()
